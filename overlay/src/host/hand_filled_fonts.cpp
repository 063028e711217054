// The Fonts for ImGui before 1.92. That can only build a whole atlas, which stalls a frame. So its
// atlas is built once, almost empty, and letters are then added to it by hand.
#include "host/fonts.hpp"

#if IMGUI_VERSION_NUM < 19200

#include "host/letter_sheet.hpp"
#include "host/wide_font.hpp"
#include "report/fonts.hpp"

namespace perfring::detail {
namespace {

constexpr int SHEET_WIDTH = 1024;
constexpr int SHEET_ROWS = 440; // with ImGui's own part, the texture has 512
/// Larger text is scaled up from this, so that two sizes of ASCII always fit.
constexpr float LARGEST_PIXELS = 64;
/// What one frame may spend on letters. Each costs its area, and this much besides.
constexpr float PIXELS_A_FRAME = 60'000;
constexpr float PIXELS_A_LETTER = 300;

/// The letters that are always there: ASCII, and what perfring itself writes.
std::vector<char32_t> basic_letters() {
    std::vector<char32_t> letters = {U'·', U'×', U'…', U'←'};
    for (char32_t letter = '~'; letter >= ' '; --letter) {
        letters.push_back(letter);
    }
    return letters;
}

/// Builds an atlas of two fonts that have only a space, and returns the room that it has besides.
LetterSheet build_empty_atlas(ImFontAtlas& atlas) {
    static constexpr std::array<ImWchar, 3> ONLY_SPACE = {' ', ' ', 0};
    ImFontConfig config;
    config.GlyphRanges = ONLY_SPACE.data();
    atlas.AddFontDefault(&config);
    atlas.AddFontDefault(&config);
    atlas.Flags |= ImFontAtlasFlags_NoMouseCursors;
    atlas.TexDesiredWidth = SHEET_WIDTH;
    // It is too wide for anything to be packed beside it.
    const int room = atlas.AddCustomRectRegular(SHEET_WIDTH - 2, SHEET_ROWS);
    unsigned char* bytes = nullptr;
    int width = 0;
    int height = 0;
    atlas.GetTexDataAsRGBA32(&bytes, &width, &height);
    const int first_row = atlas.GetCustomRectByIndex(room)->Y;
    return {{atlas.TexPixelsRGBA32, static_cast<std::size_t>(width * (first_row + SHEET_ROWS))},
            width,
            first_row};
}

class HandFilledFonts final : public Fonts {
public:
    explicit HandFilledFonts(Brush& brush)
        : brush_(brush), texture_(brush.replace_texture(0, atlas_.TexPixelsRGBA32, atlas_.TexWidth,
                                                        atlas_.TexHeight)) {
        atlas_.SetTexID(recast<ImTextureID>(texture_));
    }

    ~HandFilledFonts() override {
        // Otherwise it was freed with the game's context.
        if (brush_.is_usable()) {
            brush_.replace_texture(texture_, nullptr, 0, 0);
        }
    }

    bool prepare(FontSizes sizes, OwnScreen& screen) override {
        // A screen with more letters than the sheet holds must not empty it in every frame.
        const bool needs_room = is_full_ && ImGui::GetTime() > emptied_at_seconds_ + 1;
        if (sizes != sizes_ || needs_room) {
            start_afresh(sizes, screen);
        }
        float budget = PIXELS_A_FRAME;
        load(basics_to_load_, budget);
        load(screen.letters_to_load, budget);
        if (budget != PIXELS_A_FRAME) {
            for (ImFont* const font : fonts()) {
                font->BuildLookupTable();
            }
        }
        return basics_to_load_.empty() || is_full_;
    }

    void upload() override {
        if (const auto [first, count] = sheet_.take_changed_rows(); count != 0) {
            brush_.update_texture(texture_, atlas_.TexPixelsRGBA32, first, count);
        }
    }

private:
    /// The panel's, and the HUD's if that has another size.
    [[nodiscard]] std::span<ImFont* const> fonts() const noexcept {
        return {atlas_.Fonts.Data, sizes_.hud != sizes_.panel ? 2U : 1U};
    }

