// The differences between ImGui 1.86 and 1.92, but for the fonts in host/. Outlines and polylines
// are drawn from rectangles, because their arguments changed order and the wrong order compiles.
#pragma once

#include <imgui.h>

#include <cstdint>
#include <numeric>
#include <span>
#include <type_traits>

namespace perfring::detail {

#if IMGUI_VERSION_NUM >= 18900

inline constexpr ImGuiKey CTRL_KEY = ImGuiMod_Ctrl;
inline constexpr ImGuiKey SHIFT_KEY = ImGuiMod_Shift;

inline void set_up_input(ImGuiIO& io) {
    io.ConfigInputTrickleEventQueue = false; // the caller already gives one change a frame
}
inline void feed_position(ImGuiIO& io, ImVec2 at) {
    io.AddMousePosEvent(at.x, at.y);
}
inline void feed_button(ImGuiIO& io, int button, bool down) {
    io.AddMouseButtonEvent(button, down);
}
inline void feed_wheel(ImGuiIO& io, float turn) {
    io.AddMouseWheelEvent(0, turn);
}
inline void feed_key(ImGuiIO& io, ImGuiKey key, bool down) {
    io.AddKeyEvent(key, down);
}

#else

inline constexpr ImGuiKey CTRL_KEY = -1;
inline constexpr ImGuiKey SHIFT_KEY = -2;

inline void set_up_input(ImGuiIO& io) {
    // Each key from Tab to Z needs a slot of its own in KeysDown.
    std::iota(&io.KeyMap[ImGuiKey_Tab], &io.KeyMap[ImGuiKey_Z] + 1, 0);
}
inline void feed_position(ImGuiIO& io, ImVec2 at) {
    io.MousePos = at;
}
inline void feed_button(ImGuiIO& io, int button, bool down) {
    io.MouseDown[button] = down;
}
inline void feed_wheel(ImGuiIO& io, float turn) {
    io.MouseWheel += turn;
}
inline void feed_key(ImGuiIO& io, ImGuiKey key, bool down) {
    bool& modifier = key == CTRL_KEY ? io.KeyCtrl : io.KeyShift;
    (key < 0 ? modifier : io.KeysDown[io.KeyMap[key]]) = down;
}

#endif

#if IMGUI_VERSION_NUM >= 19090
inline constexpr ImGuiCol SELECTED_TAB_COLOUR = ImGuiCol_TabSelected;
#else
inline constexpr ImGuiCol SELECTED_TAB_COLOUR = ImGuiCol_TabActive;
#endif

/// In front of everything in the game's own window.
inline ImDrawList* main_foreground() {
#if defined(IMGUI_HAS_VIEWPORT)
    // With no argument it is that of the current window, which may have a viewport of its own.
    return ImGui::GetForegroundDrawList(ImGui::GetMainViewport());
#else
    return ImGui::GetForegroundDrawList();
#endif
}

/// The part of the desktop that the current window is drawn in.
inline const ImGuiViewport& current_viewport() {
#if defined(IMGUI_HAS_VIEWPORT)
    return *ImGui::GetWindowViewport();
#else
    return *ImGui::GetMainViewport();
#endif
}

inline std::span<ImDrawList* const> lists_of(const ImDrawData& data) {
#if IMGUI_VERSION_NUM >= 18980
    return {data.CmdLists.begin(), data.CmdLists.end()};
#else
    return {data.CmdLists, static_cast<std::size_t>(data.CmdListsCount)};
#endif
}

inline bool font_has(ImWchar letter) {
#if IMGUI_VERSION_NUM >= 19200
    return ImGui::GetFont()->IsGlyphInFont(letter);
#else
    return ImGui::GetFont()->FindGlyphNoFallback(letter) != nullptr;
#endif
}

/// With no border. End it with ImGui::EndChild().
inline void begin_child(const char* id, ImVec2 size, ImGuiWindowFlags flags = 0) {
    ImGui::BeginChild(id, size, {}, flags);
}

/// The same with a window's padding, and no scrolling. False if none of it can be seen.
inline bool begin_padded_child(const char* id, ImVec2 size) {
    constexpr ImGuiWindowFlags FLAGS = ImGuiWindowFlags_NoSavedSettings |
                                       ImGuiWindowFlags_NoScrollbar |
                                       ImGuiWindowFlags_NoScrollWithMouse;
#if IMGUI_VERSION_NUM >= 19000
    return ImGui::BeginChild(id, size, ImGuiChildFlags_AlwaysUseWindowPadding, FLAGS);
#else
    return ImGui::BeginChild(id, size, false, FLAGS | ImGuiWindowFlags_AlwaysUseWindowPadding);
#endif
}

/// For its scope, text is `scale` times as large. `made_for_it` is a font of that size, or null.
class ScaledFont {
public:
#if IMGUI_VERSION_NUM >= 19200
    ScaledFont(float scale, ImFont*) {
        ImGui::PushFont(nullptr, ImGui::GetStyle().FontSizeBase * scale);
    }
    ~ScaledFont() { ImGui::PopFont(); }
#else
    ScaledFont(float scale, ImFont* made_for_it)
        : font_(made_for_it != nullptr ? made_for_it : ImGui::GetFont()), scale_(font_->Scale) {
        font_->Scale *= made_for_it != nullptr ? 1 : scale;
        ImGui::PushFont(font_);
    }
    ~ScaledFont() {
        font_->Scale = scale_;
        ImGui::PopFont();
    }

private:
    ImFont* font_;
    float scale_;
#endif
};

/// A painter's handle for a texture, which ImGui carries as a pointer or an integer.
using Texture = std::uintptr_t;

template <class To, class From>
To recast(From from) noexcept {
    if constexpr (std::is_pointer_v<To> || std::is_pointer_v<From>) {
        return reinterpret_cast<To>(from); // NOLINT(performance-no-int-to-ptr)
    } else {
        return static_cast<To>(from);
    }
}

inline Texture texture_of(const ImDrawCmd& command) {
    return recast<Texture>(command.GetTexID());
}

} // namespace perfring::detail
