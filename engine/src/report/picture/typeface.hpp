#pragma once

#include "base/non_copyable.hpp"

#include <functional>
#include <memory>
#include <string>
#include <string_view>

namespace perfring::detail {

/// Measures and draws UTF-8 text with no GPU. One thread at a time. A size is that of an em, in
/// pixels, as in SVG.
class Typeface : NonCopyable {
public:
    /// How much of a pixel is covered, from 0 to 1.
    using Plot = std::function<void(int x, int y, float coverage)>;

    /// If `path` is empty or is not a TrueType font, it uses a small built-in ASCII font.
    explicit Typeface(const std::string& path);
    /// The same for a font file that has been read already.
    struct FileBytes {
        std::string bytes;
    };
    explicit Typeface(FileBytes file);
    ~Typeface();

    /// Whether the font has the letter itself. For any other, the CJK font is read from disk.
    [[nodiscard]] bool has(char32_t letter) const noexcept;
    /// Draws one letter, or with no `plot` only measures it. Returns its advance width.
    float put(char32_t code, float size, float x, float baseline, const Plot* plot) const;

    [[nodiscard]] float width(std::string_view text, float size) const;
    /// As much of the text as fits in `room`, with an ellipsis if that is not all of it.
    [[nodiscard]] std::string within(std::string_view text, float size, float room) const;
    void draw(std::string_view text, float size, float x, float baseline, const Plot& plot) const;

private:
    struct Font;

    std::unique_ptr<Font> main_;
    mutable std::unique_ptr<Font> wide_; // the CJK font, loaded when it is first needed
};

} // namespace perfring::detail
