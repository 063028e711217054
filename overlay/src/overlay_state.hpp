#pragma once

#include <perfring/overlay.hpp>

#include "hud/hud.hpp"
#include "hud/notice.hpp"
#include "keys.hpp"
#include "panel/panel.hpp"
#include "report/save/saver.hpp"

#include <cstdint>
#include <string_view>

/// The scope's time and allocations are perfring's own.
#define PERFRING_OWN_SPAN(name) PERFRING_DETAIL_SCOPE(name, profiler, Scope, open_site, __COUNTER__)

namespace perfring::detail {

/// What is behind an Overlay.
class OverlayState {
public:
    OverlayState(Profiler& profiler, const OverlayConfig& config);

    bool handle_key(std::int32_t key, std::uint16_t modifiers, bool down, bool repeat) noexcept;
    [[nodiscard]] OverlayMode mode() const noexcept { return mode_; }
    void set_mode(OverlayMode mode) noexcept;
    void next_mode() noexcept;
    void toggle_debug_tools() noexcept;
    void save() noexcept;
    /// Needs an ImGui frame.
    void draw();

    /// Off, too, while debug tools are.
    [[nodiscard]] OverlayMode shown_mode() const noexcept;
    [[nodiscard]] bool has_anything_to_draw() const noexcept;
    /// To the Profiler's sink. The caller sees that it is said once.
    void report(std::string_view id, std::string_view text) const noexcept;

    Panel panel;
    Saver* const saver; ///< null for a second Profiler

private:
    void say_whether_on() noexcept;
    void watch_saver();
    void draw_panel();

    Profiler& profiler_;
    OverlayMode mode_;
    Corner corner_;
    KeyBindings keys_;
    std::int32_t held_key_ = 0;
    Notice notice_;
    SaveStatus save_status_;
    std::uint64_t save_stamp_ = 0;
    Hud hud_;
    Capture brief_;
    std::shared_ptr<Capture> full_;
    bool full_is_lent_ = false; // to a report, which may be reading it still
};

} // namespace perfring::detail
