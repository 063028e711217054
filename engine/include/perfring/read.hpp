// perfring::read: traces, and other tools' logs, as a Capture.
#pragma once

#include <perfring/capture.hpp>

#include <cstdint>
#include <functional>
#include <string>
#include <vector>

namespace perfring {

/// What the Capture has of each frame. Less is quicker, and lets a longer run fit.
enum class Keep : std::uint8_t {
    everything,
    totals,  ///< each path's times, and not the spans one by one
    summary, ///< only the last frame's times
};

struct ReadOptions {
    /// Only these frames, by number.
    std::uint64_t first_frame = 0;
    std::uint64_t last_frame = UINT64_MAX;
    std::string section{}; ///< only this section's frames
    /// In a PresentMon-family log, a name or an id. Left empty, it is the one with the most frames
    /// that is not the desktop's compositor.
    std::string process{};
    /// In a Chrome trace, a frame runs from one event whose name has this in it to the next.
    std::string frame_span{};
    /// Judges the frames by this budget. At 0 a trace keeps its own, and a log's is inferred.
    double budget_ms = 0;
    /// Called now and then with the share of the file that has been read, from 0 to 1.
    std::function<void(double)> progress{};
    Keep keep = Keep::everything;
};

struct [[nodiscard]] ReadResult {
    /// After an error, it has whatever came before the damage.
    Capture capture{};
    std::string format{}; ///< "perfring trace", "MangoHud log", ...
    /// Each is one printable line, which starts with the file's name.
    std::vector<std::string> warnings{};
    std::string error{};
    bool ended_cleanly = true; ///< false for the trace of a game that crashed, or is still running
};

/// Tells the format by the content. The file may be gzipped, and UTF-8 or UTF-16. The summary and
/// the hitches cover all of it; of a very long run, only the last frames are kept.
ReadResult read_file(const std::string& path, const ReadOptions& options = {});

} // namespace perfring
