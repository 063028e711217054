// A call path as text: its names joined by `/`, with `/` and `\` in a name escaped by `\`.
#pragma once

#include <perfring/span_event.hpp>
#include <perfring/stack.hpp>

#include "base/text.hpp"

#include <span>

namespace perfring::detail {

[[nodiscard]] std::size_t path_bytes(std::span<const PathInfo> paths, std::uint32_t path) noexcept;
/// Outer names that would take it past `limit` bytes become ".../". The innermost always stays.
void write_path(TextWriter& out, std::span<const PathInfo> paths, std::uint32_t path,
                std::size_t limit) noexcept;
/// A thread's open spans as such a path, and then its stack: "update/save: futex ← write_slot".
/// It is printable.
[[nodiscard]] std::string standing_text(const HungThread& thread);

/// What Hang::text is to be. The hang must have a thread.
[[nodiscard]] std::string hang_sentence(const Hang& hang);

} // namespace perfring::detail
