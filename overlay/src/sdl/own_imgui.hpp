#pragma once

#include <imgui.h>

namespace perfring::detail {

/// An ImGui context with its OpenGL backend. The game may have another, and never notices this one.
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

    /// The OpenGL context must be current, in a plain state.
    explicit OwnImGui(float font_pixels);
    ~OwnImGui();
    OwnImGui(const OwnImGui&) = delete;
    OwnImGui& operator=(const OwnImGui&) = delete;

    [[nodiscard]] bool works() const noexcept { return works_; }
    /// These two need it to be current.
    static void begin_frame(ImVec2 pixels, float seconds);
    static void end_frame();

private:
    ImGuiContext* context_ = nullptr;
    const void* gl_context_;
    bool works_ = false;
};

} // namespace perfring::detail
