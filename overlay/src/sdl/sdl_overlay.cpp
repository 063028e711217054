#include <perfring/sdl.hpp>

#include "heap/tags.hpp"
#include "overlay_state.hpp"
#include "report/files.hpp"
#include "report/png.hpp"
#include "sdl/camera.hpp"
#include "sdl/gl.hpp"
#include "sdl/gpu_timer.hpp"
#include "sdl/input.hpp"
#include "sdl/own_imgui.hpp"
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
        // A game may make its context later, or on a render thread.
        if (SDL_GL_GetCurrentContext() != nullptr) {
            start();
        }
    }

    void draw();
    Outcome save_screenshot(const std::string& path);

    Overlay overlay;
    PanelInput input;

private:
    void start();
    [[nodiscard]] bool can_draw() const noexcept;
    [[nodiscard]] ImVec2 size(void (*get)(SDL_Window*, int*, int*)) const noexcept;

    Profiler& profiler_;
    SDL_Window* window_;
    bool started_ = false;
    const void* context_ = nullptr;
    Gl gl_;
    std::optional<OwnImGui> imgui_;
    std::optional<GpuTimer> timer_;
    std::optional<Camera> camera_;
    ImVec2 pixels_{};
    std::uint32_t last_draw_ms_ = 0;
};

ImVec2 SdlState::size(void (*get)(SDL_Window*, int*, int*)) const noexcept {
    int width = 0;
    int height = 0;
    get(window_, &width, &height);
    return {static_cast<float>(std::max(width, 1)), static_cast<float>(std::max(height, 1))};
}

void SdlState::start() {
    const OwnAllocations own;
    started_ = true;
    Outcome ready = window_ != nullptr ? gl_.load() : Outcome{"it was given no window"};
    if (ready) {
        const PlainGlState plain(gl_);
        const float pixels = size(SDL_GL_GetDrawableSize).y;
        const float scale = std::max(pixels / size(SDL_GetWindowSize).y, pixels / 900);
        if (!imgui_.emplace(std::round(15 * std::clamp(scale, 1.0F, 4.0F))).works()) {
            ready = {"ImGui could not load OpenGL"};
        }
    }
    if (!ready) {
        state_of(overlay).report("no-opengl", Line("the overlay is off: ", ready.error));
        return;
    }
    context_ = SDL_GL_GetCurrentContext();
    // In software, blending the panel's background in would take half of a frame.
    state_of(overlay).panel.draws_background = !gl_.is_software;
    if (gl_.has_timer) {
        timer_.emplace(gl_, profiler_);
    }
    if (Saver* const saver = state_of(overlay).saver) {
        camera_.emplace(gl_, *saver);
    }
}

bool SdlState::can_draw() const noexcept {
    return context_ != nullptr && context_ == SDL_GL_GetCurrentContext();
}

void SdlState::draw() {
    if (!started_) {
        start();
    }
    OverlayState& state = state_of(overlay);
    input.set_open(can_draw() && state.shown_mode() == OverlayMode::panel);
    if (!can_draw() || !imgui_) {
        return;
    }
    PERFRING_OWN_SPAN("(perfring overlay)");
    if (timer_) {
        timer_->end_frame();
    }
    const ImVec2 pixels = size(SDL_GL_GetDrawableSize);
    if (pixels.x != pixels_.x || pixels.y != pixels_.y) {
        pixels_ = pixels;
        const auto* const gpu = reinterpret_cast<const char*>(gl_.get_string(GL_RENDERER));
        profiler_.set_display(gpu != nullptr ? gpu : "", static_cast<std::uint32_t>(pixels.x),
                              static_cast<std::uint32_t>(pixels.y));
    }
    if (camera_) {
        camera_->work(static_cast<int>(pixels.x), static_cast<int>(pixels.y));
    }
    if (!state.has_anything_to_draw()) {
        return;
    }
    const std::uint32_t now_ms = SDL_GetTicks();
    const auto elapsed_ms = static_cast<float>(now_ms - std::exchange(last_draw_ms_, now_ms));
    const ImVec2 units = size(SDL_GetWindowSize);

    const PlainGlState plain(gl_);
    const OwnImGui::Current current(*imgui_);
    input.feed(ImGui::GetIO(), {pixels.x / units.x, pixels.y / units.y});
    OwnImGui::begin_frame(pixels, std::max(elapsed_ms, 0.1F) / 1000);
    state.draw();
    if (!state.panel.draws_background && state.shown_mode() == OverlayMode::panel) {
        const Box& box = state.panel.box;
        clear_rectangle(gl_,
                        {static_cast<GLint>(box.left), static_cast<GLint>(pixels.y - box.bottom),
                         static_cast<GLint>(box.width()), static_cast<GLint>(box.height())},
                        SURFACE);
    }
    OwnImGui::end_frame();
    input.take_wishes(ImGui::GetIO());
}

Outcome SdlState::save_screenshot(const std::string& path) {
    if (!can_draw()) {
        return {"cannot take a screenshot: the overlay's OpenGL context is not current"};
    }
    PERFRING_OWN_SPAN("(perfring screenshot)");
    const ImVec2 pixels = size(SDL_GL_GetDrawableSize);
    Screenshot screenshot{
        static_cast<std::uint32_t>(pixels.x), static_cast<std::uint32_t>(pixels.y), {}, true};
    screenshot.rgba.resize(std::size_t{4} * screenshot.width * screenshot.height);
    const PlainGlState plain(gl_);
    read_window(gl_, static_cast<int>(pixels.x), static_cast<int>(pixels.y),
                screenshot.rgba.data());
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
