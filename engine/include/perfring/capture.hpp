#pragma once

#include <perfring/frame.hpp>
#include <perfring/heap.hpp>
#include <perfring/hitch.hpp>
#include <perfring/run_details.hpp>
#include <perfring/summary.hpp>

#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <string_view>

namespace perfring {

namespace detail {
struct CaptureData;
}

/// How much Profiler::capture() copies.
enum class CaptureDetail : std::uint8_t {
    full,
    /// What a HUD needs: the newest 120 frames without their spans, the latest hitch without its
    /// frames, and the run's counts. Once warm it does not allocate.
    brief,
};

/// A read-only model of a run. It owns its data, so it outlives its Profiler and any number of
/// threads may read it. What it hands out lasts until it is destroyed or captured into again.
class Capture {
public:
    /// A run of no frames. Does not allocate.
    Capture() noexcept;
    ~Capture();
    Capture(Capture&& other) noexcept;
    Capture& operator=(Capture&& other) noexcept;
    Capture(const Capture&) = delete;
    Capture& operator=(const Capture&) = delete;

    /// Empty in a brief capture.
    [[nodiscard]] const RunDetails& details() const noexcept;
    [[nodiscard]] const RunSummary& summary() const noexcept;
    /// The contiguous frames that are still at hand, oldest first.
    [[nodiscard]] std::span<const FrameRecord> frames() const noexcept;
    /// The worst and the latest hitches, slowdowns and pauses, oldest first.
    [[nodiscard]] std::span<const Hitch> hitches() const noexcept;
    /// The frame with this number, among frames() or kept with a hitch, or null.
    [[nodiscard]] const FrameRecord* find_frame(std::uint64_t frame) const noexcept;
    /// By id. Entry 0 stands for no path.
    [[nodiscard]] std::span<const PathInfo> paths() const noexcept;
    /// "update/stream/load_chunk", with `/` and `\` in a name escaped by `\`.
    [[nodiscard]] std::string path_text(std::uint32_t path) const;
    /// Names, by SpanEvent::thread.
    [[nodiscard]] std::span<const std::string_view> threads() const noexcept;
    /// Oldest first. A live capture has one, taken with it, if anything counts the heap.
    [[nodiscard]] std::span<const HeapSnapshot> heap_snapshots() const noexcept;
    /// The named Stats, in the order that they were made. Not in a brief capture.
    [[nodiscard]] std::span<const LatencySummary> latencies() const noexcept;
    /// The frame that never ended, in the trace of a game that hung. Otherwise null.
    [[nodiscard]] const Hang* hang() const noexcept;

private:
    friend detail::CaptureData& data_of(Capture& capture);

    std::unique_ptr<detail::CaptureData> data_;
};

} // namespace perfring
