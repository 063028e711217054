#include <perfring/overlay.hpp>

#include "draw/canvas.hpp"
#include "overlay_state.hpp"
#include "record/recorder.hpp"

#include <algorithm>
#include <cstdlib>
#include <utility>

namespace perfring {
namespace detail {
namespace {

constexpr float NOTICE_SECONDS = 3;

} // namespace

OverlayState::OverlayState(Profiler& profiler, const OverlayConfig& config)
    : profiler_(profiler), mode_(config.mode), corner_(config.corner) {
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
        notice_seconds_ = NOTICE_SECONDS;
    }
}

void OverlayState::toggle_debug_tools() noexcept {
    profiler_.set_debug_tools(!profiler_.debug_tools());
    notice_seconds_ = NOTICE_SECONDS;
}

OverlayMode OverlayState::shown_mode() const noexcept {
    return profiler_.debug_tools() ? mode_ : OverlayMode::off;
}

bool OverlayState::has_anything_to_draw() const noexcept {
    return shown_mode() != OverlayMode::off || notice_seconds_ > 0;
}

void OverlayState::draw_notice() {
    notice_seconds_ -= std::min(ImGui::GetIO().DeltaTime, 0.25F);
    Line text("Debug tools are ");
    if (profiler_.debug_tools()) {
        text << "on. " << keys_.name(Action::overlay) << " shows them.";
    } else {
        text << "off. " << keys_.name(Action::tools) << " turns them on.";
    }
    const Canvas canvas(ImGui::GetForegroundDrawList());
    const Box box = place_in_corner({text_width(text) + em(1.5F), em(2.2F)}, corner_);
    canvas.fill(box, SURFACE, 0.94F, em(0.3F));
    canvas.text({box.left + em(0.75F), box.top + em(0.6F)}, TEXT, text);
}

void OverlayState::draw() {
    const OverlayMode shown = shown_mode();
    if (shown == OverlayMode::off) {
        if (notice_seconds_ > 0) {
            draw_notice();
        }
        return;
    }
    notice_seconds_ = 0;
    if (shown == OverlayMode::hud) {
        profiler_.capture(brief_, CaptureDetail::brief);
        hud_.draw(brief_, corner_);
        return;
    }
    if (!panel.frozen()) {
        profiler_.capture(full_);
    }
    if (const std::optional<double> budget_ms = panel.draw(full_)) {
        profiler_.set_budget_ms(*budget_ms);
    }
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

void Overlay::next_mode() noexcept {
    state_->next_mode();
}

void Overlay::toggle_debug_tools() noexcept {
    state_->toggle_debug_tools();
}

bool Overlay::handle_key(std::int32_t key, std::uint16_t modifiers, bool down,
                         bool repeat) noexcept {
    return state_->handle_key(key, modifiers, down, repeat);
}

} // namespace perfring
