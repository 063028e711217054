#include "report/save/folder.hpp"

#include "report/files.hpp"
#include "report/headline.hpp"
#include "report/notes.hpp"
#include "trace/lines.hpp"

#include <filesystem>

namespace perfring::detail {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view PREFIX = "perfring-";
constexpr std::string_view AUTOMATIC = "-auto";

} // namespace

std::vector<ReportFile> report_files(const Capture& capture) {
    std::vector<ReportFile> files;
    files.push_back({TRACE_FILE, trace_of(capture)});
    files.push_back({SUMMARY_FILE, markdown_of(capture)});
    files.push_back({PICTURE_FILE, png_of(capture)});
    files.push_back({PAGE_FILE, html_of(capture)});
    return files;
}

std::vector<ReportFile> note_endings(std::string_view note) {
    std::string line;
    write_note(line, note);
    return {{TRACE_FILE, line}, {SUMMARY_FILE, note_markdown(note)}, {PAGE_FILE, note_html(note)}};
}

std::string make_report_folder(const std::string& parent, std::uint64_t unix_s, bool automatic) {
    const std::string name = std::string(PREFIX) + utc_text(unix_s, TimeStyle::file_name);
    fs::create_directories(path_of(parent));
    for (unsigned copy = 1;; ++copy) {
        const fs::path path =
            fs::absolute(path_of(parent)) / (name + (copy > 1 ? "-" + std::to_string(copy) : "") +
                                             std::string(automatic ? AUTOMATIC : ""));
        if (!fs::exists(fs::symlink_status(path)) && fs::create_directory(path)) {
            return utf8_of(path.lexically_normal());
        }
    }
}

std::uint64_t automatic_bytes(const std::string& parent) {
    std::uint64_t bytes = 0;
    std::error_code unreadable;
    for (const fs::directory_entry& report : fs::directory_iterator(path_of(parent), unreadable)) {
        const std::string name = utf8_of(report.path().filename());
        if (name.starts_with(PREFIX) && name.ends_with(AUTOMATIC)) {
            for (const fs::directory_entry& file : fs::directory_iterator(report, unreadable)) {
                const std::uintmax_t size = file.file_size(unreadable);
                bytes += unreadable ? 0 : size;
            }
        }
    }
    return bytes;
}

} // namespace perfring::detail
