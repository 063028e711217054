#include "host/overlay_state.hpp"

#include "base/diagnostics.hpp"
#include "os/own_allocations.hpp"
#include "os/system.hpp"
#include "recorder/extensions.hpp"
#include "ui/draw/own_screen.hpp"

namespace perfring::detail {
namespace {

constexpr float NOTICE_SECONDS = 3;
constexpr float READING_SECONDS = 8;
constexpr float PREVIEW_SECONDS = 1.5F;

/// A click is on what the player saw, so the graphs must not move on in its frame.
bool is_time_to_capture(Refresh& refresh) noexcept {
    return refresh.due() && !ImGui::IsMouseClicked(0);
}

} // namespace

void report_no_memory(const Profiler& profiler) noexcept {
    Diagnostics(diagnostic_sink_of(profiler))
        .say("overlay-off", "the overlay is off: there is not enough memory for it");
}

OverlayState::OverlayState(Profiler& profiler, const OverlayConfig& config)
    : saver(Saver::of(profiler)), profiler_(profiler), mode_(config.mode),
      layout_file_(config.layout_path) {
    const std::string environment = os::environment("PERFRING_KEYS");
    for (const auto& [source, text] : {std::pair("OverlayConfig::keys", config.keys),
                                       std::pair("PERFRING_KEYS", environment.c_str())}) {
        if (const Outcome bound = controls.bindings.rebind(text != nullptr ? text : ""); !bound) {
            report("bad-keys", Line(source, " was ignored: ", bound.error));
        }
    }
    note_key_ = controls.bindings.note_key_name();
    const auto name = [&](Action action) { return controls.bindings.name(action); };
    panel_.keys = {{"Show or hide", name(Action::overlay), name(Action::pad_hud)},
                   {"Save a report", name(Action::save), name(Action::pad_save)},
                   {"Add a note to it", note_key_.empty() ? "none" : std::string_view(note_key_)},
                   {"Recording on or off", name(Action::tools)}};
    panel_.games_corner = config.corner;
    report_layout(layout_file_.load(panel_.layout));
}

bool OverlayState::begin_drawing() noexcept {
    exit_.arm();
    return !fork_.is_in_child() && !is_out_of_memory_.load();
}

void OverlayState::give_up_for_memory() noexcept {
    const std::scoped_lock lock(mutex_);
    is_out_of_memory_.store(true);
    full_.reset();
    embedded_.reset();
    report_no_memory(profiler_);
}

bool OverlayState::end() noexcept {
    if (fork_.is_in_child()) {
        return false;
    }
    // If another thread is drawing, the game is exiting, and the layout is as it was last saved.
    if (const std::unique_lock lock(mutex_, std::try_to_lock); lock) {
        const OwnAllocations own;
        if (!os::try_allocating([&] { report_layout(layout_file_.finish(panel_.layout)); })) {
            report("layout-failed", "the layout is not remembered: there is not enough memory");
        }
    }
    return !os::ExitWatch::exit_has_begun();
}

void OverlayState::report(std::string_view id, std::string_view text) const noexcept {
    Diagnostics(diagnostic_sink_of(profiler_)).say(id, text);
}

void OverlayState::report_layout(const Outcome& outcome) const noexcept {
    if (!outcome) {
        report("layout-failed", Line("the layout is not remembered: ", outcome.error));
    }
}

bool OverlayState::imgui_version_matches() noexcept {
    const std::scoped_lock lock(mutex_);
    if (!imgui_matches_) {
        imgui_matches_ = std::string_view(ImGui::GetVersion()) == IMGUI_VERSION;
        if (!*imgui_matches_) {
            report("imgui-version",
                   Line("the overlay is off: it was built for ImGui " IMGUI_VERSION
                        ", and the game has ",
                        ImGui::GetVersion(), "; build it with PERFRING_IMGUI_TARGET"));
        }
    }
    return *imgui_matches_;
}

bool OverlayState::respond(const Controls::Response& response) noexcept {
    if (!response.action) {
        return response.taken;
    }
    const std::scoped_lock lock(mutex_);
    const Action action = *response.action;
    if (action == Action::save || action == Action::pad_save) {
        save();
    } else if (action == Action::note) {
        note_box_.open();
        notice_.say({}, 0);
    } else if (action == Action::tools) {
        profiler_.set_debug_tools(!profiler_.debug_tools());
        say_whether_on();
    } else if (!profiler_.debug_tools()) {
        say_whether_on();
    } else if (action == Action::pad_hud || !has_pointer_and_text) {
        // The panel needs a mouse.
        set_mode(mode_ == OverlayMode::off ? OverlayMode::hud : OverlayMode::off);
    } else {
        set_mode(static_cast<OverlayMode>((static_cast<int>(mode()) + 1) % 3));
        is_opening_ = mode() == OverlayMode::panel;
    }
    return response.taken;
}

unsigned OverlayState::hud_percent() const noexcept {
    const std::scoped_lock lock(mutex_);
    return panel_.layout.hud_percent;
}

void OverlayState::set_mode(OverlayMode mode) noexcept {
    const std::scoped_lock lock(mutex_);
    // Whoever opens the panel again wants to see what has happened since.
    if (mode_.exchange(mode) != mode) {
        panel_.resume();
        if (std::exchange(is_opening_, false)) {
            full_.reset(); // it is not whole
        }
    }
}

void OverlayState::set_budgets(std::span<const Budget> budgets) {
    const OwnAllocations own;
    const std::scoped_lock lock(mutex_);
    panel_.budgets_tab.budgets.assign(budgets.begin(), budgets.end());
}

OverlayMode OverlayState::shown_mode() const noexcept {
    return profiler_.debug_tools() ? mode() : OverlayMode::off;
}

bool OverlayState::wants_input() const noexcept {
    const std::scoped_lock lock(mutex_);
    return shown_mode() == OverlayMode::panel || note_box_.is_open();
}

bool OverlayState::has_anything_to_draw() const noexcept {
    const std::scoped_lock lock(mutex_);
    return shown_mode() != OverlayMode::off || note_box_.is_open() || notice_.is_up() ||
           (saver != nullptr && saver->stamp() != saves_.stamp);
}

std::uint64_t OverlayState::revision() const noexcept {
    const std::scoped_lock lock(mutex_);
    const std::uint64_t news =
        notice_.count() + slices_taken_ + (saver != nullptr ? saver->stamp() : 0);
    return 3 * news + static_cast<unsigned>(shown_mode());
}

void OverlayState::say_whether_on() noexcept {
    if (!profiler_.debug_tools()) {
        notice_.say(
            Line("Debug tools are off. ", controls.bindings.name(Action::tools), " turns them on."),
            NOTICE_SECONDS);
    } else {
        notice_.say(
            Line("Debug tools are on. ", controls.bindings.name(Action::overlay), " shows them."),
            mode_ == OverlayMode::off ? NOTICE_SECONDS : 0);
    }
}

void OverlayState::save() noexcept {
    if (saver == nullptr || (!profiler_.debug_tools() && profiler_.current_frame() == 1)) {
        say_whether_on();
        return;
    }
    try {
        const OwnAllocations own;
        const bool frozen = shown_mode() == OverlayMode::panel && panel_.frozen();
        full_is_shared_ |= frozen;
        const Outcome started = saver->save({}, frozen ? full_ : nullptr);
        if (started) {
            saves_.is_of_frozen_view = frozen;
            saves_.offers_note = has_pointer_and_text;
            controls.takes_note_key.store(has_pointer_and_text);
        }
        notice_.say(started ? "Saving a report…" : Line("Not saved: ", started.error).view(),
                    READING_SECONDS);
    } catch (const std::bad_alloc&) {
        notice_.say("Not saved: there is not enough memory", READING_SECONDS, HITCH);
    }
}

void OverlayState::save_picture(FrameRange chosen) {
    if (saver != nullptr) {
        full_is_shared_ = true;
        const Outcome started = saver->save_picture(full_, chosen);
        notice_.say(started ? "Saving a picture…" : Line("Not saved: ", started.error).view(),
                    READING_SECONDS);
    }
}

void OverlayState::draw_note_box() {
    const std::optional<std::string_view> note = note_box_.draw();
    if (const Outcome added = note ? saver->add_note(*note) : Outcome{}; !added) {
        notice_.say(Line("Not saved: ", added.error), READING_SECONDS, HITCH);
    } else if (!note_box_.is_open()) {
        // It counts as news, so the box is taken off the screen at once.
        notice_.say({}, 0);
    }
}

void OverlayState::announce_saves() {
    if (saver == nullptr || saver->stamp() == saves_.stamp) {
        return;
    }
    saves_.stamp = saver->stamp();
    const SaveStatus before = std::exchange(saves_.status, saver->status());
    if (saves_.status.failed != before.failed) {
        notice_.say(Line("Not saved: ", saves_.status.error), READING_SECONDS, HITCH);
    } else if (const Saver::Made made = saver->last_made(); made.kind == SaveJob::Kind::note) {
        notice_.say("Added the note to the report", NOTICE_SECONDS);
    } else if (made.kind == SaveJob::Kind::picture) {
        notice_.say(Line("Saved a picture to ", Printable{made.folder}, '/', PICTURE_FILE),
                    READING_SECONDS);
    } else if (saves_.status.saved != before.saved) {
        Line text("Saved a report",
                  std::exchange(saves_.is_of_frozen_view, false) ? " of the frozen view" : "",
                  " to ", Printable{saves_.status.folder});
        if (std::exchange(saves_.offers_note, false) && !note_key_.empty() &&
            !note_box_.is_open()) {
            text << " · " << note_key_ << " adds a note";
        }
        notice_.say(text, READING_SECONDS);
    }
}

void OverlayState::draw_hud(bool with_notice) {
    const Layout& layout = panel_.layout;
    const ScaledFont font(static_cast<float>(layout.hud_percent) / 100,
                          OwnScreen::current != nullptr ? OwnScreen::current->hud_font : nullptr);
    const bool with_hud = shown_mode() != OverlayMode::off;
    if (with_hud) {
        if (recapture_brief_.due()) {
            profiler_.capture(brief_, CaptureDetail::brief);
        }
        hud_.draw(brief_, panel_.hud_corner(), layout.hud_is_one_line != 0);
    }
    if (with_notice) {
        // Clear of the HUD: above or below it.
        notice_.draw(
            static_cast<Corner>(static_cast<unsigned>(panel_.hud_corner()) ^ (with_hud ? 2U : 0U)));
    }
}

Capture& OverlayState::own_full_capture() {
    if (std::exchange(full_is_shared_, false) || !full_) {
        full_ = std::make_shared<Capture>();
    }
    return *full_;
}

bool OverlayState::continue_opening() {
    constexpr std::size_t SLICE_BYTES = std::size_t{384} << 10U;
    if (!is_opening_) {
        return false;
    }
    ++slices_taken_;
    is_opening_ = !capture_a_slice(profiler_, own_full_capture(), SLICE_BYTES);
    // The panel's first drawing gets a frame to itself.
    return true;
}

void OverlayState::draw_panel() {
    if ((!panel_.frozen() && is_time_to_capture(recapture_full_)) || !full_) {
        profiler_.capture(own_full_capture());
    }
    const Layout before = panel_.layout;
    const Panel::Requests requests = panel_.draw(*full_, notice_.message());
    if (requests.budget_ms) {
        profiler_.set_budget_ms(*requests.budget_ms);
    }
    if (requests.save) {
        save();
    }
    if (requests.picture) {
        save_picture(*requests.picture);
    }
    if (before.corner != panel_.layout.corner || before.hud_percent != panel_.layout.hud_percent ||
        before.hud_is_one_line != panel_.layout.hud_is_one_line) {
        hud_preview_seconds_ = PREVIEW_SECONDS;
    }
    if (hud_preview_seconds_ > 0) {
        hud_preview_seconds_ -= ImGui::GetIO().DeltaTime;
        draw_hud(false);
    }
}

void OverlayState::draw() {
    const std::scoped_lock lock(mutex_);
    announce_saves();
    const bool is_panel = shown_mode() == OverlayMode::panel && !continue_opening();
    is_panel ? draw_panel() : draw_hud(true);
    if (note_box_.is_open()) {
        draw_note_box();
    }
    notice_.count_down();
    if (!is_panel || !ImGui::IsMouseDown(0)) {
        report_layout(layout_file_.save(panel_.layout));
    }
}

void OverlayState::draw_part(OverlayPart part, float height) {
    if (part > OverlayPart::heap) {
        return;
    }
    if (!embedded_) {
        embedded_ = std::make_unique<EmbeddedParts>();
    }
    auto& [parts, capture, recapture, imgui_frame] = *embedded_;
    if (std::exchange(imgui_frame, ImGui::GetFrameCount()) != ImGui::GetFrameCount() &&
        !parts.frozen() && profiler_.debug_tools() && is_time_to_capture(recapture)) {
        profiler_.capture(capture);
        parts.update(capture);
    }
    parts.draw(profiler_.debug_tools() ? &capture : nullptr, part, height);
}

} // namespace perfring::detail
