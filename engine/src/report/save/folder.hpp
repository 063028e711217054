// A report on disk: one dated folder of files.
#pragma once

#include <perfring/report.hpp>

#include <cstdint>
#include <string>
#include <vector>

namespace perfring::detail {

inline constexpr const char* TRACE_FILE = "trace.jsonl";
inline constexpr const char* SUMMARY_FILE = "summary.md";
inline constexpr const char* PAGE_FILE = "report.html";
inline constexpr const char* PICTURE_FILE = "frames.png";

struct ReportFile {
    std::string name;
    std::string bytes;
};

/// All but the screenshot, the most needed first.
std::vector<ReportFile> report_files(const Capture& capture);
/// What to add to the end of a report's files, for a note.
std::vector<ReportFile> note_endings(std::string_view note);

/// Makes a folder that did not exist, such as "perfring-2026-01-31-180509-auto", in `parent`, and
/// gives its whole path. Throws std::filesystem::filesystem_error.
std::string make_report_folder(const std::string& parent, std::uint64_t unix_s, bool automatic);
/// What the reports in `parent` that saved themselves take up.
std::uint64_t automatic_bytes(const std::string& parent);

} // namespace perfring::detail
