#include <perfring/overlay.hpp>

#include "draw/canvas.hpp"
#include "overlay_state.hpp"
#include "record/recorder.hpp"

#include <cstdlib>
#include <utility>

namespace perfring {
namespace detail {
namespace {

constexpr float NOTICE_SECONDS = 3;
constexpr float READING_SECONDS = 8;

} // namespace

OverlayState::OverlayState(Profiler& profiler, const OverlayConfig& config)
    : saver(Saver::of(profiler)), profiler_(profiler), mode_(config.mode), corner_(config.corner) {
    const char* const environment = std::getenv("PERFRING_KEYS");
    for (const auto& [source, text] :
         {std::pair("OverlayConfig::keys", config.keys), std::pair("PERFRING_KEYS", environment)}) {
        if (const Outcome bound = keys_.rebind(text != nullptr ? text : ""); !bound) {
            report("bad-keys", Line(source, " was ignored: ", bound.error));
        }
    }
}

void OverlayState::report(std::string_view id, std::string_view text) const noexcept {
    const Recorder* const recorder = recorder_of(profiler_);
    Diagnostics(recorder != nullptr ? recorder->sink() : DiagnosticSink{}).say(id, text);
}

bool OverlayState::handle_key(std::int32_t key, std::uint16_t modifiers, bool down,
                              bool repeat) noexcept {
    if (!down || repeat) {
        // Only what follows a press that the overlay took.
        const bool ours = key != 0 && key == held_key_;
        held_key_ = ours && !down ? 0 : held_key_;
        return ours;
    }
    const std::optional<Action> action = keys_.find(key, modifiers);
    if (action == Action::overlay) {
        next_mode();
    } else if (action == Action::tools) {
        toggle_debug_tools();
    } else if (action == Action::save) {
        save();
    }
    if (action || key == held_key_) {
        held_key_ = action ? key : 0;
    }
    return action.has_value();
}

void OverlayState::set_mode(OverlayMode mode) noexcept {
    // Whoever opens the panel again wants to see what has happened since.
    if (std::exchange(mode_, mode) != mode) {
        panel.resume();
    }
}

void OverlayState::next_mode() noexcept {
    if (profiler_.debug_tools()) {
        set_mode(static_cast<OverlayMode>((static_cast<int>(mode_) + 1) % 3));
    } else {
        say_whether_on();
    }
}

void OverlayState::toggle_debug_tools() noexcept {
    profiler_.set_debug_tools(!profiler_.debug_tools());
    say_whether_on();
}

OverlayMode OverlayState::shown_mode() const noexcept {
    return profiler_.debug_tools() ? mode_ : OverlayMode::off;
}

bool OverlayState::has_anything_to_draw() const noexcept {
    return shown_mode() != OverlayMode::off || notice_.is_up() ||
           (saver != nullptr && saver->stamp() != save_stamp_);
}

void OverlayState::say_whether_on() noexcept {
    if (!profiler_.debug_tools()) {
        notice_.say(Line("Debug tools are off. ", keys_.name(Action::tools), " turns them on."),
                    NOTICE_SECONDS);
    } else {
        notice_.say(Line("Debug tools are on. ", keys_.name(Action::overlay), " shows them."),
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
        const bool frozen = shown_mode() == OverlayMode::panel && panel.frozen();
        full_is_lent_ |= frozen;
        const Outcome started = saver->save({}, frozen ? full_ : nullptr);
        notice_.say(started ? "Saving a report…" : Line("Not saved: ", started.error).view(),
                    READING_SECONDS);
    } catch (const std::bad_alloc&) {
        notice_.say("Not saved: there is not enough memory", READING_SECONDS, HITCH);
    }
}

void OverlayState::watch_saver() {
    if (saver == nullptr || saver->stamp() == save_stamp_) {
        return;
    }
    save_stamp_ = saver->stamp();
    const SaveStatus before = std::exchange(save_status_, saver->status());
    if (save_status_.failed != before.failed) {
        notice_.say(Line("Not saved: ", save_status_.error), READING_SECONDS, HITCH);
    } else if (save_status_.saved != before.saved) {
        notice_.say(Line("Saved a report to ", Printable{save_status_.folder}), READING_SECONDS);
    }
}

void OverlayState::draw_panel() {
    if (!full_ || !panel.frozen()) {
        full_ = !full_ || std::exchange(full_is_lent_, false) ? std::make_shared<Capture>() : full_;
        profiler_.capture(*full_);
    }
    const Panel::Wishes wishes = panel.draw(*full_);
    if (wishes.budget_ms) {
        profiler_.set_budget_ms(*wishes.budget_ms);
    }
    if (wishes.save) {
        save();
    }
}

void OverlayState::draw() {
    watch_saver();
    const OverlayMode shown = shown_mode();
    if (shown == OverlayMode::hud) {
        profiler_.capture(brief_, CaptureDetail::brief);
        hud_.draw(brief_, corner_);
    } else if (shown == OverlayMode::panel) {
        draw_panel();
    }
    // Clear of the HUD and the panel: above or below them.
    const auto opposite = static_cast<Corner>(static_cast<unsigned>(corner_) ^ 2U);
    notice_.draw(shown == OverlayMode::off
                     ? corner_
                     : (shown == OverlayMode::hud ? opposite : Corner::bottom_left));
}

} // namespace detail

Overlay::Overlay(Profiler& profiler, const OverlayConfig& config) {
    const detail::OwnAllocations own;
    state_ = std::make_unique<detail::OverlayState>(profiler, config);
}

Overlay::~Overlay() = default;

void Overlay::draw() {
    if (state_->has_anything_to_draw() && ImGui::GetCurrentContext() != nullptr) {
        PERFRING_OWN_SPAN("(perfring overlay)");
        state_->draw();
    }
}

OverlayMode Overlay::mode() const noexcept {
    return state_->mode();
}

void Overlay::set_mode(OverlayMode mode) noexcept {
    state_->set_mode(mode);
}

void Overlay::set_budgets(std::span<const Budget> budgets) {
    const detail::OwnAllocations own;
    state_->panel.budgets_tab.budgets.assign(budgets.begin(), budgets.end());
}

void Overlay::next_mode() noexcept {
    state_->next_mode();
}

void Overlay::toggle_debug_tools() noexcept {
    state_->toggle_debug_tools();
}

void Overlay::save() noexcept {
    state_->save();
}

bool Overlay::handle_key(std::int32_t key, std::uint16_t modifiers, bool down,
                         bool repeat) noexcept {
    return state_->handle_key(key, modifiers, down, repeat);
}

} // namespace perfring
