#pragma once

#include "host/changed_rows.hpp"
#include "host/cpu_brush.hpp"
#include "host/fonts.hpp"
#include "host/panel_input.hpp"

namespace perfring::detail {

/// An ImGui context of perfring's own, with its fonts. The game may have another context, and never
/// notices this one. To draw, make it Current, and call begin_frame() and end_frame(), which paint
/// the Painter's layer. Then show() puts that in the window, in as many frames as you like.
class OwnImGui : NonCopyable {
public:
    /// For its scope, makes this context and its allocator ImGui's current ones.
    class Current : NonCopyable {
    public:
        explicit Current(OwnImGui& imgui) noexcept;
        ~Current();

    private:
        ImGuiContext* context_ = ImGui::GetCurrentContext();
        OwnScreen* screen_ = OwnScreen::current;
        ImGuiMemAllocFunc allocate_ = nullptr;
        ImGuiMemFreeFunc free_ = nullptr;
        void* user_ = nullptr;
    };

    /// `painter` must be usable, and outlive it.
    OwnImGui(Painter& painter, FontSizes sizes);
    ~OwnImGui();

    /// Call it before the rest, in each frame. False if what was last painted is gone.
    [[nodiscard]] bool keep_layer(ImVec2 pixels);
    /// False, and no frame has begun, if the fonts need more frames to reach those sizes.
    [[nodiscard]] bool begin_frame(PanelInput& input, FontSizes sizes, std::uint64_t now_ns);
    void end_frame(PanelInput& input);
    void show();
    /// Whether the last frame had letters that are still to be loaded.
    [[nodiscard]] bool lacks_letters() const noexcept { return !screen_.letters_to_load.empty(); }

private:
    /// Paints on the layer, but shows nothing, so that the driver compiles its shaders now.
    void warm_up();

    Painter& painter_;
    std::optional<CpuBrush> cpu_brush_;
    Brush& brush_;
    ImGuiContext* context_ = nullptr;
    OwnScreen screen_;
    std::unique_ptr<Fonts> fonts_;
    ChangedRows changes_;
    ImVec2 pixels_{};
    std::uint64_t layers_lost_ = 0;
    std::optional<std::uint64_t> last_frame_ns_;
};

} // namespace perfring::detail
