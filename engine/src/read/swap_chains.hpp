#pragma once

#include "read/log_frames.hpp"
#include "read/readers.hpp"

#include <map>
#include <string>
#include <vector>

namespace perfring::detail {

/// The rows of one swap chain in a PresentMon log. Any other table is all one.
struct SwapChain {
    std::string application{};
    std::string process_id{};
    std::vector<LogRow> rows{};
    /// For each row, MsBetweenAppStart or NaN. Only a log with frame types has these.
    std::vector<float> between_starts_ms{};
    std::uint64_t generated_frames = 0;

    /// Once every row has been added. A driver's frames make the other rows' times say less.
    void allow_for_generated_frames() noexcept;
};

/// By process and address.
using SwapChains = std::map<std::string, SwapChain>;

/// Whether PresentMon's FrameType is of a frame that a driver or an upscaler made, and not the
/// game.
[[nodiscard]] bool is_generated(std::string_view frame_type);
/// The one that ReadOptions::process asks for, or else the longest that is not the compositor's. It
/// warns of the others. `chains` must not be empty.
[[nodiscard]] SwapChain& choose_swap_chain(SwapChains& chains, bool has_processes,
                                           const Reading& reading);

} // namespace perfring::detail
