// Reads a loaded x86-64 module's unwind tables in place. Their format is in the Linux Standard
// Base, under "Exception Frames", and their instructions are in section 6.4 of DWARF 5.
#pragma once

#include <cstdint>

namespace perfring::detail::os {

/// How to get from a function's registers to its caller's. The "frame's top" is the caller's stack
/// pointer, and the return address is just below it.
struct FrameRule {
    enum class Base : std::uint8_t { none, stack_pointer, frame_pointer };

    std::uint16_t top_words = 0; ///< how far the top is above its base
    Base base = Base::none;      ///< none ends a walk
    /// How far below the top the caller's frame pointer is kept, or 0 if it is still in place.
    std::uint8_t frame_pointer_words = 0;
};

/// `index` is the module's .eh_frame_hdr. A rule that needs an expression has Base::none.
[[nodiscard]] FrameRule frame_rule_at(const void* index, std::uintptr_t address) noexcept;

} // namespace perfring::detail::os
