#pragma once

#include <perfring/hitch.hpp>

#include <deque>
#include <memory_resource>
#include <string_view>
#include <unordered_set>
#include <vector>

namespace perfring::detail {

/// Owns the memory that a loaded Capture points into. What keep() copies is never freed. Frames
/// given to add() are dropped, oldest first, past FRAME_BYTES, so a file of any length can be read.
class RunStorage {
public:
    static constexpr std::size_t MAX_NAME_BYTES = 4096;
    static constexpr std::size_t MAX_NAMES = 1'000'000;
    static constexpr std::size_t FRAME_BYTES = std::size_t{160} << 20U;

    explicit RunStorage(std::uint64_t file_bytes);

    /// Equal names share a copy. Past a limit it throws Damage.
    [[nodiscard]] std::string_view keep(std::string_view name);
    /// Does not copy its frames. The names of its counters, marks and stack must have been kept.
    [[nodiscard]] Hitch keep(const Hitch& hitch);
    /// For a context frame, which take_frames() does not return. Its names must have been kept.
    [[nodiscard]] FrameRecord keep(const FrameRecord& frame);
    /// Merges two lists of frames by frame number. The result may point into `contiguous`.
    [[nodiscard]] std::span<const FrameRecord> join(std::span<const FrameRecord> kept,
                                                    std::span<const FrameRecord> contiguous);
    /// Copies a frame for take_frames(). Its names must have been kept.
    void add(const FrameRecord& frame);
    [[nodiscard]] std::vector<FrameRecord> take_frames();
    /// What the context frames take so far.
    [[nodiscard]] std::size_t context_bytes() const noexcept { return context_bytes_; }

private:
    /// The memory of consecutive frames, which are dropped together.
    struct Batch {
        std::pmr::monotonic_buffer_resource memory{std::size_t{1} << 20U};
        std::size_t frames = 0;
        std::size_t bytes = 0;
    };

    std::pmr::monotonic_buffer_resource lasting_;
    std::unordered_set<std::string_view> names_;
    std::deque<Batch> batches_;
    std::vector<FrameRecord> frames_; // becomes a ring buffer once frames are dropped
    std::size_t first_frame_ = 0;
    std::size_t frame_count_ = 0;
    std::size_t context_bytes_ = 0;
    std::size_t frame_bytes_ = 0;
};

} // namespace perfring::detail
