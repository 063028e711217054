#pragma once

#include <perfring/capture.hpp>
#include <perfring/config.hpp>
#include <perfring/heap.hpp>
#include <perfring/hitch.hpp>
#include <perfring/ring.hpp>

#include <cstdint>
#include <functional>
#include <memory>
#include <span>
#include <string_view>

namespace perfring {

namespace detail {
class Recorder;
}

/// Turns what the macros record into frames. Create one, and call begin_frame() and end_frame()
/// around each frame. The thread that calls end_frame() is the "frame thread". Only it may call a
/// function here, unless the comment says "any thread".
///
/// Its memory is allocated when it is constructed. A second Profiler, or one that finds no memory,
/// records nothing and sends a diagnostic. The copy in a forked child records nothing either.
class Profiler {
public:
    Profiler();
    explicit Profiler(const Config& config);
    /// Completes the trace, waiting as flush() does. Other threads may go on recording while it is
    /// destroyed. If the game calls `exit` without destroying it, the trace is completed then.
    ~Profiler();
    // Not const, or `Profiler profiler({})` would be ambiguous.
    Profiler(Profiler&) = delete;
    Profiler& operator=(const Profiler&) = delete;

    /// Starts the first frame. Later frames start where the last one ended, so no time is missed.
    void begin_frame() noexcept;
    /// Gathers every thread's spans into a record, which is in the ring when this returns.
    void end_frame();
    /// Drops the current frame, as for a loading screen or a minimised window. Timing starts again
    /// at the next begin_frame(); an end_frame() before that is harmless.
    void discard_frame() noexcept;
    /// Starts a section with the current frame: a named part of the run that has its own statistics
    /// and typical frame time. With `expect_slow`, no frame in it is a hitch or over budget, and
    /// the frame that begins it stays in it. Copies the name.
    void begin_section(std::string_view name, bool expect_slow = false) noexcept;

    /// Any thread. While debug tools are off, the clock is never read and nothing is recorded.
    void set_debug_tools(bool on) noexcept;
    /// Any thread.
    [[nodiscard]] bool debug_tools() const noexcept;
    /// Any thread. Sets the frame budget from the current frame on; 0 means infer it. A value out
    /// of range is ignored, with a diagnostic.
    void set_budget_ms(double budget_ms) noexcept;

    [[nodiscard]] const PerfRing& ring() const noexcept;
    /// Any thread. Returns a snapshot that owns its data. It holds the frame thread up for no
    /// longer than it takes to copy one frame or one hitch.
    [[nodiscard]] Capture capture() const;
    /// Any thread. The same, reusing what `into` holds: only what is new is copied.
    void capture(Capture& into, CaptureDetail detail = CaptureDetail::full) const;
    /// Any thread. Empty when nothing counts the heap.
    [[nodiscard]] HeapSnapshot heap_snapshot() const;

    /// Replaces the callback. end_frame() or flush() calls it once for each hitch or slowdown, when
    /// that has ended, settled (see flush) and got its stack. The Hitch is valid during the call.
    /// The call is timed as the span "(on_hitch)", and is not made for a hitch that it caused.
    void on_hitch(std::function<void(const Hitch&)> callback);

    /// Any thread. The number that the frame in progress will have.
    [[nodiscard]] std::uint64_t current_frame() const noexcept;
    /// Any thread. Hands in a frame's GPU time from any graphics API; it reaches the record at the
    /// next end_frame() or flush(). Copies up to 16 passes and their names.
    void set_gpu_time(std::uint64_t frame, std::uint64_t gpu_ns,
                      std::span<const GpuPass> passes = {}) noexcept;

    /// Any thread. Names the GPU and the picture's size, for reports. SdlOverlay calls it for you.
    /// Copies up to 127 bytes of the name.
    void set_display(std::string_view gpu, std::uint32_t width, std::uint32_t height) noexcept;

    /// Any thread. Sets a value, such as the level's name, that each hitch carries until it is
    /// changed. An empty value removes it. Copies up to 31 bytes of the key and 95 of the value.
    /// There is room for 8 keys; another is dropped, with a diagnostic.
    void set_state(std::string_view key, std::string_view value) noexcept;

    /// Any thread, once a frame. The moment of the simulation that the frame in progress shows,
    /// after any interpolation, counted from any start. With it perfring can find judder. A value
    /// that is not finite is ignored.
    void set_game_time(double seconds) noexcept;

    /// Settles every frame: treats it as final, without waiting any longer for its GPU time. Then
    /// waits until the trace has every frame and any report is saved, but gives up on a file that
    /// accepts nothing for two seconds. Waits up to five seconds for the names in a hitch's stack.
    void flush();

private:
    /// Null if this Profiler records nothing.
    friend detail::Recorder* recorder_of(const Profiler& profiler) noexcept;

    detail::Recorder* recorder_ = nullptr;
};

} // namespace perfring
