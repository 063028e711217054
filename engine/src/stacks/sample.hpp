#pragma once

#include "stacks/core_meter.hpp"
#include "stacks/merge.hpp"

namespace perfring::detail::stacks {

/// A Snapshot once it has been unwound and given its names. The fields mean the same.
struct Sample {
    SystemThreadId thread{};
    std::vector<Locations> calls{}; ///< outermost first
    Location system_call{};         ///< it has no function if the thread was running
    std::uint64_t frame_start_ns = 0;
    std::uint64_t at_ns = 0;
    std::uint64_t weight_ns = 0;
    bool is_frame_thread = true;
    bool in_wait = false;
    bool is_usual_wait = false;
    AwaitedThread awaited{};
    ShortName peer{};

    [[nodiscard]] bool was_blocked() const noexcept { return !system_call.node.function.empty(); }
    /// With each inlined function, and the system call, as a location of its own.
    [[nodiscard]] WeightedSample flattened(bool counts_for_blame) const;
};

/// All that was sampled in the frame that a hitch is explained from, on any thread.
struct HitchSamples {
    std::uint64_t frame_start_ns = 0;
    std::vector<Sample> samples{};
    std::vector<CoreUse> core_uses{};
    TypicalProfile typical{};
    std::uint64_t period_ns = 0;
    std::uint64_t throttled_ns = 0; ///< by a CPU limit, in the frame or just before or after it
    std::optional<std::uint64_t> cpu_time_error_ns{}; ///< see FlightRecorder
};

} // namespace perfring::detail::stacks
