#pragma once

#include <functional>
#include <memory>
#include <string>
#include <string_view>

namespace perfring::detail {

/// Measures and draws UTF-8 text with no GPU. One thread at a time. A size is that of an em, in
/// pixels, as in SVG.
class Typeface {
public:
    /// How much of a pixel is covered, from 0 to 1.
    using Plot = std::function<void(int x, int y, float coverage)>;

    /// With no file, or one that is not a font, it has plain ASCII letters of its own.
    explicit Typeface(const std::string& path);
    ~Typeface();
    Typeface(const Typeface&) = delete;
    Typeface& operator=(const Typeface&) = delete;

    [[nodiscard]] float width(std::string_view text, float size) const;
    /// As much of it as fits, with dots if that is not all.
    [[nodiscard]] std::string within(std::string_view text, float size, float room) const;
    void draw(std::string_view text, float size, float x, float baseline, const Plot& plot) const;

private:
    struct Font;

    /// Returns how far it moves the pen. With no `plot` it only measures.
    float put(char32_t code, float size, float x, float baseline, const Plot* plot) const;

    std::unique_ptr<Font> main_;
    mutable std::unique_ptr<Font> wide_; // read when a letter first calls for it
};

} // namespace perfring::detail
