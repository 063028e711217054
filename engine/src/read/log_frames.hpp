// The last step of reading a log that has a row of times for each frame.
#pragma once

#include "read/run_builder.hpp"

#include <cmath>
#include <span>

namespace perfring::detail {

/// One frame of a log. A figure that the log lacks is NaN. Floats keep a long log small.
struct LogRow {
    double frame_ms = 0;
    float busy_ms = NAN;
    float gpu_ms = NAN;
    float shown_ms = NAN; ///< how long this frame, or the one before it, was on the screen
    float animation_error_ms = NAN;
    double at_ms = NAN; ///< from the log's start; it is used only if the log is sampled
};

/// A log's figure as a LogRow keeps it.
[[nodiscard]] float log_figure(std::optional<double> ms) noexcept;
/// A log's time in nanoseconds. What is negative becomes 0, and what is absurdly long is cut short.
[[nodiscard]] std::uint64_t log_ns(double ms) noexcept;
/// Drops the folder, which could contain the user's name, and cuts a very long name short.
[[nodiscard]] std::string program_name(std::string_view path);
/// Cuts a very long name of a CPU, a GPU or a system short.
[[nodiscard]] std::string machine_name(std::string_view name);

/// Which figures any row of a log has.
struct LogFigures {
    bool busy = false;
    bool shown = false;

    LogFigures& add(std::span<const LogRow> rows) noexcept;
};

/// Numbers a log's rows and passes them to the RunBuilder. Set RunDetails::sampled first.
class LogFrames {
public:
    LogFrames(RunBuilder& run, LogFigures figures);

    /// `frame` has whatever else the log knows of it, such as its section or its marks.
    void add(const LogRow& row, FrameRecord frame = {.has_detail = false});

private:
    RunBuilder& run_;
    bool has_shown_;
    std::uint64_t frames_ = 0;
    std::uint64_t end_ns_ = 0;
};

} // namespace perfring::detail
