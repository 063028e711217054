// What the three parts of perfring-attach agree on. The program preloads the shim into each of the
// game's processes, and the shim loads the overlay into any process that presents a frame.
#pragma once

#include "os/quiet_write.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <array>
#include <cstdint>
#include <cstdio>
#include <cstdlib>

union SDL_Event;

namespace perfring::attach {

/// In the environment: the program's scratch folder, the trace to write, the frame budget, and
/// whether the heap is counted.
inline constexpr const char* FOLDER_VARIABLE = "PERFRING_ATTACH_FOLDER";
inline constexpr const char* TRACE_VARIABLE = "PERFRING_ATTACH_TRACE";
inline constexpr const char* BUDGET_VARIABLE = "PERFRING_ATTACH_BUDGET_MS";
inline constexpr const char* HEAP_VARIABLE = "PERFRING_ATTACH_HEAP";

/// How far a process got. Each is an empty file in the folder.
enum class Note : std::uint8_t { preloaded, refused };
inline constexpr std::array<const char*, 2> NOTE_FILES = {"preloaded", "refused"};

/// False if that file was there already, or cannot be made.
inline bool make_in_folder(const char* name) noexcept {
    std::array<char, 4096> path{};
    const char* const folder = std::getenv(FOLDER_VARIABLE);
    if (folder == nullptr || std::snprintf(path.data(), path.size(), "%s/%s", folder, name) < 0) {
        return false;
    }
    const int file = open(path.data(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0600);
    return file >= 0 && close(file) == 0;
}

inline bool leave_note(Note note) noexcept {
    return make_in_folder(NOTE_FILES[static_cast<std::size_t>(note)]);
}

/// Each process that presents takes the next run number, from 1, by making this file in the folder.
inline std::array<char, 16> run_file(unsigned number) noexcept {
    std::array<char, 16> name{};
    std::snprintf(name.data(), name.size(), "run-%u", number);
    return name;
}

inline void say_why_not(const char* why, const char* more = "") noexcept {
    std::array<char, 2048> line{};
    if (std::snprintf(line.data(), line.size(), "perfring-attach: not attached: %s%s\n", why,
                      more) > 0) {
        detail::os::print_quietly(line.data());
    }
}

/// From inside the game. Only the first of its processes to refuse says why.
inline void refuse(const char* why, const char* more = "") noexcept {
    if (leave_note(Note::refused)) {
        say_why_not(why, more);
    }
}

/// The game's real call, which a hook must make exactly once.
struct Call {
    void (*make)(void* user);
    void* user;

    void operator()() const { make(user); }
};

/// How a game presents.
enum class Way : std::uint8_t { sdl_opengl, sdl_renderer, sdl_surface, glx, egl, vulkan };

constexpr bool is_sdl(Way way) noexcept {
    return way <= Way::sdl_surface;
}

struct Present {
    using Rectangle = std::array<int, 4>; ///< an SDL_Rect

    Way way;
    /// The SDL_Window or SDL_Renderer, the GLX drawable, or the surface of EGL or Vulkan.
    std::uintptr_t target = 0;
    std::uintptr_t source = 0;  ///< the window's SDL_Surface, or the display of GLX or EGL
    std::uint32_t x_window = 0; ///< below SDL, if it is known
    /// The overlay sets it before the call, to the part of an SDL_Surface that it has changed.
    Rectangle also_changed{};
};

enum class VulkanCall : std::uint8_t { acquire, fence, drain, pipeline };

/// What the shim calls in the overlay, around the game's calls.
struct Hooks {
    void (*present)(Present& frame, Call call);
    void (*delay)(std::uint32_t ms, Call call);
    /// A negative timeout means no limit.
    void (*wait_for_event)(int timeout_ms, Call call);
    /// True if the game is not to see it.
    bool (*take_event)(const SDL_Event* event);
    void (*note_poll)();
    void (*before_quit)();
    void (*vulkan)(VulkanCall kind, Call call);
    /// Of an SDL_Event. It is 0 if this overlay has no SDL, and sees frames only below it.
    std::size_t event_bytes;
};

/// Gives the game's function of a name, and never the shim's. Null if it has none.
using FindFunction = void* (*)(const char* name);
/// The overlay's one export. It returns null if it cannot serve a game that presents in that way.
using Start = const Hooks* (*)(Way way, FindFunction find);
inline constexpr const char* START_SYMBOL = "perfring_attach_start";

} // namespace perfring::attach
