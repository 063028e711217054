// Reports as plain text, for a terminal.
#pragma once

#include <perfring/capture.hpp>
#include <perfring/stack.hpp>

#include <string>

namespace perfring::detail {

/// One run: how bad it was, when and why, and then the detail.
std::string text_report(const Capture& capture);

/// Printable lines: where each thread other than the frame thread was stopped.
[[nodiscard]] std::string other_threads_text(const Hang& hang);
/// Printable lines: the verdict, the other threads, and then each one's stack.
[[nodiscard]] std::string hang_report(const Hang& hang);

} // namespace perfring::detail
