// A second Profiler has no Recorder, and each function then does nothing.
#include <perfring/profiler.hpp>

#include "record/capture_data.hpp"
#include "record/recorder.hpp"

#include <utility>

namespace perfring {

Profiler::Profiler() : Profiler(Config{}) {}

Profiler::Profiler(const Config& config) : recorder_(detail::Recorder::create(config)) {}

Profiler::~Profiler() = default;

void Profiler::begin_frame() noexcept {
    if (recorder_) {
        recorder_->begin_frame();
    }
}

void Profiler::end_frame() {
    if (recorder_) {
        recorder_->end_frame();
    }
}

void Profiler::discard_frame() noexcept {
    if (recorder_) {
        recorder_->discard_frame();
    }
}

void Profiler::begin_section(std::string_view name, bool expect_slow) noexcept {
    if (recorder_) {
        recorder_->begin_section(name, expect_slow);
    }
}

void Profiler::set_debug_tools(bool on) noexcept {
    if (recorder_) {
        recorder_->settings().set_recording(on);
    }
}

bool Profiler::debug_tools() const noexcept {
    return recorder_ && recorder_->settings().session() != 0;
}

void Profiler::set_budget_ms(double budget_ms) noexcept {
    if (recorder_) {
        recorder_->set_budget_ms(budget_ms);
    }
}

const PerfRing& Profiler::ring() const noexcept {
    static constexpr PerfRing NONE;
    return recorder_ ? recorder_->ring() : NONE;
}

Capture Profiler::capture() const {
    Capture result;
    capture(result);
    return result;
}

void Profiler::capture(Capture& into, CaptureDetail detail) const {
    if (recorder_) {
        recorder_->capture(data_of(into), detail);
    } else {
        into = {};
    }
}

HeapSnapshot Profiler::heap_snapshot() const {
    HeapSnapshot snapshot;
    if (recorder_ && recorder_->settings().heap.counts()) {
        recorder_->settings().heap.snapshot(snapshot, current_frame() - 1);
    }
    return snapshot;
}

void Profiler::on_hitch(std::function<void(const Hitch&)> callback) {
    if (recorder_) {
        recorder_->on_hitch(std::move(callback));
    }
}

std::uint64_t Profiler::current_frame() const noexcept {
    return 1 + (recorder_ ? recorder_->settings().frames_ended.load() : 0);
}

void Profiler::set_gpu_time(std::uint64_t frame, std::uint64_t gpu_ns,
                            std::span<const GpuPass> passes) noexcept {
    if (recorder_) {
        recorder_->set_gpu_time(frame, gpu_ns, passes);
    }
}

void Profiler::set_display(std::string_view gpu, std::uint32_t width,
                           std::uint32_t height) noexcept {
    if (recorder_) {
        recorder_->set_display(gpu, width, height);
    }
}

void Profiler::flush() {
    if (recorder_) {
        recorder_->flush();
    }
}

} // namespace perfring
