#include "recorder/extensions.hpp"

#include "recorder/recorder.hpp"

namespace perfring::detail {

DiagnosticSink diagnostic_sink_of(const Profiler& profiler) noexcept {
    const Recorder* const recorder = recorder_of(profiler);
    return recorder != nullptr ? recorder->diagnostic_sink() : os::or_standard_error();
}

FrameSink* subscribe(Profiler& profiler, std::string_view name, SinkMaker make) {
    Recorder* const recorder = recorder_of(profiler);
    if (recorder == nullptr) {
        return nullptr;
    }
    return &recorder->subscribe(name, [recorder, make] {
        const auto capture = [recorder](Capture& into) {
            recorder->history().capture(data_of(into), CaptureDetail::full);
        };
        return make({capture, recorder->start_folder()});
    });
}

bool capture_a_slice(const Profiler& profiler, Capture& into, std::size_t most_bytes) {
    Recorder* const recorder = recorder_of(profiler);
    return recorder == nullptr ||
           recorder->history().capture(data_of(into), CaptureDetail::full, most_bytes);
}

void set_refresh_rate(Profiler& profiler, unsigned hertz) noexcept {
    if (Recorder* const recorder = recorder_of(profiler)) {
        recorder->meter().refresh_ns.store(hertz != 0 ? NS_PER_SECOND / hertz : 0);
    }
}

bool adapt_to_attached_game(Profiler& profiler, std::string_view sleep_name) noexcept {
    constexpr unsigned MOST_SLEEPS_IN_A_FRAME = 1000;
    Recorder* const recorder = recorder_of(profiler);
    if (recorder != nullptr) {
        recorder->history().set_sleep_name(sleep_name);
        recorder->shared().evidence.max_waits = MOST_SLEEPS_IN_A_FRAME;
        // Such a game is started from a terminal, where Ctrl+Z is often brief.
        recorder->meter().pause_ns = 3 * Heartbeat::BEAT_NS;
    }
    return recorder != nullptr;
}

} // namespace perfring::detail
