// The input, output and messages that all commands share.
#pragma once

#include <perfring/read.hpp>

#include "base/non_copyable.hpp"

#include <chrono>
#include <string>
#include <string_view>

namespace perfring::cli {

/// Prints an error, and returns the exit status 1.
int fail(std::string_view why);
void warn(std::string_view what);

/// A progress line on standard error. Call show() as often as is convenient: it prints nothing for
/// the first second, and limits its rate after that. On a terminal the line is rewritten in place.
class Progress : detail::NonCopyable {
public:
    Progress();
    ~Progress();

    void show(std::string_view text);

private:
    std::chrono::steady_clock::time_point next_;
    bool on_terminal_;
    bool shown_ = false;
};

/// Reads a file, and prints its progress, its warnings and any error.
/// With `skips_summary`, a file that ReadResult::is_summary gets a warning in place of the error.
ReadResult read_run(const std::string& file, ReadOptions options, bool skips_summary = false);
/// For a command that needs only each path's totals, and not the single spans.
ReadOptions without_spans(ReadOptions options);
/// Whether there is something to report on. A damaged file may have frames before the damage.
bool has_data(const ReadResult& result) noexcept;

/// Call it before any work is done. Throws std::runtime_error if an output would replace a file or
/// another output. Returns whether one of them is standard output.
bool check_outputs(std::initializer_list<std::string> paths, bool as_json = false);
/// "-" is standard output. Throws std::runtime_error.
void write_output(const std::string& path, std::string_view bytes);

} // namespace perfring::cli
