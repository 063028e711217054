#include "report/picture/typeface.hpp"

#include "base/arithmetic.hpp"
#include "base/text.hpp"
#include "os/owned_file.hpp"
#include "report/fonts.hpp"
#include "report/stb_memory.hpp"

// Static, so that a game's own copy of stb does not clash with this one.
#define STBTT_STATIC
#define STBTT_malloc perfring::detail::StbMemory::allocate
#define STBTT_free perfring::detail::StbMemory::free_later
#define STB_TRUETYPE_IMPLEMENTATION
#include <stb_easy_font.h>
#include <stb_truetype.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <span>

namespace perfring::detail {
namespace {

/// stb_easy_font's letters are rectangles on a grid, with 7 steps above the baseline.
float put_built_in(char32_t code, float size, float x, float baseline, const Typeface::Plot* plot) {
    struct Corner {
        float x;
        float y;
        std::array<float, 2> unused;
    };
    const float step = size / 10;
    const char stand_in = code == U'·' || code == U'…' ? '.' : '?';
    std::array<char, 2> letter = {code >= ' ' && code <= '~' ? static_cast<char>(code) : stand_in};
    std::array<std::array<Corner, 4>, 32> boxes{};
    const int count =
        stb_easy_font_print(0, 0, letter.data(), nullptr, boxes.data(), sizeof(boxes));
    for (const auto& box : std::span(boxes).first(plot != nullptr ? to_unsigned(count) : 0)) {
        const float left = x + box[0].x * step;
        const float right = x + box[2].x * step;
        const float top = baseline + (box[0].y - 7) * step;
        const float bottom = baseline + (box[2].y - 7) * step;
        const auto overlap = [](int pixel, float from, float to) {
            const auto edge = static_cast<float>(pixel);
            return std::max(std::min(edge + 1, to) - std::max(edge, from), 0.0F);
        };
        for (auto row = static_cast<int>(top); row <= static_cast<int>(bottom); ++row) {
            for (auto at = static_cast<int>(left); at <= static_cast<int>(right); ++at) {
                (*plot)(at, row, overlap(at, left, right) * overlap(row, top, bottom));
            }
        }
    }
    return static_cast<float>(stb_easy_font_width(letter.data())) * step;
}

Typeface::FileBytes font_file(const std::string& path) {
    return {os::read_whole_file(path).value_or("")};
}

} // namespace

struct Typeface::Font {
    explicit Font(FileBytes file) : bytes(std::move(file.bytes)) {
        const auto* const data = reinterpret_cast<const unsigned char*>(bytes.data());
        const int start = bytes.size() > 1024 ? stbtt_GetFontOffsetForIndex(data, 0) : -1;
        works = start >= 0 && stbtt_InitFont(&info, data, start) != 0;
    }

    [[nodiscard]] int glyph(char32_t code) const noexcept {
        return works ? stbtt_FindGlyphIndex(&info, static_cast<int>(code)) : 0;
    }

    std::string bytes;
    stbtt_fontinfo info{};
    bool works = false;
};

Typeface::Typeface(const std::string& path) : Typeface(font_file(path)) {}

Typeface::Typeface(FileBytes file) : main_(std::make_unique<Font>(std::move(file))) {}

Typeface::~Typeface() = default;

bool Typeface::has(char32_t letter) const noexcept {
    return main_->works ? main_->glyph(letter) != 0 : letter >= ' ' && letter <= '~';
}

float Typeface::put(char32_t code, float size, float x, float baseline, const Plot* plot) const {
    if (!main_->works) {
        return put_built_in(code, size, x, baseline, plot);
    }
    const Font* font = main_.get();
    if (font->glyph(code) == 0) {
        wide_ = wide_ ? std::move(wide_) : std::make_unique<Font>(font_file(find_wide_font()));
        font = wide_->glyph(code) != 0 ? wide_.get() : font;
    }
    const int glyph = font->glyph(code);
    const float scale = stbtt_ScaleForMappingEmToPixels(&font->info, size);
    if (plot != nullptr) {
        int width = 0;
        int height = 0;
        int left = 0;
        int top = 0;
        StbMemory memory;
        const unsigned char* const ink = stbtt_GetGlyphBitmapSubpixel(
            &font->info, scale, scale, x - std::floor(x), 0, glyph, &width, &height, &left, &top);
        left += static_cast<int>(std::floor(x));
        top += static_cast<int>(std::lround(baseline));
        for (int index = 0; ink != nullptr && index < width * height; ++index) {
            (*plot)(left + index % width, top + index / width,
                    static_cast<float>(ink[index]) / 255);
        }
    }
    int advance = 0;
    stbtt_GetGlyphHMetrics(&font->info, glyph, &advance, nullptr);
    return static_cast<float>(advance) * scale;
}

float Typeface::width(std::string_view text, float size) const {
    float x = 0;
    while (!text.empty()) {
        x += put(take_character(text), size, 0, 0, nullptr);
    }
    return x;
}

std::string Typeface::within(std::string_view text, float size, float room) const {
    if (width(text, size) <= room) {
        return std::string(text);
    }
    float x = width("…", size);
    std::size_t bytes = 0;
    for (std::string_view rest = text; x <= room && !rest.empty();) {
        bytes = text.size() - rest.size();
        x += put(take_character(rest), size, 0, 0, nullptr);
    }
    return bytes == 0 ? "" : std::string(text.substr(0, bytes)) + "…";
}

void Typeface::draw(std::string_view text, float size, float x, float baseline,
                    const Plot& plot) const {
    while (!text.empty()) {
        x += put(take_character(text), size, x, baseline, &plot);
    }
}

} // namespace perfring::detail
