// The entry point of the overlay's library, which the shim loads at a game's first frame.
#include "attachment.hpp"
#include "base/text.hpp"
#include "model/limits.hpp"
#include "os/system.hpp"
#include "os/worker.hpp"
#include "trace/trace_file.hpp"
#include "trace/trace_folder.hpp"

#include <cerrno>
#include <filesystem>
#include <fstream>
#include <utility>

namespace perfring::attach {
namespace {

constexpr unsigned MOST_RUNS = 1000;
/// The oldest SDL 2.0 that has what each painter calls.
constexpr unsigned OPENGL_PATCH = 4;
constexpr unsigned RENDERER_PATCH = 18;

/// Never destroyed: the game's other threads go on calling SDL while it exits.
constinit Attachment* attachment = nullptr;
constinit bool can_draw_with_renderers = false;

bool has_own_profiler() {
    for (const auto& thread : std::filesystem::directory_iterator("/proc/self/task")) {
        std::string name;
        if (std::getline(std::ifstream(thread.path() / "comm"), name) &&
            name == detail::os::Worker::THREAD_NAME) {
            return true;
        }
    }
    return false;
}

std::string claim_trace() {
    const std::string first = detail::os::environment(TRACE_VARIABLE);
    for (unsigned number = 1; number <= MOST_RUNS && !first.empty(); ++number) {
        if (make_in_folder(run_file(number).data())) {
            return detail::is_trace_folder(first) ? first
                                                  : detail::numbered_trace_path(first, number);
        }
        if (errno != EEXIST) {
            // A script left the game running, and perfring-attach has ended and removed its folder.
            return first.starts_with(detail::os::environment(FOLDER_VARIABLE)) ? "" : first;
        }
    }
    return {};
}

/// The game's call is made even if the overlay has no memory left, and never twice.
template <class Hook>
void guarded(Call call, Hook hook) {
    struct Once {
        Call call;
        bool is_made = false;
    } once{call};
    const auto make = [](void* user) {
        Once& own = *static_cast<Once*>(user);
        if (!std::exchange(own.is_made, true)) {
            own.call();
        }
    };
    try {
        hook(Call{make, &once});
    } catch (const std::bad_alloc&) {
        make(&once);
    }
}

SDL_Window* window_of(void* renderer) noexcept {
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

void present(void* window, void* renderer, Call call) {
    SDL_Window* const shown =
        renderer != nullptr ? window_of(renderer) : static_cast<SDL_Window*>(window);
    const bool can_draw =
        can_draw_with_renderers || (shown != nullptr && SDL_GetRenderer(shown) == nullptr);
    const auto presenter =
        renderer != nullptr ? detail::Presenter::renderer : detail::Presenter::opengl;
    guarded(call,
            [&](Call once) { attachment->present(can_draw ? shown : nullptr, presenter, once); });
}

constexpr Hooks HOOKS = {
    present,
    [](std::uint32_t ms, Call call) { attachment->delay(ms, call); },
    [](int timeout_ms, Call call) { attachment->wait_for_event(timeout_ms, call); },
    [](const SDL_Event* event) {
        bool is_taken = false;
        return detail::os::try_allocating([&] { is_taken = attachment->take_event(*event); }) &&
               is_taken;
    },
    [] { attachment->note_poll(); },
    [] { attachment->before_quit(); }};

const Hooks* start(void* get_ticks, bool uses_renderer) {
    SDL_version version{};
    SDL_GetVersion(&version);
    if (get_ticks != reinterpret_cast<void*>(&SDL_GetTicks)) {
        refuse("its SDL2 is built into it or renamed, and the overlay needs libSDL2-2.0.so.0");
    } else if (version.minor == 0 &&
               version.patch < (uses_renderer ? RENDERER_PATCH : OPENGL_PATCH)) {
        refuse(detail::Line("the game has SDL 2.0.", version.patch, ", and this needs 2.0.",
                            uses_renderer ? RENDERER_PATCH : OPENGL_PATCH)
                   .c_str());
    } else if (has_own_profiler()) {
        refuse("the game has perfring built in");
    } else {
        attachment = new Attachment(
            {.budget_ms =
                 detail::parse_budget_ms(detail::os::environment(BUDGET_VARIABLE)).value_or(0),
             .trace_path = claim_trace()});
        can_draw_with_renderers = version.minor != 0 || version.patch >= RENDERER_PATCH;
        return &HOOKS;
    }
    return nullptr;
}

} // namespace
} // namespace perfring::attach

extern "C" [[gnu::visibility("default")]] const perfring::attach::Hooks*
perfring_attach_start(void* get_ticks, bool uses_renderer) noexcept {
    try {
        return perfring::attach::start(get_ticks, uses_renderer);
    } catch (const std::exception& failure) {
        perfring::attach::refuse(failure.what());
        return nullptr;
    }
}
