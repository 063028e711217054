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

/// Never destroyed: the game's other threads go on calling it while it exits.
constinit Attachment* attachment = nullptr;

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

/// For a process that cannot tell which traces belong to this run, and so must overwrite none.
std::string unused_trace_path(const std::string& first) {
    if (detail::is_trace_folder(first)) {
        return first;
    }
    for (unsigned number = 1; number <= MOST_RUNS; ++number) {
        std::string path = detail::numbered_trace_path(first, number);
        if (std::error_code unknown; !std::filesystem::is_regular_file(path, unknown)) {
            return path;
        }
    }
    return {};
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
            return first.starts_with(detail::os::environment(FOLDER_VARIABLE))
                       ? ""
                       : unused_trace_path(first);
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

const Hooks HOOKS = {
    [](Present& frame, Call call) {
        guarded(call, [&](Call once) { attachment->present(frame, once); });
    },
    [](std::uint32_t ms, Call call) { attachment->delay(ms, call); },
    [](int timeout_ms, Call call) { attachment->wait_for_event(timeout_ms, call); },
    [](const SDL_Event* event) {
        bool is_taken = false;
        return detail::os::try_allocating([&] { is_taken = attachment->take_event(*event); }) &&
               is_taken;
    },
    [] { attachment->note_poll(); },
    [] { attachment->before_quit(); },
    [](VulkanCall kind, Call call) { attachment->vulkan(kind, call); },
    sdl_event_bytes()};

const Hooks* start(Way way, FindFunction find) {
    if (has_own_profiler()) {
        refuse("the game has perfring built in");
        return nullptr;
    }
    if (is_sdl(way) && !sdl_fits(way, find)) {
        return nullptr;
    }
    attachment = new Attachment(
        {.budget_ms = detail::parse_budget_ms(detail::os::environment(BUDGET_VARIABLE)).value_or(0),
         .trace_path = claim_trace()},
        find);
    return &HOOKS;
}

} // namespace
} // namespace perfring::attach

extern "C" [[gnu::visibility("default")]] const perfring::attach::Hooks*
perfring_attach_start(perfring::attach::Way way, perfring::attach::FindFunction find) noexcept {
    try {
        return perfring::attach::start(way, find);
    } catch (const std::exception& failure) {
        perfring::attach::refuse(failure.what());
        return nullptr;
    }
}
