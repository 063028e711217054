// Lays a call tree out as a flame graph, for the panel and the page.
#pragma once

#include <perfring/hitch.hpp>

#include <string>
#include <vector>

namespace perfring::detail {

/// One function, or all of a library's that the game's call led to. Its texts are printable.
struct FlameBar {
    std::string name{};
    std::string place{};
    std::string address{};
    std::string inside{}; ///< the longest of the calls that were folded into it
    std::uint64_t start_ns = 0;
    std::uint64_t ns = 0;
    std::uint64_t typical_ns = 0;
    std::uint32_t samples = 0;
    std::uint32_t row = 0;
    std::uint32_t caller = 0; ///< its index
    StackKind kind = StackKind::game;
    bool is_blamed = false;
};

/// The first bar stands for the whole tree, and is not drawn. A caller comes before its callees.
[[nodiscard]] std::vector<FlameBar> flame_bars(std::span<const StackNode> nodes);
/// The index of the function to fix among the bars of a hitch's stack, or 0.
[[nodiscard]] std::uint32_t bar_to_fix(std::span<const FlameBar> bars, const Hitch& hitch) noexcept;

} // namespace perfring::detail
