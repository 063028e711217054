#pragma once

#include <perfring/summary.hpp>

#include "hitch/group_tally.hpp"
#include "hitch/hitch_log.hpp"
#include "hitch/typicals.hpp"
#include "hitch/verdict.hpp"

#include <array>
#include <cstdint>
#include <vector>

namespace perfring::detail {

/// Follows settled frames: joins slow ones into hitches, has each explained, and keeps it.
class HitchTracker {
public:
    /// The two frames before one, oldest first. Either may be null.
    using Earlier = std::array<const FrameRecord*, 2>;

    HitchTracker(std::size_t max_paths, std::size_t detail_words, const NameTable& names);

    /// Takes each frame once, in order, after FrameJudge has.
    void settle(const FrameRecord& frame, const ThreadActivity& activity,
                const Earlier& earlier) noexcept;
    /// Ends the hitch in progress, if there is one.
    void end_run() noexcept;
    /// From now on a hitch that has ended is not counted or announced until it is released.
    void hold_for_stacks() noexcept { holds_ = true; }
    /// Of all up to that serial.
    void release(std::uint64_t serial) noexcept;
    /// Each hitch that has ended, once. Null when there are no more for now.
    [[nodiscard]] const KeptHitch* next_to_announce() noexcept;
    /// It does nothing for a hitch that has been let go.
    void add_stack(const StackAnswer& answer) noexcept;
    /// See Evidence::sleep_name. It must be a literal.
    void set_sleep_name(std::string_view name) noexcept { sleep_name_ = name; }

    [[nodiscard]] HitchLog& log() noexcept { return log_; }
    [[nodiscard]] const HitchLog& log() const noexcept { return log_; }
    void write_counts(RunSummary& summary) const noexcept;
    /// The summary must have its paths already.
    void write_groups(RunSummary& summary) const;

private:
    /// The hitch in progress.
    struct Run {
        KeptHitch* kept = nullptr;
        Hitch hitch{};
        bool caught_up = false;
    };

    struct FunctionGroup {
        std::string_view function{};
        GroupTally tally{};
    };

    [[nodiscard]] GroupTally& group_of(const Hitch& hitch) noexcept;
    void begin_run(const FrameRecord& frame, const Earlier& earlier) noexcept;
    void explain_run(const FrameRecord& frame, const ThreadActivity& activity,
                     const Earlier& earlier) noexcept;
    void extend_run(const FrameRecord& frame) noexcept;
    void keep_as_neighbour(const FrameRecord& frame) noexcept;
    [[nodiscard]] std::span<PathChange> compare_paths(const FrameRecord& frame) noexcept;

    const NameTable& names_;
    Typicals typicals_;
    HitchLog log_;
    std::vector<GroupTally> groups_;
    std::array<FunctionGroup, 128> function_groups_{};
    std::array<std::uint64_t, 3> counts_{}; // by HitchKind
    std::uint32_t section_ = 0;
    bool holds_ = false;
    std::uint64_t released_ = 0;
    std::uint64_t announced_ = 0;
    std::uint64_t last_run_end_ = 0;
    std::string_view sleep_name_;

    Run run_{};
    std::array<PathChange, MAX_CANDIDATES> candidates_{};
    std::array<PathChange, MAX_CHANGES> changes_{};
    std::array<CounterChange, MAX_COUNTER_CHANGES> counters_{};
    std::array<char, 1280> reason_{};
};

} // namespace perfring::detail
