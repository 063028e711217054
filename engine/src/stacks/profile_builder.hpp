#pragma once

#include "model/function_profile.hpp"
#include "stacks/sample.hpp"

#include <atomic>
#include <deque>

namespace perfring::detail::stacks {

/// Keeps the frame thread's latest running samples as one call tree, in bounded memory, and makes
/// FunctionProfiles of them.
class ProfileBuilder {
public:
    static constexpr std::size_t MAX_FRAMES = 4096;
    static constexpr std::size_t MAX_SAMPLES = 4096;
    /// One sample's calls may take the tree past this, until the next sample.
    static constexpr std::size_t MAX_CALLS = 4096;

    /// The frame thread calls it as a frame starts. A frame that was discarded leaves its number to
    /// the next, which replaces it here.
    void begin_frame(std::uint64_t frame, std::uint64_t start_ns) noexcept;
    /// Any thread. The frame in progress.
    [[nodiscard]] std::uint64_t newest_frame() const noexcept { return newest_frame_; }

    // These two are for one thread at a time.

    /// In order of time.
    void add(const Sample& sample);
    /// Every sample of `last_frame` must have been added.
    [[nodiscard]] FunctionProfile profile(std::uint64_t last_frame) const;

private:
    struct Branch {
        Location location{};
        std::uint32_t caller = 0;
        std::uint32_t first_callee = 0;
        std::uint32_t next_sibling = 0;
    };
    struct Entry {
        std::uint64_t frame_start_ns = 0;
        std::uint64_t ns = 0;
        std::uint32_t branch = 0;
    };

    [[nodiscard]] std::uint32_t callee_of(std::uint32_t caller, const Location& location);
    void drop_oldest(std::size_t count) noexcept;
    /// Removes the branches that no sample is in.
    void prune();

    std::array<std::atomic<std::uint64_t>, MAX_FRAMES> starts_ns_{}; // by frame number
    std::atomic<std::uint64_t> newest_frame_ = 0;
    std::vector<Branch> tree_ = std::vector<Branch>(1);
    std::deque<Entry> entries_;            // in the order of their frames
    std::uint64_t dropped_through_ns_ = 0; // a frame that started by then has lost samples
};

} // namespace perfring::detail::stacks