    void start_afresh(FontSizes sizes, OwnScreen& screen) {
        sizes_ = sizes;
        for (ImFont* const font : fonts()) {
            const float pixels = font == fonts().front() ? sizes.panel : sizes.hud;
            font->Glyphs.resize(0);
            font->FontSize = std::min(pixels, LARGEST_PIXELS);
            font->Scale = pixels / font->FontSize;
            font->FallbackChar = ' '; // for a letter that is still to come
        }
        screen.hud_font = fonts().back();
        screen.letters_met.reset();
        screen.letters_to_load.clear();
        basics_to_load_ = basic_letters();
        for (const char32_t letter : basics_to_load_) {
            screen.letters_met.set(letter);
        }
        sheet_.clear();
        is_full_ = false;
        emptied_at_seconds_ = ImGui::GetTime();
        ++revision;
    }

    /// The typeface to draw a letter with, or null while that is being read.
    const Typeface* typeface_for(char32_t letter) {
        if (typeface_.has(letter) || letter < FIRST_WIDE_LETTER) {
            return &typeface_;
        }
        if (!wide_typeface_) {
            if (std::optional<std::string> bytes = reader_.take()) {
                wide_typeface_.emplace(Typeface::FileBytes{std::move(*bytes)});
            }
        }
        return wide_typeface_ ? &*wide_typeface_ : nullptr;
    }

    void add(ImFont& font, const Typeface& typeface, char32_t letter) {
        // For these two, the UI has stand-ins of its own.
        if (!typeface.has(letter) && (letter == U'…' || letter == U'←')) {
            return;
        }
        const char32_t stand_in = letter == U'·' ? '.' : (letter == U'×' ? 'x' : '?');
        const std::optional<LetterSheet::Place> place =
            typeface.has(letter) ? sheet_.add(typeface, letter, font.FontSize)
                                 : sheet_.add(typeface_, stand_in, font.FontSize);
        is_full_ |= !place;
        if (place) {
            const auto real = [](int value) { return static_cast<float>(value); };
            const ImVec2 texel = atlas_.TexUvScale;
            font.AddGlyph(nullptr, static_cast<ImWchar>(letter), real(place->from_pen),
                          real(place->from_top), real(place->from_pen + place->width),
                          real(place->from_top + place->height), real(place->x) * texel.x,
                          real(place->y) * texel.y, real(place->x + place->width) * texel.x,
                          real(place->y + place->height) * texel.y, place->advance);
        }
    }

    /// Takes letters from the end of the list, for as long as the budget lasts.
    void load(std::vector<char32_t>& letters, float& budget) {
        for (; !letters.empty() && budget > 0 && !is_full_; letters.pop_back()) {
            const Typeface* const typeface = typeface_for(letters.back());
            if (typeface == nullptr) {
                return;
            }
            for (ImFont* const font : fonts()) {
                add(*font, *typeface, letters.back());
                budget -= font->FontSize * font->FontSize + PIXELS_A_LETTER;
            }
        }
    }

    Brush& brush_;
    ImFontAtlas& atlas_ = *ImGui::GetIO().Fonts;
    LetterSheet sheet_ = build_empty_atlas(atlas_);
    Texture texture_;
    Typeface typeface_{find_font()};
    WideFontReader reader_;
    std::optional<Typeface> wide_typeface_;
    FontSizes sizes_{0, 0};
    std::vector<char32_t> basics_to_load_;
    bool is_full_ = false;
    double emptied_at_seconds_ = 0;
};

} // namespace

std::unique_ptr<Fonts> make_fonts(Brush& brush) {
    return std::make_unique<HandFilledFonts>(brush);
}

} // namespace perfring::detail

#endif
