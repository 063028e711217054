#pragma once

#include <perfring/config.hpp>

#include <cstdint>
#include <string>
#include <vector>

namespace perfring {

/// Only a streamed trace tells how its run ended. Later releases may add more ways.
enum class RunEnding : std::uint8_t {
    unknown,
    clean,     ///< the Profiler was destroyed, or the game called exit
    cut_short, ///< the game crashed, was killed or is still running
    hung,      ///< it ended in a frame that had hung: see Capture::hang()
};

/// What was run, where and when. An unknown field is empty or 0. It names no user, host or folder.
struct RunDetails {
    std::string program{};
    std::string build{};    ///< Config::build
    std::string workload{}; ///< Config::workload
    std::string cpu{};
    std::uint32_t cores = 0;
    std::string os{};
    /// From Profiler::set_display(), as it was last called.
    std::string gpu{};
    std::uint32_t width = 0;
    std::uint32_t height = 0;
    std::uint64_t started_unix_s = 0;
    std::uint64_t budget_ns = 0; ///< Config::budget_ms; 0 if the budget was inferred
    double hitch_factor = 0;
    /// Which frames had their spans recorded. In memory, all have them until the room is needed.
    TraceDetail trace_detail = TraceDetail::full;
    /// How perfring itself was compiled. If the game is in the same CMake build, it matches.
    std::string compiler{};
    std::string build_type{};
    std::string flags{};
    /// False for a log that cannot tell work from waiting. Busy time then equals frame time.
    bool measures_busy = true;
    RunEnding ended = RunEnding::unknown;
    /// True for a log that has a row every so often, and not for every frame. Its "frames" are
    /// those samples, and it has no hitches or stutter.
    bool sampled = false;
    /// The executable's, in hexadecimal. It tells builds apart when `build` is not set.
    std::string build_id{};
    std::vector<std::string> notes{}; ///< what a tester typed after saving the report
};

} // namespace perfring
