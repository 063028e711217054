#pragma once

#include "host/controls.hpp"
#include "host/layout_file.hpp"
#include "report/save/saver.hpp"
#include "ui/hud/hud.hpp"
#include "ui/hud/note_box.hpp"
#include "ui/hud/notice.hpp"
#include "ui/panel/panel.hpp"
#include "ui/panel/parts.hpp"

#include <atomic>
#include <mutex>

/// A span whose time and allocations count as perfring's own cost, and not the game's.
#define PERFRING_OWN_SPAN(name) PERFRING_DETAIL_SCOPE(name, profiler, Scope, open_site, __COUNTER__)

namespace perfring::detail {

/// Says that the overlay is off for want of memory.
void report_no_memory(const Profiler& profiler) noexcept;

/// The state behind an Overlay, which joins a Profiler to the UI. It takes the Captures that the
/// HUD and the panel draw, acts on keys, and saves reports and the layout. Its functions lock for
/// themselves, and never across a call to the graphics driver.
class OverlayState {
public:
    OverlayState(Profiler& profiler, const OverlayConfig& config);

    /// Call it before any drawing. False in the child of a fork, and once memory has run out.
    [[nodiscard]] bool begin_drawing() noexcept;
    void give_up_for_memory() noexcept;
    /// Saves the layout, and returns whether this may now be deleted. It may not in the child of a
    /// fork, or while the game exits, when another thread may go on drawing it.
    [[nodiscard]] bool end() noexcept;

    /// Does the response's action, and returns whether the event was taken.
    bool respond(const Controls::Response& response) noexcept;
    [[nodiscard]] OverlayMode mode() const noexcept { return mode_.load(); }
    [[nodiscard]] unsigned hud_percent() const noexcept;
    void set_mode(OverlayMode mode) noexcept;
    void set_budgets(std::span<const Budget> budgets);
    /// These need an ImGui frame.
    void draw();
    void draw_part(OverlayPart part, float height);

    /// As mode(), but off while debug tools are off.
    [[nodiscard]] OverlayMode shown_mode() const noexcept;
    /// Whether the panel is shown, or a note is being typed.
    [[nodiscard]] bool wants_input() const noexcept;
    [[nodiscard]] bool has_anything_to_draw() const noexcept;
    /// It changes when there is something to show at once: another mode, a notice, or the next
    /// step in opening the panel.
    [[nodiscard]] std::uint64_t revision() const noexcept;
    /// False, with a diagnostic, if the game's ImGui is not the one that this was compiled for.
    [[nodiscard]] bool imgui_version_matches() noexcept;
    /// Sends a diagnostic to the Profiler's sink. The caller must see that it is sent only once.
    void report(std::string_view id, std::string_view text) const noexcept;

    /// False where events cannot be kept from the game. There is then no panel, and no note.
    bool has_pointer_and_text = true;
    Controls controls;  ///< for the thread that has the events
    Saver* const saver; ///< null for a Profiler that records nothing

private:
    /// What is known of the Saver's reports, so that a notice can announce each result.
    struct Saves {
        std::uint64_t stamp = 0;
        SaveStatus status{};
        bool is_of_frozen_view = false;
        bool offers_note = false; ///< the report being saved is one that a key or button asked for
    };
    /// The parts that a game draws in its own windows, and the capture that they share.
    struct EmbeddedParts {
        Parts parts;
        Capture capture;
        Refresh recapture{GRAPHS_SECONDS};
        int imgui_frame = -1; ///< in which a part was last drawn
    };

    void save() noexcept;
    void save_picture(FrameRange chosen);
    void draw_note_box();
    void say_whether_on() noexcept;
    void announce_saves();
    void draw_hud(bool with_notice);
    /// The capture for the panel, which a report that is being saved no longer shares.
    [[nodiscard]] Capture& own_full_capture();
    /// True if the panel is still to wait for its capture.
    [[nodiscard]] bool continue_opening();
    void draw_panel();
    void report_layout(const Outcome& outcome) const noexcept;

    os::ForkWatch fork_;
    os::ExitWatch exit_;
    std::atomic<bool> is_out_of_memory_ = false;
    // Recursive, since the game's sink may call back in.
    mutable std::recursive_mutex mutex_;
    Profiler& profiler_;
    std::atomic<OverlayMode> mode_;
    std::optional<bool> imgui_matches_;
    LayoutFile layout_file_;
    Notice notice_;
    NoteBox note_box_;
    std::string note_key_;                               // its name, or empty
    Saves saves_{saver != nullptr ? saver->stamp() : 0}; // earlier saves are not announced
    Hud hud_;
    float hud_preview_seconds_ = 0;
    Panel panel_;
    std::unique_ptr<EmbeddedParts> embedded_;
    Capture brief_;                 // for the HUD
    std::shared_ptr<Capture> full_; // for the panel
    bool full_is_shared_ = false;   // a report may still be reading full_
    bool is_opening_ = false;       // the player has asked for the panel, and full_ is not ready
    std::uint64_t slices_taken_ = 0;
    Refresh recapture_brief_{GRAPHS_SECONDS};
    Refresh recapture_full_{GRAPHS_SECONDS};
};

} // namespace perfring::detail
