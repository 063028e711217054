#pragma once

#include "ui/draw/canvas.hpp"

#include <array>
#include <cstdint>
#include <span>

namespace perfring::detail {

/// Finds the rows of the screen that differ from one ImGui frame to the next, so that only those
/// need be painted again. It keeps a hash of the triangles in each band of rows.
class ChangedRows {
public:
    /// Returns one box, as wide as the screen, around all that has changed. It may be empty. If
    /// `revision` has changed, then so has everything.
    [[nodiscard]] Box update(const ImDrawData& data, std::span<const Box> boxes,
                             std::uint64_t revision) noexcept;

private:
    static constexpr std::size_t BANDS = 64;

    std::array<std::uint64_t, BANDS> hashes_{};
};

/// Removes the triangles that are outside `rows`, and clips the rest to it.
void keep_only(ImDrawData& data, const Box& rows) noexcept;

} // namespace perfring::detail
