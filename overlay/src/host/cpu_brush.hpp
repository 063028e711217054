#pragma once

#include "host/painter.hpp"

#include <list>
#include <vector>

namespace perfring::detail {

/// The Brush for a Painter that has no GPU behind it. Nearly all that ImGui draws is upright
/// rectangles, and filling those here is ten times as fast as a general software rasteriser.
class CpuBrush final : public Brush {
public:
    /// `painter` must outlive it.
    explicit CpuBrush(Painter& painter) : painter_(painter) {}

    Texture replace_texture(Texture old, const void* rgba, int width, int height) override;
    /// It reads a texture's pixels where they are, so there is nothing to do.
    void update_texture(Texture, const void*, int, int) override {}
    void paint_layer(const ImDrawData& data, std::span<const Box> boxes, const Box& rows) override;
    [[nodiscard]] bool is_usable() const noexcept override { return true; }

    /// A white font, of which only the alpha counts.
    struct FontTexture {
        const std::uint8_t* rgba = nullptr;
        int width = 0;
        int height = 0;
    };

private:
    Painter& painter_;
    std::list<FontTexture> textures_; // a Texture is the address of one
    /// A box is painted a strip at a time, so that this is small and of a fixed size.
    std::vector<std::uint32_t> strip_ = std::vector<std::uint32_t>(std::size_t{1} << 17U);
};

} // namespace perfring::detail
