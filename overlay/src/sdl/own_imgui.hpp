#pragma once

#include "draw/font_wishes.hpp"
#include "sdl/painter.hpp"

#include <vector>

namespace perfring::detail {

/// An ImGui context and its fonts. The game may have another, and never notices this one.
class OwnImGui {
public:
    /// While it lives, ImGui's globals are this context's.
    class Current {
    public:
        explicit Current(const OwnImGui& imgui) noexcept;
        ~Current();
        Current(const Current&) = delete;
        Current& operator=(const Current&) = delete;

    private:
        ImGuiContext* context_;
        ImGuiMemAllocFunc allocate_ = nullptr;
        ImGuiMemFreeFunc free_ = nullptr;
        void* user_ = nullptr;
    };

    /// `painter` must be usable, and outlive it.
    OwnImGui(Painter& painter, float font_pixels, unsigned hud_percent = 100);
    ~OwnImGui();
    OwnImGui(const OwnImGui&) = delete;
    OwnImGui& operator=(const OwnImGui&) = delete;

    /// These two need it to be current.
    void begin_frame(ImVec2 pixels, float seconds);
    void end_frame(const std::optional<Box>& surface);

private:
    /// For ImGui. It does nothing once the painter's textures have gone by themselves.
    [[nodiscard]] auto replacer() noexcept {
        return [this](Texture old, const void* rgba, int width, int height) {
            return painter_.is_usable() ? painter_.replace_texture(old, rgba, width, height) : 0;
        };
    }
    void load_fonts();
    ImFont* add_font(float pixels);
    void add_wide_font(float pixels);

    Painter& painter_;
    float font_pixels_;
    ImGuiContext* context_ = nullptr;
    Texture texture_ = 0;
    FontWishes wishes_;
    std::vector<ImWchar> ranges_;
    std::size_t letters_loaded_ = 0;
    unsigned hud_percent_loaded_ = 100;
    double loaded_at_seconds_ = -1;
    bool has_wide_font_ = false;
};

} // namespace perfring::detail
