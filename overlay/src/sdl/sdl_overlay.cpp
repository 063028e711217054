#include <perfring/sdl.hpp>

#include "heap/tags.hpp"
#include "overlay_state.hpp"
#include "report/files.hpp"
#include "report/png.hpp"
#include "sdl/gl_painter.hpp"
#include "sdl/input.hpp"
#include "sdl/own_imgui.hpp"
#include "sdl/renderer_painter.hpp"
#include "stats/text.hpp"

#include <algorithm>
#include <cmath>
#include <optional>
#include <utility>

namespace perfring {
namespace detail {

class SdlState {
public:
    SdlState(Profiler& profiler, SDL_Window* window, const OverlayConfig& config)
        : overlay(profiler, config), input(window), profiler_(profiler), window_(window) {
        // A game may make its context or renderer later, or on a render thread.
        if (SDL_GL_GetCurrentContext() != nullptr || renderer() != nullptr) {
            start();
        }
    }

    void draw();
    Outcome save_screenshot(const std::string& path);

    Overlay overlay;
    PanelInput input;

private:
    [[nodiscard]] SDL_Renderer* renderer() const noexcept {
        return window_ != nullptr ? SDL_GetRenderer(window_) : nullptr;
    }
    [[nodiscard]] bool can_draw() const noexcept { return imgui_ && painter_->is_usable(); }
    [[nodiscard]] bool has_new_context() const noexcept {
        return imgui_ && SDL_GL_GetCurrentContext() != nullptr &&
               SDL_GL_GetCurrentWindow() == window_;
    }
    Outcome make_painter();
    void start();

    Profiler& profiler_;
    SDL_Window* window_;
    bool started_ = false;
    bool said_why_ = false;
    std::unique_ptr<Painter> painter_;
    std::unique_ptr<OwnImGui> imgui_;
    ImVec2 pixels_{};
    std::uint32_t last_draw_ms_ = 0;
};

Outcome SdlState::make_painter() {
    Saver* const saver = state_of(overlay).saver;
    if (window_ == nullptr) {
        return {"it was given no window"};
    }
    if (renderer() != nullptr) {
        painter_ = std::make_unique<RendererPainter>(window_, saver);
        return painter_->is_usable() ? Outcome{} : Outcome{SDL_GetError()};
    }
    auto painter = std::make_unique<GlPainter>(window_);
    if (const Outcome started = painter->start(); !started) {
        return {"the window has no SDL_Renderer, and " + started.error};
    }
    painter->serve(profiler_, saver);
    painter_ = std::move(painter);
    return {};
}

void SdlState::start() {
    const OwnAllocations own;
    started_ = true;
    pixels_ = {};
    imgui_.reset();
    painter_.reset();
    if (!state_of(overlay).imgui_fits()) {
        return;
    }
    if (const Outcome made = make_painter(); !made) {
        if (!std::exchange(said_why_, true)) {
            state_of(overlay).report("no-renderer", Line("the overlay is off: ", made.error));
        }
        return;
    }
    const float pixels = painter_->pixels().y;
    const float scale = std::max(pixels / size_from(SDL_GetWindowSize, window_).y, pixels / 900);
    imgui_ = std::make_unique<OwnImGui>(*painter_, std::round(15 * std::clamp(scale, 1.0F, 4.0F)),
                                        state_of(overlay).hud_percent());
}

void SdlState::draw() {
    // A game may make a new renderer or context when its video settings change.
    bool usable = can_draw();
    if (!usable && (!started_ || renderer() != nullptr || has_new_context())) {
        start();
        usable = can_draw();
    }
    OverlayState& state = state_of(overlay);
    input.set_open(usable && state.shown_mode() == OverlayMode::panel);
    if (!usable) {
        return;
    }
    PERFRING_OWN_SPAN("(perfring overlay)");
    painter_->game_has_drawn();
    const ImVec2 pixels = painter_->pixels();
    if (pixels.x != pixels_.x || pixels.y != pixels_.y) {
        pixels_ = pixels;
        profiler_.set_display(painter_->name(), static_cast<std::uint32_t>(pixels.x),
                              static_cast<std::uint32_t>(pixels.y));
    }
    if (!state.has_anything_to_draw()) {
        return;
    }
    const std::uint32_t now_ms = SDL_GetTicks();
    const auto elapsed_ms = static_cast<float>(now_ms - std::exchange(last_draw_ms_, now_ms));
    const ImVec2 units = size_from(SDL_GetWindowSize, window_);

    const OwnImGui::Current current(*imgui_);
    input.feed(ImGui::GetIO(), {pixels.x / units.x, pixels.y / units.y});
    imgui_->begin_frame(pixels, std::max(elapsed_ms, 0.1F) / 1000);
    // In software, blending the panel's background in would take half of a frame.
    const bool blends = !painter_->is_software();
    const std::optional<Box> panel = state.draw(blends);
    imgui_->end_frame(blends ? std::nullopt : panel);
    input.take_wishes(ImGui::GetIO());
}

Outcome SdlState::save_screenshot(const std::string& path) {
    if (!can_draw()) {
        return {"cannot take a screenshot: the overlay has no renderer or current OpenGL context"};
    }
    PERFRING_OWN_SPAN("(perfring screenshot)");
    const Screenshot screenshot = painter_->read_window();
    if (!is_whole(screenshot)) {
        return {std::string("cannot take a screenshot: ") + SDL_GetError()};
    }
    return write_file(path, encode_png(image_of(screenshot)), Existing::replace);
}

} // namespace detail

SdlOverlay::SdlOverlay(Profiler& profiler, SDL_Window* window, const OverlayConfig& config) {
    const detail::OwnAllocations own;
    state_ = std::make_unique<detail::SdlState>(profiler, window, config);
}

SdlOverlay::~SdlOverlay() = default;

bool SdlOverlay::handle(const SDL_Event& event) {
    const detail::OwnAllocations own;
    return state_->overlay.handle(event) || state_->input.handle(event);
}

void SdlOverlay::draw() {
    state_->draw();
}

Outcome SdlOverlay::save_screenshot(const std::string& path) {
    return state_->save_screenshot(path);
}

OverlayMode SdlOverlay::mode() const noexcept {
    return state_->overlay.mode();
}

void SdlOverlay::set_budgets(std::span<const Budget> budgets) {
    state_->overlay.set_budgets(budgets);
}

void SdlOverlay::set_mode(OverlayMode mode) noexcept {
    state_->overlay.set_mode(mode);
}

} // namespace perfring
