// The Fonts for ImGui 1.92 and later, which draws each letter and size when it is first used.
#include "host/fonts.hpp"

#if IMGUI_VERSION_NUM >= 19200

#include "host/wide_font.hpp"
#include "report/fonts.hpp"

namespace perfring::detail {
namespace {

ImFontConfig font_config() noexcept {
    ImFontConfig config;
    config.OversampleH = config.OversampleV = 1;
    config.PixelSnapH = true;
    config.RasterizerMultiply = LETTER_BRIGHTNESS;
    return config;
}

class GrowingFonts final : public Fonts {
public:
    explicit GrowingFonts(Brush& brush) : brush_(brush) {
        ImGuiIO& io = ImGui::GetIO();
        io.BackendFlags |= ImGuiBackendFlags_RendererHasTextures;
        const ImFontConfig config = font_config();
        const std::string path = find_font();
        if (path.empty() || io.Fonts->AddFontFromFileTTF(path.c_str(), 15, &config) == nullptr) {
            io.Fonts->AddFontDefault();
        }
    }

    ~GrowingFonts() override {
        for (ImTextureData* const texture : textures_) {
            destroy(*texture);
        }
    }

    bool prepare(FontSizes sizes, OwnScreen& screen) override {
        ImGui::GetStyle().FontSizeBase = sizes.panel;
        std::erase_if(screen.letters_to_load,
                      [&](char32_t letter) { return letter < FIRST_WIDE_LETTER || wide_font_; });
        if (!screen.letters_to_load.empty()) {
            wide_font_ = reader_.take();
            if (wide_font_ && !wide_font_->empty()) {
                add_wide_font(*wide_font_);
            }
        }
        return true;
    }

    void upload() override {
        for (ImTextureData* const texture : textures_) {
            if (texture->Status == ImTextureStatus_WantCreate) {
                texture->SetTexID(recast<ImTextureID>(brush_.replace_texture(
                    0, texture->GetPixels(), texture->Width, texture->Height)));
                texture->SetStatus(ImTextureStatus_OK);
                ++revision;
            } else if (texture->Status == ImTextureStatus_WantUpdates) {
                brush_.update_texture(recast<Texture>(texture->GetTexID()), texture->GetPixels(),
                                      texture->UpdateRect.y, texture->UpdateRect.h);
                texture->SetStatus(ImTextureStatus_OK);
            } else if (texture->Status == ImTextureStatus_WantDestroy &&
                       texture->UnusedFrames > 0) {
                destroy(*texture);
            }
        }
    }

private:
    static void add_wide_font(std::string& bytes) {
        ImFontConfig config = font_config();
        config.MergeMode = true;
        config.FontDataOwnedByAtlas = false;
        ImGui::GetIO().Fonts->AddFontFromMemoryTTF(bytes.data(), static_cast<int>(bytes.size()), 15,
                                                   &config);
    }

    void destroy(ImTextureData& texture) {
        // Otherwise it was freed with the game's context.
        if (brush_.is_usable()) {
            brush_.replace_texture(recast<Texture>(texture.GetTexID()), nullptr, 0, 0);
        }
        texture.SetTexID(ImTextureID_Invalid);
        texture.SetStatus(ImTextureStatus_Destroyed);
    }

    Brush& brush_;
    // Kept, since if the OwnImGui fails to start, another context is current for the destructor.
    ImVector<ImTextureData*>& textures_ = ImGui::GetPlatformIO().Textures;
    WideFontReader reader_;
    std::optional<std::string> wide_font_; // ImGui's atlas points into it
};

} // namespace

std::unique_ptr<Fonts> make_fonts(Brush& brush) {
    return std::make_unique<GrowingFonts>(brush);
}

} // namespace perfring::detail

#endif
