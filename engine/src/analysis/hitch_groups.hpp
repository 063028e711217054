// The one place that says which hitches belong together.
#pragma once

#include <perfring/summary.hpp>

#include "analysis/stutter.hpp"
#include "model/finding.hpp"
#include "model/origin.hpp"

#include <array>
#include <cstdint>
#include <optional>
#include <vector>

namespace perfring::detail {

/// Hitches belong together if they have the same key. It has no line or address in it, so it holds
/// from one build to the next.
struct GroupKey {
    std::uint32_t path = 0;
    std::string_view function{};
    std::string_view mechanism{};
    bool is_own_rival = false; ///< a thread of perfring's took the core, wherever the frame was

    bool operator==(const GroupKey&) const = default;
};

[[nodiscard]] GroupKey group_key(const Hitch& hitch) noexcept;
[[nodiscard]] GroupKey key_of(const HitchGroup& group) noexcept;
[[nodiscard]] bool is_own_rival(const HitchGroup& group) noexcept;
/// How many of the run's hitches and slowdowns are in groups that perfring itself caused.
[[nodiscard]] std::uint64_t count_perfrings_own(const RunSummary& summary) noexcept;
/// Whether `hitch` was counted in `group`, which is one of the summary's.
[[nodiscard]] bool is_in_group(const Hitch& hitch, const HitchGroup& group,
                               const RunSummary& summary) noexcept;
/// The game's own first, and then by time lost.
void rank_groups(std::span<HitchGroup> groups) noexcept;
/// Writes the counts, the groups and the stutter. The summary must have its paths, and for the
/// stutter its sections.
void group_hitches_of_file(std::span<const Hitch> hitches, RunSummary& summary);

/// Counts the hitches of a run, live or from a file, and adds them up by group. It allocates only
/// when it is constructed.
class HitchGroups {
public:
    /// Returns a copy of a function's name that outlasts the summary, or nothing if it has no room.
    using KeepName = std::string_view (*)(std::string_view name);

    /// Past `max_functions` groups with a function or a mechanism, a hitch goes into the group of
    /// its path.
    HitchGroups(std::size_t max_paths, std::size_t max_functions, KeepName keep_name)
        : by_path_(max_paths), by_function_(max_functions), keep_name_(keep_name) {}

    /// In order of time. `is_first_run` says that the suspect had never run before.
    void add(const Hitch& hitch, bool is_first_run) noexcept;
    /// For a hitch of which nothing is known any more.
    void count_dropped() noexcept { ++counts_[static_cast<std::size_t>(HitchKind::hitch)]; }
    void write_counts(RunSummary& summary) const noexcept;
    /// Writes the stutter too. The summary must have its paths and sections already.
    void write_groups(RunSummary& summary) const;

    /// The sums of one group.
    class Tally {
    public:
        void add(const Hitch& hitch, bool is_first_run) noexcept;
        [[nodiscard]] bool empty() const noexcept { return count_ == 0; }
        /// `frames_run` is the number of frames that the path has run in.
        [[nodiscard]] HitchGroup group(std::uint64_t frames_run) const noexcept;

        GroupKey key{};

    private:
        [[nodiscard]] std::optional<std::uint64_t> period_ns() const noexcept;

        std::uint64_t count_ = 0;
        std::uint64_t frames_ = 0;
        std::uint64_t lost_ns_ = 0;
        std::uint64_t worst_ns_ = 0;
        std::uint64_t worst_frame_ = 0;
        std::array<std::uint64_t, 12> starts_ns_{}; // of the latest few, oldest first
        std::array<std::uint32_t, CAUSE_NAMES.size()> causes_{};
        std::array<std::uint32_t, ORIGIN_NAMES.size()> origins_{};
        bool is_first_run_ = false;
    };

private:
    [[nodiscard]] Tally& tally_for(const Hitch& hitch) noexcept;

    std::vector<Tally> by_path_;
    std::vector<Tally> by_function_;
    KeepName keep_name_;
    StutterTally stutter_;
    std::array<std::uint64_t, 4> counts_{}; // by HitchKind
};

} // namespace perfring::detail
