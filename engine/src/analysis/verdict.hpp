// Who made a frame slow, and why. These are pure functions of the evidence.
#pragma once

#include <perfring/hitch.hpp>

#include "base/arithmetic.hpp"
#include "model/finding.hpp"

#include <cstdint>
#include <optional>
#include <span>

namespace perfring::detail {

inline constexpr std::size_t MAX_CANDIDATES = 256;

/// A stretch of time, measured from its frame's start.
struct Stretch {
    std::uint64_t start_ns = 0;
    std::uint64_t end_ns = 0;
};

/// All that was measured of one slow frame, beside what is typical.
struct Evidence {
    FrameRecord frame{};
    std::span<const PathInfo> paths{};
    /// The paths that could matter, by ascending id. At most MAX_CANDIDATES.
    std::span<const PathChange> changes{};
    std::uint64_t typical_busy_ns = 0;
    /// The longest GPU time of this frame and the two before, since a driver queues frames.
    std::optional<std::uint64_t> gpu_ns{};
    std::optional<std::uint64_t> typical_gpu_ns{};
    ThreadActivity activity{};
    ThreadActivity typical_activity{};
    /// Waits with this name may be any sleep of the game's, not only its frame limiter.
    std::string_view sleep_name{};
};

constexpr std::uint64_t growth_of(const PathChange& change) noexcept {
    return excess(change.self_ns, change.typical_self_ns);
}

/// By how much one of the system's counts exceeded its typical value. None if it is not reported.
[[nodiscard]] std::optional<std::uint64_t>
rise(const Evidence& evidence, std::optional<std::uint64_t> ThreadActivity::* field) noexcept;
/// Whether it was the number of calls that grew, more than their length.
[[nodiscard]] bool has_more_calls(const PathChange& change) noexcept;
/// Whether the thread was on the CPU, for whatever reason.
constexpr bool is_running_cause(Cause cause) noexcept {
    return cause == Cause::cpu || cause == Cause::allocation || cause == Cause::page_faults;
}
/// Which of those causes it was, given that the suspect's growth was on the CPU.
[[nodiscard]] Cause cause_while_running(const Evidence& evidence,
                                        const PathChange& suspect) noexcept;
/// Chooses the suspect and the cause.
[[nodiscard]] Finding explain(const Evidence& evidence) noexcept;

} // namespace perfring::detail
