// A Profiler that records nothing has no Recorder to use, and each function then does nothing.
#include <perfring/profiler.hpp>

#include "recorder/recorder.hpp"

#include <utility>

namespace perfring {

detail::Recorder* recorder_of(const Profiler& profiler) noexcept {
    detail::Recorder* const recorder = profiler.recorder_;
    return recorder != nullptr && !recorder->is_inherited() ? recorder : nullptr;
}

Profiler::Profiler() : Profiler(Config{}) {}

Profiler::Profiler(const Config& config) : recorder_(detail::Recorder::create(config)) {}

Profiler::~Profiler() {
    if (recorder_ != nullptr && recorder_->end()) {
        delete std::exchange(recorder_, nullptr);
    }
}

void Profiler::begin_frame() noexcept {
    if (detail::Recorder* const recorder = recorder_of(*this)) {
        recorder->begin_frame();
    }
}

void Profiler::end_frame() {
    if (detail::Recorder* const recorder = recorder_of(*this)) {
        recorder->end_frame();
    }
}

void Profiler::discard_frame() noexcept {
    if (detail::Recorder* const recorder = recorder_of(*this)) {
        recorder->discard_frame();
    }
}

void Profiler::begin_section(std::string_view name, bool expect_slow) noexcept {
    if (detail::Recorder* const recorder = recorder_of(*this)) {
        recorder->meter().begin_section(name, expect_slow);
    }
}

void Profiler::set_debug_tools(bool on) noexcept {
    if (detail::Recorder* const recorder = recorder_of(*this)) {
        recorder->shared().set_recording(on);
    }
}

bool Profiler::debug_tools() const noexcept {
    const detail::Recorder* const recorder = recorder_of(*this);
    return recorder != nullptr && recorder->shared().session() != detail::SessionId::none;
}

void Profiler::set_budget_ms(double budget_ms) noexcept {
    if (detail::Recorder* const recorder = recorder_of(*this)) {
        recorder->set_budget_ms(budget_ms);
    }
}

const PerfRing& Profiler::ring() const noexcept {
    static constexpr PerfRing NONE;
    return recorder_ != nullptr ? recorder_->history().ring() : NONE;
}

Capture Profiler::capture() const {
    Capture result;
    capture(result);
    return result;
}

void Profiler::capture(Capture& into, CaptureDetail detail) const {
    if (detail::Recorder* const recorder = recorder_of(*this)) {
        recorder->history().capture(data_of(into), detail);
    } else {
        into = {};
    }
}

HeapSnapshot Profiler::heap_snapshot() const {
    HeapSnapshot snapshot;
    detail::Recorder* const recorder = recorder_of(*this);
    if (recorder != nullptr && recorder->shared().heap.counts()) {
        recorder->history().snapshot_heap(snapshot, current_frame() - 1);
    }
    return snapshot;
}

void Profiler::on_hitch(std::function<void(const Hitch&)> callback) {
    if (detail::Recorder* const recorder = recorder_of(*this)) {
        recorder->on_hitch(std::move(callback));
    }
}

std::uint64_t Profiler::current_frame() const noexcept {
    return 1 + (recorder_ != nullptr ? recorder_->shared().frames_ended.load() : 0);
}

void Profiler::set_gpu_time(std::uint64_t frame, std::uint64_t gpu_ns,
                            std::span<const GpuPass> passes) noexcept {
    if (detail::Recorder* const recorder = recorder_of(*this)) {
        recorder->history().set_gpu_time(frame, gpu_ns, passes);
    }
}

void Profiler::set_display(std::string_view gpu, std::uint32_t width,
                           std::uint32_t height) noexcept {
    if (detail::Recorder* const recorder = recorder_of(*this)) {
        recorder->history().set_display(gpu, width, height);
    }
}

void Profiler::set_state(std::string_view key, std::string_view value) noexcept {
    if (detail::Recorder* const recorder = recorder_of(*this)) {
        recorder->history().set_state(key, value);
    }
}

void Profiler::set_game_time(double seconds) noexcept {
    if (detail::Recorder* const recorder = recorder_of(*this)) {
        recorder->meter().game_clock.set(seconds);
    }
}

void Profiler::flush() {
    if (detail::Recorder* const recorder = recorder_of(*this)) {
        recorder->flush();
    }
}

} // namespace perfring
