#pragma once

#include "host/painter.hpp"
#include "ui/draw/own_screen.hpp"

#include <memory>

namespace perfring::detail {

/// The heights of a line of text, in pixels.
struct FontSizes {
    float panel = 15;
    float hud = 15;

    bool operator==(const FontSizes&) const = default;
};

/// The fonts of an OwnImGui, which must be current for every call and for the destructor. Letters
/// and sizes are added as they are needed, a few in each frame, so that no frame stalls.
///
/// ImGui does most of this itself from 1.92 (growing_fonts.cpp). For earlier versions it is done in
/// hand_filled_fonts.cpp.
class Fonts {
public:
    virtual ~Fonts() = default;

    /// Before ImGui's frame. False if there is too little to draw with yet: call it again in the
    /// game's next frame.
    [[nodiscard]] virtual bool prepare(FontSizes sizes, OwnScreen& screen) = 0;
    /// After ImGui's frame. Gives the Brush the pixels that have changed.
    virtual void upload() = 0;

    /// It changes whenever a texture's pixels are put to a new use.
    std::uint64_t revision = 0;
};

/// `brush` must outlive them.
std::unique_ptr<Fonts> make_fonts(Brush& brush);

/// Anti-aliased letters on a dark ground look thin, so their edges are made this much brighter.
inline constexpr float LETTER_BRIGHTNESS = 1.15F;

} // namespace perfring::detail
