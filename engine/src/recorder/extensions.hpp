// What perfring's other parts may do with a Profiler, beyond its public functions. Code outside
// recorder/ uses these, and never the Recorder itself.
#pragma once

#include <perfring/profiler.hpp>

#include "recorder/frame_sink.hpp"

#include <string_view>

namespace perfring::detail {

/// Where the Profiler's diagnostics go. Its function is never null.
[[nodiscard]] DiagnosticSink diagnostic_sink_of(const Profiler& profiler) noexcept;

/// What a sink from outside recorder/ may use of its run.
struct RunSource {
    /// Makes a full capture. Any thread, until the sink's finish() has returned.
    std::function<void(Capture&)> capture;
    std::string start_folder; ///< the game's folder when the Profiler was constructed
};
using SinkMaker = std::unique_ptr<FrameSink> (*)(const RunSource& run);

/// Any thread. The Profiler's sink of that name, a literal, which `make` makes at the first call.
/// Null if the Profiler records nothing.
[[nodiscard]] FrameSink* subscribe(Profiler& profiler, std::string_view name, SinkMaker make);

/// Any thread. Copies about `most_bytes` more of the run into a full capture. The first capture is
/// megabytes, and this spreads it over several frames. Use `into` only once it has returned true.
[[nodiscard]] bool capture_a_slice(const Profiler& profiler, Capture& into, std::size_t most_bytes);

/// Any thread. An inferred budget snaps to the display's refresh rate. 0 means that it is not
/// known.
void set_refresh_rate(Profiler& profiler, unsigned hertz) noexcept;

/// Adapts a Profiler to a game that was not built with it, and so cannot mark its frame limiter.
/// Waits named `sleep_name`, a literal, are then any of its sleeps: a frame may have many, and if
/// they grew the cause is `blocked`. A shorter standstill also counts as a pause. Returns false if
/// the Profiler records nothing.
bool adapt_to_attached_game(Profiler& profiler, std::string_view sleep_name) noexcept;

} // namespace perfring::detail
