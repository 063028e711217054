// How every command reads, writes and speaks.
#pragma once

#include <perfring/read.hpp>

#include <chrono>
#include <cstdint>
#include <initializer_list>
#include <string>
#include <string_view>

namespace perfring::cli {

inline constexpr std::uint32_t JSON_VERSION = 1;

/// Says it, and returns the exit status for it.
int complain(std::string_view why);
void warn(std::string_view what);

/// A line on standard error, once the work has taken a second. A terminal's is rewritten in place.
class Progress {
public:
    Progress();
    ~Progress();
    Progress(const Progress&) = delete;
    Progress& operator=(const Progress&) = delete;

    void show(std::string_view text);

private:
    std::chrono::steady_clock::time_point next_;
    bool on_terminal_;
    bool shown_ = false;
};

/// With its progress, its warnings and any error said.
ReadResult read_aloud(const std::string& file, ReadOptions options);
/// For a command that looks at no span on its own.
ReadOptions without_spans(ReadOptions options);
/// False if there is nothing to report on, not even from before some damage.
bool has_something(const ReadResult& result) noexcept;

/// Before any work is done: throws std::runtime_error if one would replace a file or another.
/// Returns whether one is standard output.
bool claim_outputs(std::initializer_list<std::string> paths, bool as_json = false);
/// "-" is standard output. Throws std::runtime_error.
void write_output(const std::string& path, std::string_view bytes);

} // namespace perfring::cli
