// An SdlOverlay that found no memory has no state, and each function then does nothing.
#include "host/window_overlay.hpp"
#include "os/own_allocations.hpp"
#include "sdl/extensions.hpp"
#include "sdl/sdl_window.hpp"

namespace perfring {

class detail::SdlState {
public:
    SdlState(Profiler& profiler, SDL_Window* games_window, const OverlayConfig& config)
        : window(games_window), host(profiler, window, config) {}

    SdlWindow window;
    WindowOverlay host;
};

void detail::set_presenter(SdlOverlay& overlay, Presenter presenter) noexcept {
    if (SdlState* const state = state_of(overlay)) {
        state->host.known_presenter = presenter;
    }
}

detail::WindowSurface* detail::window_surface_of(SdlOverlay& overlay) noexcept {
    SdlState* const state = state_of(overlay);
    return state != nullptr ? &state->window.surface : nullptr;
}

void detail::set_clock(SdlOverlay& overlay, std::function<std::uint64_t()> now_ns) noexcept {
    if (SdlState* const state = state_of(overlay)) {
        state->host.clock_ns = std::move(now_ns);
    }
}

SdlOverlay::SdlOverlay(Profiler& profiler, SDL_Window* window, const OverlayConfig& config) {
    const detail::OwnAllocations own;
    if (!detail::os::try_allocating(
            [&] { state_ = new detail::SdlState(profiler, window, config); })) {
        detail::report_no_memory(profiler);
    }
}

SdlOverlay::~SdlOverlay() {
    if (state_ != nullptr && state_->host.state.end()) {
        delete std::exchange(state_, nullptr);
    } else {
        detail::os::keep_for_ever(state_);
    }
}

bool SdlOverlay::handle(const SDL_Event& event) {
    const detail::OwnAllocations own;
    if (state_ != nullptr && detail::sdl::is_move(event)) {
        state_->host.note_move();
    }
    bool is_taken = false;
    // With no memory to queue it in, the event is the game's.
    return state_ != nullptr && detail::os::try_allocating([&] {
               is_taken = state_->host.handle(state_->window.translate(event));
           }) &&
           is_taken;
}

void SdlOverlay::draw() {
    if (state_ != nullptr) {
        state_->host.draw();
    }
}

Outcome SdlOverlay::save_screenshot(const std::string& path) {
    Outcome outcome{detail::NO_MEMORY};
    if (state_ != nullptr) {
        static_cast<void>(
            detail::os::try_allocating([&] { outcome = state_->host.save_screenshot(path); }));
    }
    return outcome;
}

OverlayMode SdlOverlay::mode() const noexcept {
    return state_ != nullptr ? state_->host.state.mode() : OverlayMode::off;
}

void SdlOverlay::set_budgets(std::span<const Budget> budgets) {
    if (state_ != nullptr) {
        state_->host.state.set_budgets(budgets);
    }
}

void SdlOverlay::set_mode(OverlayMode mode) noexcept {
    if (state_ != nullptr) {
        state_->host.state.set_mode(mode);
    }
}

} // namespace perfring
