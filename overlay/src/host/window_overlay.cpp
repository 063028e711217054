#include "host/window_overlay.hpp"

#include <perfring/span.hpp>

#include "os/own_allocations.hpp"
#include "recorder/extensions.hpp"
#include "report/files.hpp"
#include "report/png.hpp"

#include <cmath>

namespace perfring::detail {

template <class Work>
void WindowOverlay::guarded(Work work) {
    const KeptGlContext kept(window_);
    if (!os::try_allocating(work)) {
        // ImGui was left in the middle of something, and would assert if it were destroyed.
        os::keep_for_ever(imgui_.release());
        input_.set_open(false);
        state.give_up_for_memory();
    }
}

WindowOverlay::WindowOverlay(Profiler& profiler, HostWindow& window, const OverlayConfig& config)
    : state(profiler, config), profiler_(profiler), window_(window), input_(window) {
    // Otherwise the game will make its context or renderer later, or on a render thread.
    if (window_.current_gl().context != nullptr || window_.renderer() != nullptr) {
        guarded([&] {
            if (const std::optional<Presenter> presenter = presenter_to_start()) {
                start(*presenter);
            }
        });
    }
}

void WindowOverlay::stop() noexcept {
    const KeptGlContext kept(window_);
    imgui_.reset();
    camera_.reset();
    painter_.reset();
}

void WindowOverlay::start(Presenter presenter) {
    const OwnAllocations own;
    stop();
    presenter_ = presenter;
    pixels_ = {};
    if (!state.imgui_version_matches()) {
        return;
    }
    if (const Outcome made = window_.make_painter(presenter, profiler_, painter_); !made) {
        if (!std::exchange(has_reported_failure_, true)) {
            state.report("no-renderer", Line("the overlay is off: ", made.error));
        }
        return;
    }
    if (state.saver != nullptr) {
        camera_.emplace(*painter_, *state.saver);
    }
    const ImVec2 pixels = painter_->pixels();
    pixels_a_unit_ = pixels.y / window_.size().y;
    imgui_ = std::make_unique<OwnImGui>(*painter_, font_sizes(pixels));
    pace_.build_at_once();
}

FontSizes WindowOverlay::font_sizes(ImVec2 pixels) const noexcept {
    const float for_display = 15 * std::clamp(std::max(pixels_a_unit_, pixels.y / 900), 1.0F, 4.0F);
    // In a small window, letters shrink a little to leave room for the panel.
    const float for_room = std::max(std::min(pixels.x / 52, pixels.y / 38), 13 * pixels_a_unit_);
    const float panel = std::round(std::min(for_display, for_room));
    return {panel, std::round(panel * static_cast<float>(state.hud_percent()) / 100)};
}

std::optional<Presenter> WindowOverlay::presenter_to_start() {
    // A game may make a new renderer or context when its video settings change.
    const Presenter presenter = known_presenter ? *known_presenter : guess_.update(window_);
    const CurrentGl gl = window_.current_gl();
    // If the game has destroyed its renderer and made nothing new, there is no failure to report.
    const bool has_gone =
        presenter_ == Presenter::renderer && window_.renderer() == nullptr && gl.context == nullptr;
    if ((presenter_ != presenter && !has_gone) ||
        (!can_draw() && (presenter == Presenter::renderer || (imgui_ && gl.is_on_this_window)))) {
        return presenter;
    }
    return std::nullopt;
}

bool WindowOverlay::handle(const InputEvent& event) {
    Controls::Response response;
    if (event.kind == InputEvent::Kind::key) {
        response = state.controls.key(event.key, event.modifiers, event.down, event.repeat);
    } else if (event.kind == InputEvent::Kind::pad_button) {
        response = state.controls.button(event.controller, event.button, event.down);
    }
    return state.respond(response) || input_.handle(event);
}

void WindowOverlay::draw() {
    if (state.begin_drawing()) {
        guarded([&] {
            if (const std::optional<Presenter> presenter = presenter_to_start()) {
                PERFRING_OWN_SPAN("(perfring overlay)");
                start(*presenter);
            }
            paint();
        });
    }
}

void WindowOverlay::follow_display(ImVec2 pixels) {
    if (pixels.x != pixels_.x || pixels.y != pixels_.y) {
        pixels_ = pixels;
        may_have_new_display_ = true;
        // Now, and not when the overlay is next opened.
        static_cast<void>(imgui_->keep_layer(pixels));
        pace_.build_at_once();
        profiler_.set_display(painter_->name(), static_cast<std::uint32_t>(pixels.x),
                              static_cast<std::uint32_t>(pixels.y));
    }
    // Asking in every frame would be slow, and sdl2-compat allocates for it.
    if (may_have_new_display_.exchange(false)) {
        set_refresh_rate(profiler_, window_.refresh_hertz());
        pixels_a_unit_ = pixels.y / window_.size().y;
    }
}

void WindowOverlay::build_if_due(ImVec2 pixels) {
    const bool is_whole = imgui_->keep_layer(pixels);
    const std::uint64_t revision = state.revision();
    if (std::exchange(revision_built_, revision) != revision || !is_whole || input_.has_events()) {
        pace_.build_at_once();
    }
    const std::uint64_t now_ns = clock_ns();
    if (!pace_.is_due(now_ns)) {
        return;
    }
    const OwnImGui::Current current(*imgui_);
    if (imgui_->begin_frame(input_, font_sizes(pixels), now_ns)) {
        state.draw();
        imgui_->end_frame(input_);
        pace_.note_build(now_ns);
    }
}

void WindowOverlay::paint() {
    const bool usable = can_draw();
    input_.set_open(usable && state.wants_input());
    if (!usable) {
        return;
    }
    // The game's picture and the overlay would be drawn together. Each is finished apart, so that
    // neither is blamed for the other's time.
    const bool draws = state.has_anything_to_draw();
    const bool waits = painter_->has_games_work(draws);
    if (waits) {
        PERFRING_WAIT("present");
        painter_->finish();
    }
    PERFRING_OWN_SPAN("(perfring overlay)");
    painter_->game_has_drawn();
    if (camera_) {
        camera_->update();
    }
    const ImVec2 pixels = painter_->pixels();
    follow_display(pixels);
    if (draws) {
        build_if_due(pixels);
        imgui_->show();
    }
    if (waits && draws) {
        painter_->finish();
    }
}

Outcome WindowOverlay::save_screenshot(const std::string& path) {
    if (!can_draw()) {
        return {"cannot take a screenshot: the overlay has no renderer or current OpenGL context"};
    }
    PERFRING_OWN_SPAN("(perfring screenshot)");
    const KeptGlContext kept(window_);
    const Screenshot screenshot = painter_->read_window();
    if (!is_whole(screenshot)) {
        return {std::string("cannot take a screenshot: ") + window_.last_error()};
    }
    return write_file(path, encode_png(image_of(screenshot)), Existing::replace);
}

} // namespace perfring::detail
