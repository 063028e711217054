#pragma once

#include "fault_kinds.hpp"

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace demo {

struct Options {
    bool headless = false;
    std::uint64_t frames = 0; ///< 0 plays until the window is closed
    std::uint32_t seed = 1;
    std::vector<Fault> stutters{};
    std::uint64_t stutter_every = 180;
    int overlay = 1; ///< off, HUD or panel
    bool overlay_chosen = false;
    std::string workload = "medium";
    bool debug_tools = true;
    bool sdl_clock = false;
    std::string trace{};
    std::string screenshot{};
    std::string budgets{};
    bool unlimited = false;
    double slow_ai_ms = 0;
};

/// None if it has printed the help. Throws on a bad flag.
std::optional<Options> parse_options(int count, const char* const* arguments);
/// With nobody watching, the game ends by itself and leaves a picture. It says what it will do.
void fit_to_display(Options& options, bool has_display);

} // namespace demo
