// Every difference between ImGui 1.86 and 1.92 that perfring meets. Outlines and polylines are
// drawn from rectangles, because their arguments changed order and the wrong order compiles.
#pragma once

#include <imgui.h>

#include <array>
#include <cstdint>

namespace perfring::detail {

/// The keys that a text field needs, and the modifiers after them.
enum class EditKey : std::uint8_t {
    left,
    right,
    home,
    end,
    del,
    backspace,
    enter,
    escape,
    a,
    ctrl,
    shift
};

inline constexpr std::array<ImGuiKey, 9> EDIT_KEYS = {
    ImGuiKey_LeftArrow, ImGuiKey_RightArrow, ImGuiKey_Home,   ImGuiKey_End, ImGuiKey_Delete,
    ImGuiKey_Backspace, ImGuiKey_Enter,      ImGuiKey_Escape, ImGuiKey_A};

#if IMGUI_VERSION_NUM >= 18900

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
inline void feed_key(ImGuiIO& io, EditKey key, bool down) {
    if (key >= EditKey::ctrl) {
        io.AddKeyEvent(key == EditKey::ctrl ? ImGuiMod_Ctrl : ImGuiMod_Shift, down);
    } else {
        io.AddKeyEvent(EDIT_KEYS[static_cast<std::size_t>(key)], down);
    }
}

#else

inline void set_up_input(ImGuiIO& io) {
    for (std::size_t index = 0; index < EDIT_KEYS.size(); ++index) {
        io.KeyMap[EDIT_KEYS[index]] = static_cast<int>(index);
    }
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
inline void feed_key(ImGuiIO& io, EditKey key, bool down) {
    if (key >= EditKey::ctrl) {
        (key == EditKey::ctrl ? io.KeyCtrl : io.KeyShift) = down;
    } else {
        io.KeysDown[static_cast<std::size_t>(key)] = down;
    }
}

#endif

#if IMGUI_VERSION_NUM >= 19090
inline constexpr ImGuiCol SELECTED_TAB_COLOUR = ImGuiCol_TabSelected;
#else
inline constexpr ImGuiCol SELECTED_TAB_COLOUR = ImGuiCol_TabActive;
#endif

/// With no border. End it with ImGui::EndChild().
inline void begin_child(const char* id, ImVec2 size, ImGuiWindowFlags flags = 0) {
    ImGui::BeginChild(id, size, {}, flags);
}

/// End it with ImGui::EndTooltip() if it returns true.
inline bool begin_tooltip() {
#if IMGUI_VERSION_NUM >= 18940
    return ImGui::BeginTooltip();
#else
    ImGui::BeginTooltip();
    return true;
#endif
}

} // namespace perfring::detail
