#pragma once

#include <perfring/diagnostic.hpp>
#include <perfring/heap.hpp>

#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

namespace perfring {

/// Figures for a series of times. A figure is empty while there are too few samples to trust it.
struct TimeStats {
    std::uint64_t count = 0;
    std::uint64_t total_ns = 0;
    std::optional<std::uint64_t> p50_ns{}; ///< from 20 samples
    std::optional<std::uint64_t> p95_ns{}; ///< from 20 samples
    std::optional<std::uint64_t> p99_ns{}; ///< from 100 samples
    std::optional<std::uint64_t> max_ns{};
    bool exact = true; ///< false if the percentiles come from a histogram, within 0.8%
    /// The mean of the slowest 1%, from 100 samples. A histogram does not give it.
    std::optional<double> slowest_mean_ns{};
};

/// The time that hitches lost, against the time played. Neither includes pauses, start-up or
/// sections that are expected to be slow, and `lost_ns` leaves out what perfring itself caused.
struct Stutter {
    std::uint64_t lost_ns = 0;
    std::uint64_t play_ns = 0;

    /// Under 5 is smooth, and 10 or more is bad. Empty if there was no play to judge.
    [[nodiscard]] std::optional<double> ms_per_s() const noexcept {
        if (play_ns == 0) {
            return std::nullopt;
        }
        return static_cast<double>(lost_ns) * 1000 / static_cast<double>(play_ns);
    }
};

/// All the sections of the run that had one name. Section 0 is unnamed, and precedes the others.
struct SectionSummary {
    std::string_view name{};
    bool expect_slow = false;
    TimeStats frame{};
    std::uint64_t over_budget = 0;
    Stutter stutter{};
};

/// One call path over the whole run.
struct PathSummary {
    std::uint64_t frames = 0; ///< how many frames it ran in
    std::uint64_t calls = 0;
    std::uint64_t total_ns = 0;
    std::uint64_t self_ns = 0;
    std::uint64_t max_ns = 0; ///< its largest total in one frame
    std::uint64_t allocs = 0;
    /// Its largest self time in one frame. Some older traces do not have it.
    std::optional<std::uint64_t> max_self_ns{};
};

/// The run's hitches and slowdowns that had the same suspect, function and mechanism, even those no
/// longer in memory.
struct HitchGroup {
    std::uint32_t path = 0; ///< 0 for those that had no suspect
    std::uint64_t count = 0;
    std::uint64_t lost_ns = 0;
    std::uint64_t worst_ns = 0;
    std::uint64_t worst_frame = 0;
    std::string_view cause{};                 ///< the most common one
    std::optional<std::uint64_t> period_ns{}; ///< if they come at a steady interval
    /// The hitch came the first time that the path ran, and the path has run since without one.
    bool first_run_only = false;
    /// Empty if they have none, or if their mechanism strikes wherever the game happens to be.
    std::string_view function{};
    std::string_view mechanism{};
    std::string_view origin{}; ///< the most common one
};

/// A heap tag whose live bytes are rising steadily.
struct HeapGrowth {
    TagClass tag_class = TagClass::other;
    std::string_view name{};
    double bytes_per_second = 0;
    std::uint64_t over_ns = 0; ///< how long a period this was measured over
    std::optional<AllocationSite>
        site{}; ///< that most of the growth is from; needs perfring::stacks
};

/// A span or a function whose time a frame has risen steadily for at least 30 s.
struct Trend {
    std::uint32_t path = 0;      ///< 0 if only the function is known
    std::string_view function{}; ///< needs perfring::stacks
    std::string_view file{};     ///< of `function`, without its folder
    std::uint32_t line = 0;
    std::uint64_t from_ns = 0; ///< its time a frame when the rise began
    std::uint64_t to_ns = 0;
    std::uint64_t over_ns = 0;        ///< how long the rise took
    std::optional<HeapGrowth> heap{}; ///< a tag that grew at the same time
};

/// Frames that alternate between two lengths, because a frame cap does not divide the display's
/// refresh rate.
struct Beat {
    double cap_fps = 0;
    double refresh_hz = 0;
    bool is_certain = false; ///< false if it is not known how much of a frame was waiting
};

/// Motion that is uneven although frames are even. It needs Profiler::set_game_time().
struct Judder {
    std::uint64_t frames = 0;    ///< whose step in game time was off by over half a frame
    std::uint64_t of_frames = 0; ///< that were judged
};

/// How long the frame thread runs in one of the game's functions, by its stack samples. The time
/// includes the libraries that it calls, but not the game's other functions.
struct FunctionTime {
    std::string_view function{};
    std::uint64_t ns_per_frame = 0;
};

/// The figures of a named LatencyStats when the capture was taken.
struct LatencySummary {
    std::string_view name{};
    TimeStats time{};
    std::uint64_t min_ns = 0;
};

/// The whole run, including frames no longer in memory. Pauses are left out of the figures.
struct RunSummary {
    std::uint64_t frames = 0; ///< all that were recorded
    TimeStats frame{};
    TimeStats busy{};
    TimeStats gpu{};
    std::uint64_t over_budget = 0;
    std::uint64_t hitches = 0;
    std::uint64_t slowdowns = 0;
    std::uint64_t pauses = 0;
    std::vector<HitchGroup> hitch_groups{}; ///< the game's own first, and then by time lost
    std::vector<HeapGrowth> heap_growth{};  ///< fastest first
    std::vector<SectionSummary> sections{};
    std::vector<PathSummary> paths{}; ///< by path id
    Losses losses{};
    std::uint64_t startup_hitches = 0; ///< see HitchKind::startup
    /// The sum of the frame times, or for a sampled log the time that it covers.
    std::uint64_t duration_ns = 0;
    Stutter stutter{};
    std::vector<Trend> trends{}; ///< the largest rise first
    std::optional<Beat> beat{};
    std::optional<Judder> judder{};
    std::vector<FunctionTime> functions{}; ///< the 64 that take longest, longest first
    /// Resident memory that is rising steadily, by far more than the counted heap. It has no name.
    std::optional<HeapGrowth> resident_growth{};
};

} // namespace perfring
