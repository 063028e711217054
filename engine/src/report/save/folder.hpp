// A report on disk: one dated folder of files.
#pragma once

#include <perfring/report.hpp>

#include <cstdint>
#include <string>
#include <vector>

namespace perfring::detail {

struct ReportFile {
    std::string name;
    std::string bytes;
};

/// All but the screenshot, the most needed first.
std::vector<ReportFile> report_files(const Capture& capture);

/// Makes a folder that did not exist, such as "perfring-2026-01-31-180509-auto", in `parent`, and
/// gives its whole path. Throws std::filesystem::filesystem_error.
std::string make_report_folder(const std::string& parent, std::uint64_t unix_s, bool automatic);
/// What the reports in `parent` that saved themselves take up.
std::uint64_t automatic_bytes(const std::string& parent);

} // namespace perfring::detail
