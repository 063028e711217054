// A run in words, for a terminal or a bug report: is it bad, when, why, and then the detail.
#pragma once

#include <perfring/capture.hpp>

#include <string>

namespace perfring::detail {

std::string text_report(const Capture& capture);
/// What held the heap at `to`, and what changed since `from`.
std::string heap_report(const HeapSnapshot& from, const HeapSnapshot& to);

} // namespace perfring::detail
