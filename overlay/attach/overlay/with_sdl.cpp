#include "attached_window.hpp"
#include "sdl/extensions.hpp"
#include "sdl/surface_painter.hpp"

#include <bit>

namespace perfring::attach {
namespace {

/// Whether this SDL has what the overlay calls. SDL may show a window's surface with a renderer.
bool is_new_enough([[maybe_unused]] bool uses_renderer) noexcept {
#if defined(PERFRING_SDL3)
    return true;
#else
    SDL_version version{};
    SDL_GetVersion(&version);
    return version.minor != 0 || version.patch >= (uses_renderer ? 18 : 4);
#endif
}

SDL_Window* window_of_renderer(const void* renderer) noexcept {
    // Older versions lack SDL_RenderGetWindow. SDL numbers its windows in order, so try each id.
    static constinit thread_local std::uint32_t last_id = 0;
    constexpr std::uint32_t MOST_WINDOWS = 1024;
    for (std::uint32_t step = 0; step < MOST_WINDOWS; ++step) {
        const std::uint32_t id = (last_id + step) % MOST_WINDOWS;
        if (SDL_Window* const window = SDL_GetWindowFromID(id);
            window != nullptr && SDL_GetRenderer(window) == renderer) {
            last_id = id;
            return window;
        }
    }
    return nullptr;
}

/// A software renderer frees the window's surface and takes a new one, unseen by the shim.
bool may_free_surface(SDL_Window* window) noexcept {
    SDL_Renderer* const renderer = SDL_GetRenderer(window);
    return renderer != nullptr && detail::sdl::name_of(renderer) == "software";
}

class AttachedSdlWindow final : public AttachedWindow {
public:
    AttachedSdlWindow(SDL_Window* window, Profiler& profiler, OverlayMode mode)
        : window_(window), overlay_(profiler, window, {.mode = mode}) {}

    bool exists() override { return SDL_GetWindowFromID(id_) == window_; }
    std::uint32_t throttled_from_ms() override {
        const auto flags = SDL_GetWindowFlags(window_);
        if ((flags & detail::sdl::OUT_OF_SIGHT) != 0) {
            return OUT_OF_SIGHT;
        }
        return is_covering_unseen_ && (flags & SDL_WINDOW_INPUT_FOCUS) == 0 ? MAY_BE_COVERED
                                                                            : IN_SIGHT;
    }
    void before_present(Present& frame) override {
        using detail::Presenter;
        const bool is_on_surface = frame.way == Way::sdl_surface && surface_ != nullptr;
        if (surface_ != nullptr) {
            surface_->surface = is_on_surface ? std::bit_cast<SDL_Surface*>(frame.source) : nullptr;
        }
        detail::set_presenter(overlay_, is_on_surface                    ? Presenter::surface
                                        : frame.way == Way::sdl_renderer ? Presenter::renderer
                                                                         : Presenter::opengl);
        overlay_.draw();
        if (is_on_surface) {
            frame.also_changed = std::bit_cast<Present::Rectangle>(surface_->changed());
        }
    }
    void after_present() noexcept override {
        if (surface_ != nullptr) {
            surface_->uncover();
        }
    }
    bool take_event(const SDL_Event& event) override { return overlay_.handle(event); }
    [[nodiscard]] OverlayMode mode() const noexcept override { return overlay_.mode(); }

private:
    SDL_Window* window_;
    std::uint32_t id_ = SDL_GetWindowID(window_);
    /// Wayland slows a covered window down.
    bool is_covering_unseen_ = !detail::sdl::KNOWS_OF_COVERING &&
                               std::string_view(SDL_GetCurrentVideoDriver()) == "wayland";
    SdlOverlay overlay_;
    detail::WindowSurface* surface_ = detail::window_surface_of(overlay_);
};

} // namespace

std::size_t sdl_event_bytes() noexcept {
    return sizeof(SDL_Event);
}

bool sdl_fits(Way way, FindFunction find) noexcept {
    // An SDL that is built into the game, or renamed, is another than the overlay's.
    return find("SDL_GetTicks") == reinterpret_cast<void*>(&SDL_GetTicks) &&
           is_new_enough(way != Way::sdl_opengl);
}

std::uintptr_t sdl_window_of(const Present& frame) noexcept {
    SDL_Window* const window = frame.way == Way::sdl_renderer
                                   ? window_of_renderer(std::bit_cast<void*>(frame.target))
                                   : std::bit_cast<SDL_Window*>(frame.target);
    const bool can_draw =
        window != nullptr && (is_new_enough(true) || SDL_GetRenderer(window) == nullptr) &&
        (frame.way != Way::sdl_surface || (frame.source != 0 && !may_free_surface(window)));
    return can_draw ? std::bit_cast<std::uintptr_t>(window) : 0;
}

std::unique_ptr<AttachedWindow> attach_to_sdl(std::uintptr_t window, Profiler& profiler,
                                              OverlayMode mode) {
    return std::make_unique<AttachedSdlWindow>(std::bit_cast<SDL_Window*>(window), profiler, mode);
}

} // namespace perfring::attach
