// perfring::read: loads a trace, or another tool's log, into a Capture.
#pragma once

#include <perfring/capture.hpp>

#include <cstdint>
#include <functional>
#include <string>
#include <vector>

namespace perfring {

/// How much of each frame the Capture keeps. Keeping less is quicker, and lets a longer run fit.
enum class Keep : std::uint8_t {
    everything,
    totals,  ///< each call path's totals, but not the individual spans
    summary, ///< only the last frame's times
    hitches, ///< the same, and each hitch's slow frames in full, up to 32 MB of them
};

struct ReadOptions {
    /// Reads only the frames whose numbers are in this range.
    std::uint64_t first_frame = 0;
    std::uint64_t last_frame = UINT64_MAX;
    std::string section{}; ///< only this section's frames
    /// Which process to read from a PresentMon-family log, by name or id. If it is empty, the one
    /// with the most frames is read, leaving out the desktop's compositor.
    std::string process{};
    /// In a Chrome trace, each event with this name starts a frame. Part of a name will do, if only
    /// one name has it.
    std::string frame_span{};
    /// Judges the frames by this budget. If it is 0, a trace keeps its own and a log's is inferred.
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
    /// True, with an error, for a tool's summary of another log. Among many files, skip it.
    bool is_summary = false;
    /// If the file holds several runs, the section that each one is. Otherwise it is empty.
    std::vector<std::string> runs{};
};

/// Detects the format from the content. The file may be gzipped, and UTF-8 or UTF-16. The summary
/// and the hitches cover the whole file, but a very long run keeps only its last frames.
ReadResult read_file(const std::string& path, const ReadOptions& options = {});

} // namespace perfring
