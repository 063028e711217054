#pragma once

#include <perfring/hitch.hpp>

#include <deque>
#include <memory_resource>
#include <string_view>
#include <unordered_set>
#include <vector>

namespace perfring::detail {

/// What a loaded Capture points into. Names and verdicts stay; when frames take too much, the
/// oldest go, so that a file of any length can be read.
class RunStorage {
public:
    static constexpr std::size_t MAX_NAME_BYTES = 4096;
    static constexpr std::size_t MAX_NAMES = 1'000'000;
    static constexpr std::size_t FRAME_BYTES = std::size_t{160} << 20U;

    explicit RunStorage(std::uint64_t file_bytes);

    /// Equal names share a copy. Past a limit it throws Damage.
    [[nodiscard]] std::string_view keep(std::string_view name);
    /// Without its frames. The names of its counters, marks and stack must have been kept.
    [[nodiscard]] Hitch keep(const Hitch& hitch);
    /// For good, and apart from the others. Its names must have been kept.
    [[nodiscard]] FrameRecord keep(const FrameRecord& frame);
    /// One stretch of frames, in order, for as long as `contiguous` lasts.
    [[nodiscard]] std::span<const FrameRecord> join(std::span<const FrameRecord> kept,
                                                    std::span<const FrameRecord> contiguous);
    /// Its names must have been kept.
    void add(const FrameRecord& frame);
    [[nodiscard]] std::vector<FrameRecord> take_frames();

private:
    struct Batch {
        std::pmr::monotonic_buffer_resource memory{std::size_t{1} << 20U};
        std::size_t frames = 0;
        std::size_t bytes = 0;
    };

    std::pmr::monotonic_buffer_resource lasting_;
    std::unordered_set<std::string_view> names_;
    std::deque<Batch> batches_;
    std::vector<FrameRecord> frames_; // a ring, once the oldest have had to go
    std::size_t first_frame_ = 0;
    std::size_t frame_count_ = 0;
    std::size_t context_bytes_ = 0;
    std::size_t frame_bytes_ = 0;
};

} // namespace perfring::detail
