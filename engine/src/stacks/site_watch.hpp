#pragma once

#include "analysis/stack_question.hpp"
#include "heap/growth.hpp"
#include "heap/site_list.hpp"
#include "heap/site_table.hpp"
#include "stacks/unwinder.hpp"

#include <functional>
#include <map>
#include <memory>

namespace perfring::detail::stacks {

/// Names the SiteTable's stacks, adds up those of each site, and follows how each site changes. It
/// is slow, and for one thread at a time.
class SiteWatch {
public:
    static constexpr std::size_t MOST_LISTED = 256;

    SiteWatch(SiteTable& table, Unwinder& unwinder) noexcept : table_(table), unwinder_(unwinder) {}

    /// Call it about every GrowthWatch::SAMPLE_NS, with the number of frames that have ended. None
    /// if `must_stop` cut the naming short; the next call goes on from there.
    [[nodiscard]] std::optional<SiteList> read(std::uint64_t now_ns, std::uint64_t frame,
                                               const std::function<bool()>& must_stop);
    /// The site that clearly made most of a thread's allocations in a hitch's suspect, if any.
    /// `thread` is an AllocationDice::number().
    [[nodiscard]] std::optional<AllocationSite> site_of_burst(const StackQuestion& question,
                                                              std::uint64_t frame_start_ns,
                                                              std::uint16_t thread);

private:
    /// A site under one tag.
    struct Site {
        TagId tag = 0;
        AllocationSite name{};
        std::unique_ptr<GrowthWatch> growth{}; ///< once it has held enough to matter
    };
    /// Each stack's allocated_block_parts at the end of a frame.
    struct Checkpoint {
        std::uint64_t frame = 0;
        std::vector<std::uint64_t> parts{};

        [[nodiscard]] std::uint64_t parts_of(std::size_t stack) const noexcept {
            return stack < parts.size() ? parts[stack] : 0;
        }
    };

    /// Its index in `sites_`, naming it if need be. None if the stack is not there yet.
    std::optional<std::size_t> site_of(std::size_t stack, std::uint64_t at_ns);
    /// Makes a reading for each of `sites_`.
    [[nodiscard]] std::vector<SiteReading> add_up(const Checkpoint& now) const;
    void follow_growth(std::span<SiteReading> readings, std::uint64_t now_ns);

    SiteTable& table_;
    Unwinder& unwinder_;
    std::vector<Site> sites_;
    std::map<std::tuple<TagId, std::string_view, std::string_view, std::uint32_t>, std::size_t>
        by_name_;
    std::vector<std::optional<std::uint16_t>> stacks_sites_; // by StackId
    bool has_read_ = false;
    Checkpoint first_;
    Checkpoint older_; // the recent rate is since this
    Checkpoint newer_;
};

} // namespace perfring::detail::stacks
