#include "host/changed_rows.hpp"

#include "host/painter.hpp"

#include <algorithm>
#include <bit>
#include <cmath>

namespace perfring::detail {
namespace {

std::uint64_t hash_with(std::uint64_t hash, std::uint64_t value) noexcept {
    return (std::rotl(hash, 23) ^ value) * 0x9E37'79B9'7F4A'7C15;
}

std::uint64_t hash_with(std::uint64_t hash, float x, float y) noexcept {
    return hash_with(hash, std::bit_cast<std::uint64_t>(std::array{x, y}));
}

std::uint64_t hash_of(const Box& box) noexcept {
    return hash_with(hash_with(1, box.left, box.top), box.right, box.bottom);
}

/// The three corners of one of a command's triangles.
struct Triangle {
    Triangle(const ImDrawList& list, const ImDrawCmd& command, unsigned first_index) noexcept {
        for (unsigned corner = 0; corner < 3; ++corner) {
            corners[corner] =
                &list.VtxBuffer.Data[command.VtxOffset +
                                     list.IdxBuffer.Data[command.IdxOffset + first_index + corner]];
        }
        const auto [least, most] =
            std::minmax({corners[0]->pos.y, corners[1]->pos.y, corners[2]->pos.y});
        top = std::max(least, command.ClipRect.y);
        bottom = std::min(most, command.ClipRect.w);
    }

    [[nodiscard]] std::uint64_t hash(std::uint64_t start) const noexcept {
        for (const ImDrawVert* const corner : corners) {
            start = hash_with(start + corner->col, corner->pos.x, corner->pos.y);
            start = hash_with(start, corner->uv.x, corner->uv.y);
        }
        return start;
    }

    std::array<const ImDrawVert*, 3> corners{};
    float top = 0;
    float bottom = 0;
};

} // namespace

Box ChangedRows::update(const ImDrawData& data, std::span<const Box> boxes,
                        std::uint64_t revision) noexcept {
    const ImVec2 screen = data.DisplaySize;
    const float band_height = std::floor(screen.y / BANDS) + 1;
    std::array<std::uint64_t, BANDS> hashes{};
    hashes.fill(hash_with(revision + 1, screen.x, screen.y));
    const auto add = [&](float top, float bottom, std::uint64_t hash) {
        if (top < bottom && bottom > 0 && top < screen.y) {
            const auto last = static_cast<std::size_t>(std::min(bottom, screen.y) / band_height);
            for (auto band = static_cast<std::size_t>(std::max(top, 0.0F) / band_height);
                 band <= last; ++band) {
                hashes[band] = hash_with(hashes[band], hash);
            }
        }
    };
    for (const Box& box : boxes) {
        add(box.top, box.bottom, hash_of(box));
    }
    for (const ImDrawList* const list : lists_of(data)) {
        for (const ImDrawCmd& command : list->CmdBuffer) {
            const std::uint64_t clip = hash_of(clip_of(command));
            for (unsigned index = 0; index < command.ElemCount; index += 3) {
                const Triangle triangle(*list, command, index);
                add(triangle.top, triangle.bottom, triangle.hash(clip));
            }
        }
    }

    Box rows{0, screen.y, screen.x, 0};
    for (std::size_t band = 0; band < BANDS; ++band) {
        if (hashes[band] != hashes_[band]) {
            rows.top = std::min(rows.top, static_cast<float>(band) * band_height);
            rows.bottom = std::min(static_cast<float>(band + 1) * band_height, screen.y);
        }
    }
    hashes_ = hashes;
    return rows;
}

void keep_only(ImDrawData& data, const Box& rows) noexcept {
    for (ImDrawList* const list : lists_of(data)) {
        for (ImDrawCmd& command : list->CmdBuffer) {
            const Box clip = overlap(clip_of(command), rows);
            command.ClipRect = {clip.left, clip.top, clip.right, clip.bottom};
            ImDrawIdx* const indices = list->IdxBuffer.Data + command.IdxOffset;
            unsigned kept = 0;
            for (unsigned index = 0; index < command.ElemCount; index += 3) {
                const Triangle triangle(*list, command, index);
                for (unsigned corner = 0; corner < 3 && triangle.top < triangle.bottom; ++corner) {
                    indices[kept++] = indices[index + corner];
                }
            }
            command.ElemCount = kept;
        }
    }
}

} // namespace perfring::detail
