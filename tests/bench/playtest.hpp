// The games and faults that both benchmarks of accuracy are scored on.
#pragma once

#include "random_game.hpp"

#include <perfring/capture.hpp>

#include <functional>

namespace bench {

struct Planted {
    Kind kind = Kind::slow;
    std::string path{};                     ///< that a verdict should name
    Time frame_time{};                      ///< by a clock of the benchmark's own
    Time fault_end{};                       ///< from the frame's start
    const perfring::Hitch* hitch = nullptr; ///< that its frame is part of
};

/// By Kind.
inline constexpr std::array<const char*, 12> KIND_NAMES = {
    "slow function", "burst of calls",       "allocation storm",
    "page faults",   "cold file read",       "sleep",
    "held lock",     "slow worker",          "rival thread",
    "overdraw",      "oversleeping limiter", "untracked work"};

/// Plants 50 faults of each kind. Takes main's arguments, of which the first is a seed. False if
/// there is no OpenGL.
[[nodiscard]] bool playtest(int count, char** arguments,
                            const std::function<void(const Planted&)>& score);

} // namespace bench
