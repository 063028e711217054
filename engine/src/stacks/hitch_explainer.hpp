#pragma once

#include "analysis/stack_question.hpp"
#include "stacks/sample.hpp"

#include <deque>

namespace perfring::detail::stacks {

/// Works out from a hitch's samples which function grew, what it was doing, and who the other party
/// was. A short hitch has too few samples of its own, so it remembers the last few hitches, and
/// pools the samples of those that look alike.
class HitchExplainer {
public:
    struct Explanation {
        MergedStack stack{};
        StackAnswer answer{}; ///< without its `where`, `function` and `stack`, which are in `stack`
        bool looked_too_late = false; ///< the thread was held up, but it is not known by what
    };

    explicit HitchExplainer(bool names_processes) noexcept : names_processes_(names_processes) {}

    [[nodiscard]] Explanation explain(const StackQuestion& asked, const HitchSamples& hitch);

private:
    struct PooledHitch {
        std::uint32_t path = 0;
        Cause cause = Cause::unknown;
        std::uint64_t extra_ns = 0;
        std::vector<WeightedSample> samples{};
    };

    /// Merges the hitch's samples. If they prove too little, it adds its repeats' to `hitch`.
    [[nodiscard]] MergedStack merge_with_repeats(PooledHitch& hitch, Expectation expectation);

    bool names_processes_;
    std::deque<PooledHitch> recent_;
};

} // namespace perfring::detail::stacks
