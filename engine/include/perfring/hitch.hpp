#pragma once

#include <perfring/frame.hpp>
#include <perfring/heap.hpp>
#include <perfring/stack.hpp>

#include <cstdint>
#include <optional>
#include <span>
#include <string_view>

namespace perfring {

enum class HitchKind : std::uint8_t {
    hitch,    ///< one slow frame, or a few in a row
    slowdown, ///< thirty slow frames in a row
    pause,    ///< the whole process was suspended for over ten seconds
    startup,  ///< a hitch in the run's first 20 frames; it is not counted among the hitches
};

/// What the operating system counted for the frame thread in one frame, outside its waits. A field
/// that this system does not report is empty.
struct ThreadActivity {
    std::optional<std::uint64_t> cpu_ns{};
    std::optional<std::uint64_t> queue_ns{}; ///< ready to run, with no core to run on
    std::optional<std::uint64_t> minor_faults{};
    std::optional<std::uint64_t> major_faults{};
    std::optional<std::uint64_t> io_blocks{}; ///< 512-byte blocks read or written
    std::optional<std::uint64_t> voluntary_switches{};
    std::optional<std::uint64_t> forced_switches{};
    /// Like `queue_ns`, but inside its waits. It is also empty if it is 0.
    std::optional<std::uint64_t> queue_in_waits_ns{};
};

/// One call path in one frame, compared with its medians over the previous 120 frames.
struct PathChange {
    std::uint32_t path = 0;
    std::uint64_t self_ns = 0;
    std::uint64_t typical_self_ns = 0;
    std::uint64_t calls = 0;
    std::uint64_t typical_calls = 0;
    std::uint64_t allocs = 0;
    std::uint64_t typical_allocs = 0;
};

struct CounterChange {
    std::string_view name{};
    double value = 0;
    double typical = 0;
};

/// The other party in a hitch: who held the lock, did the awaited work or had the core. What is not
/// known is empty.
struct Culprit {
    std::string_view thread{};  ///< one of the game's threads
    std::string_view process{}; ///< another program's short name
    std::string_view function{};
    std::string_view file{};
    std::uint32_t line = 0;
};

/// One value that the game gave to Profiler::set_state().
struct StateValue {
    std::string_view name{};
    std::string_view value{};
};

/// A view of one hitch. Its worst frame gives its number and rank.
struct Hitch {
    HitchKind kind = HitchKind::hitch;
    std::uint64_t frame = 0;    ///< the worst
    std::uint64_t start_ns = 0; ///< of the worst frame, from the run's start
    std::uint64_t frame_ns = 0;
    std::uint64_t typical_ns = 0;
    std::uint64_t first_frame = 0;
    std::uint64_t frame_count = 0;
    std::uint64_t lost_ns = 0; ///< the time by which its frames exceeded typical, summed

    std::uint32_t suspect_path = 0; ///< the call path that is blamed, or 0
    std::string_view suspect{};     ///< as Capture::path_text(); a very long one loses its start
    /// "cpu", "allocation", "page_faults", "io", "blocked", "preempted", "gpu", "present" or
    /// "unknown". Later releases may add more.
    std::string_view cause{};
    std::string_view text{}; ///< the verdict, as one printable line

    std::span<const PathChange> changes{};     ///< the suspect, then the runners-up
    std::span<const CounterChange> counters{}; ///< the counters that changed
    std::span<const Mark> marks{};
    ThreadActivity activity{};
    ThreadActivity typical_activity{};
    /// Its first and worst frames and up to two on either side, in order.
    std::span<const FrameRecord> frames{};

    /// With perfring::stacks: the game's function that the verdict names, if the samples show one.
    std::string_view function{};
    /// The frame thread's call stacks, sampled in the explained frame.
    std::span<const StackNode> stack{};

    /// The frame that the verdict is about. It is the worst, unless that was only a fixed time step
    /// catching up; then it is an earlier one.
    std::uint64_t explained_frame = 0;
    std::string_view headline{}; ///< what happened, as one printable line for a tester
    std::string_view advice{};   ///< what to try, as one printable line, or empty
    std::string_view file{};     ///< of `function`, without its folder
    std::uint32_t line = 0;
    /// How much longer than typical `function` took, as far as samples can tell.
    std::uint64_t function_ns = 0;
    /// Such as "lock" or "file_read", or empty. docs/stutters.md lists them. More may be added.
    std::string_view mechanism{};
    /// Whose problem it is: "game", "driver", "system" or "perfring". Empty if that is not known.
    std::string_view origin{};
    std::string_view confidence{}; ///< "high", "medium" or "low"; empty if it is not known
    std::optional<Culprit> culprit{};
    std::string_view detail{}; ///< the PERFRING_TEXT of the suspect's longest call
    std::span<const StateValue> state{};
    std::uint32_t section = 0; ///< an index into RunSummary::sections
    /// If the cause is "allocation": the site that made most of the suspect's, by their samples.
    std::optional<AllocationSite> site{};
};

} // namespace perfring
