#pragma once

#include "analysis/trends.hpp"
#include "stacks/symbolizer.hpp"

#include <deque>
#include <map>
#include <span>
#include <vector>

namespace perfring::detail::stacks {

/// Follows how long each of the game's functions runs a frame, over a whole run, from the frame
/// thread's samples. Samples arrive seconds late, so the frames are counted apart, by mark(). It is
/// for one thread at a time.
class FunctionWatch {
public:
    /// Functions that are first seen after this many are counted in their callers.
    static constexpr std::size_t MAX_FUNCTIONS = 4096;
    static constexpr std::size_t MAX_LISTED = 64;

    /// How far the game had got at one time.
    struct Mark {
        std::uint64_t at_ns = 0;
        std::uint64_t frame = 0;
        std::uint32_t section = 0;
    };

    /// Call it several times a second.
    void mark(const Mark& mark);
    /// In order of time. `locations` is a stack with its outermost function first.
    void add(std::span<const Location> locations, std::uint64_t at_ns, std::uint64_t weight_ns);

    /// Where a function and its callers all rise, it gives the innermost that has half of the rise.
    [[nodiscard]] Trends trends() const noexcept;
    /// See RunSummary::functions.
    [[nodiscard]] std::vector<FunctionTime> times() const;

private:
    static constexpr std::uint32_t NO_CALLER = UINT32_MAX;

    struct Function {
        StackNode node{};                 ///< as in its latest sample
        std::uint32_t caller = NO_CALLER; ///< likewise
        std::uint64_t self_ns = 0;        ///< over the whole run
    };

    void pass_oldest_mark() noexcept;
    [[nodiscard]] bool calls(std::uint32_t caller, std::uint32_t callee) const noexcept;

    std::deque<Mark> marks_; // those that no sample has passed yet
    std::optional<Mark> last_passed_;
    std::map<std::string_view, std::uint32_t> ids_;
    std::vector<Function> functions_;
    std::vector<std::uint64_t> totals_ns_; // in this interval, callees included
    std::uint64_t interval_frames_ = 0;
    std::uint64_t interval_ns_ = 0;
    std::uint64_t frames_ = 0;
    RiseWatch watch_;
};

} // namespace perfring::detail::stacks
