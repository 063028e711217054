// From samples to a tree and a phrase. These are pure functions.
#pragma once

#include <perfring/stack.hpp>

#include <cstdint>
#include <span>
#include <string>
#include <vector>

namespace perfring::detail {

/// A function in a sample. Its node has no time or depth yet.
struct Place {
    StackNode node{};
    std::uint64_t function_offset = 0; ///< tells functions apart where they have no names
};

struct WeighedSample {
    std::vector<Place> places{}; ///< outermost first
    std::uint64_t ns = 0;
    bool is_guilty = false;
};

struct MergedStack {
    std::vector<StackNode> nodes{}; ///< at most MAX_STACK_NODES
    std::string where{};            ///< printable; empty if no sample was guilty
    std::string function{};
};

/// It blames the innermost function that has over half of the guilty time.
[[nodiscard]] MergedStack merge_samples(std::span<const WeighedSample> samples);

} // namespace perfring::detail
