#pragma once

#include "gl/gl.hpp"
#include "lanes/gpu_span_sink.hpp"
#include "model/frame_copy.hpp"

#include <optional>

namespace perfring::detail {

/// Times each frame and each PERFRING_GPU_SPAN with timestamp queries. It reads them frames later,
/// and only once they are ready, so the CPU never waits for the GPU.
class GpuTimer final : public GpuSpanSink {
public:
    /// The context must be current, and have a timer.
    GpuTimer(const Gl& gl, const GlQueryFunctions& queries, Profiler& profiler) noexcept;
    ~GpuTimer();

    void begin_frame(std::uint64_t frame) noexcept override;
    std::uint64_t begin_pass(std::string_view name) noexcept override;
    void end_pass(std::uint64_t token) noexcept override;
    /// Marks the end of the game's drawing. It does nothing if it has been called in this frame.
    void end_frame() noexcept;
    [[nodiscard]] bool has_passes() noexcept;
    /// For a software rasteriser. It ends the frame too, and waits until all is drawn.
    void finish_in_software() noexcept;
    /// Hands the Profiler whatever has become ready. Call it once a frame, after end_frame().
    void deliver_ready() noexcept;

private:
    static constexpr std::size_t FRAMES_IN_FLIGHT = 8;
    /// One more than the Profiler keeps, so that it sees an overflow and reports it.
    static constexpr std::size_t PASSES = MAX_GPU_PASSES + 1;

    struct Slot {
        std::uint64_t frame = 0; ///< 0 while it is free
        /// The frame's start and end, then each pass's.
        std::array<GLuint, 2 + 2 * PASSES> queries{};
        std::array<GpuPass, PASSES> passes{};
        std::array<bool, PASSES> ended{};
        std::size_t pass_count = 0;
        std::uint64_t handed_over_ns = 0; ///< when its drawing ended, on the GPU's clock
        /// Each query makes a software rasteriser go over the whole window. So while it is idle,
        /// the clock is read instead: at the first pass, and at the frame's end.
        std::optional<std::uint64_t> started_ns;
        std::optional<std::uint64_t> finished_ns;
    };

    void stamp_pass(GLuint query) const noexcept;
    /// Whether the renderer is known to have nothing left to draw.
    [[nodiscard]] bool is_idle() noexcept;
    [[nodiscard]] std::uint64_t ask(GLuint query, GLenum what) const noexcept;
    void deliver(Slot& slot) noexcept;

    const Gl& gl_;
    GlQueryFunctions queries_;
    Profiler& profiler_;
    std::array<Slot, FRAMES_IN_FLIGHT> slots_{};
    Slot* open_ = nullptr;
    const Slot* just_ended_ = nullptr;
    std::uint64_t last_frame_ = 0;
    std::uint32_t depth_ = 0;
    bool was_idle_ = true;
    GpuSinkOffer offer_{*this};
};

} // namespace perfring::detail
