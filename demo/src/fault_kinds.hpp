#pragma once

#include <array>
#include <cstdint>
#include <string_view>

namespace demo {

enum class Fault : std::uint8_t {
    slow,
    calls,
    alloc,
    faults,
    io,
    lock,
    worker,
    rival,
    overdraw,
    untracked,
    leak,
    shader,
    trend,
    beat,
    judder,
};

struct FaultKind {
    std::string_view name;
    char key;
    std::string_view what;
};

/// By Fault.
inline constexpr std::array<FaultKind, 15> FAULT_KINDS = {{
    {"slow", '1', "a slow function"},
    {"calls", '2', "a burst of calls"},
    {"alloc", '3', "an allocation storm"},
    {"faults", '4', "page faults"},
    {"io", '5', "a cold file read"},
    {"lock", '6', "a held lock"},
    {"worker", '7', "a slow worker"},
    {"rival", '8', "a rival thread on the core"},
    {"overdraw", '9', "heavy overdraw"},
    {"untracked", '0', "work outside every span"},
    {"leak", '-', "a leak, from then on"},
    {"shader", '=', "a shader that is compiled at its first use"},
    {"trend", 't', "a list that is never cleared, from then on"},
    {"beat", 'b', "a 60 fps cap on a 144 Hz display, until pressed again"},
    {"judder", 'j', "a time step that runs 0 or 2 ticks, until pressed again"},
}};

/// These go on from frame to frame. The others make one hitch.
constexpr bool is_lasting(Fault fault) noexcept {
    return fault == Fault::leak || fault >= Fault::trend;
}

/// These change when frames are shown, or how many steps they take.
constexpr bool is_of_pacing(Fault fault) noexcept {
    return fault == Fault::beat || fault == Fault::judder;
}

} // namespace demo
