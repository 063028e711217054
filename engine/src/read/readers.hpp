// One reader function for each file format. Each adds what it reads to the RunBuilder, and throws
// Damage or Refusal when it cannot go on. read.cpp chooses among them.
#pragma once

#include "base/text.hpp"
#include "read/line_source.hpp"
#include "read/run_builder.hpp"

namespace perfring::detail {

/// No time in a file may be over this (31 years), so that sums of a few cannot overflow.
inline constexpr std::uint64_t MAX_NS = 1'000'000'000'000'000'000;

/// What a reader works with while it reads one file.
struct Reading {
    LineSource& source;
    RunBuilder& run;
    const ReadOptions& options;
    ReadResult& result; ///< the reader sets its format and adds warnings

    template <class... Parts>
    void warn(const Parts&... parts) const {
        result.warnings.emplace_back(Line(parts...).view());
    }
};

/// Quotes a user's text for a message. The text is shortened and made printable.
inline std::string in_quotes(std::string_view text) {
    return std::string(Line('"', Printable{utf8_prefix(text, 120)}, '"'));
}

/// Runs a Reader's read_rows() and then its add_frames(), which gets the rows before any damage.
template <class Reader>
void read_then_add(const Reading& reading) {
    Reader reader(reading);
    try {
        reader.read_rows();
    } catch (const Damage&) {
        reader.add_frames();
        throw;
    }
    reader.add_frames();
}

void read_trace(const Reading& reading);
void read_chrome(const Reading& reading);
void read_capframex(const Reading& reading);
/// Reads a log from PresentMon or a tool built on it, from MangoHud or from FRAPS, or a column of
/// times.
void read_table(const Reading& reading);
void read_unreal(const Reading& reading);
void read_afterburner(const Reading& reading);

/// Whether this is the line that such a log starts with.
[[nodiscard]] bool starts_unreal(std::string_view line);
[[nodiscard]] bool starts_afterburner(std::string_view line);

} // namespace perfring::detail
