#pragma once

#include "model/finding.hpp"
#include "stacks/symbolizer.hpp"

#include <map>
#include <span>
#include <string>
#include <tuple>

namespace perfring::detail::stacks {

struct WeightedSample {
    std::vector<Location> locations{}; ///< outermost first
    std::uint64_t ns = 0;              ///< the time that it stands for
    bool counts_for_blame = false;     ///< it fits the hitch's cause
    bool is_in_suspect = true;         ///< it was taken in this hitch's suspect span
};

/// Equal for any two locations in one function.
using FunctionKey =
    std::tuple<StackKind, std::string_view, std::string_view, std::string_view, std::uint64_t>;
[[nodiscard]] FunctionKey function_key(const Location& location) noexcept;
/// The location's node, with the offset of the function's start. In stripped code that, unlike the
/// sampled address, is the same every time.
[[nodiscard]] StackNode function_of(const Location& location) noexcept;
/// Leaves out what starts a thread, recursion, and the insides of libraries. A library keeps only
/// the function that the game called, and the one that was running.
[[nodiscard]] std::vector<Location> without_noise(std::span<const Location> locations);

/// How long each function runs in a healthy frame, with all that it calls.
struct TypicalProfile {
    std::map<FunctionKey, std::uint64_t> ns{};
    std::uint64_t others_ns = 0; ///< for a function that is not listed
    std::uint64_t all_ns = 0;    ///< of the whole frame
};

/// What the samples are measured against.
struct Expectation {
    std::uint64_t extra_ns = 0; ///< the time to account for, over all `frames`
    const TypicalProfile* typical = nullptr;
    std::uint64_t period_ns = 0; ///< of the samples, which says how much they vary by chance
    std::uint64_t frames = 1;    ///< how many frames' samples were pooled
    std::uint32_t least_samples = 2;
    /// The part of `extra_ns` that could not be sampled. A function needs half of the rest.
    std::uint64_t unseen_ns = 0;
};

struct MergedStack {
    std::vector<StackNode> nodes{};  ///< at most MAX_STACK_NODES; their times are for one frame
    std::string where{};             ///< the blamed calls as a printable phrase, or empty
    std::string function{};          ///< the function to go and fix, or empty
    std::optional<Location> named{}; ///< that function, or else the main loop
    std::uint64_t growth_ns = 0;     ///< how much longer than typical it took, in one frame
    Confidence confidence = Confidence::low;
};

/// Merges samples into a call tree. Going only by the samples that count for blame, it blames the
/// innermost function whose growth over typical is over half of the extra time. It is a pure
/// function.
[[nodiscard]] MergedStack merge_samples(std::span<const WeightedSample> samples,
                                        const Expectation& expectation);
/// The same with nothing to compare with: it blames the innermost function that has over half of
/// the time.
[[nodiscard]] MergedStack merge_samples(std::span<const WeightedSample> samples);

} // namespace perfring::detail::stacks
