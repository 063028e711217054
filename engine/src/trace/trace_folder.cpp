#include "trace/trace_folder.hpp"

#include "base/utc_text.hpp"
#include "os/owned_file.hpp"

#include <cerrno>

namespace perfring::detail {
namespace {

constexpr std::string_view TRACE_PREFIX = "perfring-";
constexpr std::string_view TRACE_SUFFIX = ".jsonl";

} // namespace

bool is_trace_folder(const std::string& path) {
    std::error_code unknown;
    return !os::path_of(path).has_filename() ||
           std::filesystem::is_directory(os::path_of(path), unknown);
}

std::set<std::string> dated_traces_in(const std::string& folder) {
    std::set<std::string> paths;
    std::error_code unreadable;
    // Its increment operator would throw.
    for (std::filesystem::directory_iterator file(os::path_of(folder), unreadable);
         file != std::filesystem::directory_iterator(); file.increment(unreadable)) {
        const std::string name = os::utf8_of(file->path().filename());
        if (name.starts_with(TRACE_PREFIX) && name.ends_with(TRACE_SUFFIX)) {
            paths.insert(os::utf8_of(file->path()));
        }
    }
    return paths;
}

std::uint64_t trace_bytes_in(const std::string& folder) {
    std::uint64_t bytes = 0;
    for (const std::string& path : dated_traces_in(folder)) {
        std::error_code unreadable;
        const std::uintmax_t size = std::filesystem::file_size(os::path_of(path), unreadable);
        bytes += unreadable ? 0 : size;
    }
    return bytes;
}

std::string make_dated_trace(const std::string& folder) {
    // If this fails, so does making the file, which says why.
    std::error_code failed;
    std::filesystem::create_directories(os::path_of(folder), failed);
    const std::string name =
        utc_text(unix_seconds_now(), TimeStyle::file_name).insert(0, TRACE_PREFIX);
    for (unsigned copy = 1;; ++copy) {
        std::string path = os::utf8_of(os::path_of(folder) / name);
        path.append(copy > 1 ? "-" + std::to_string(copy) : "").append(TRACE_SUFFIX);
        if (os::OwnedFile(path.c_str(), os::OwnedFile::Mode::create)) {
            return path;
        }
        if (errno != EEXIST) {
            return {};
        }
    }
}

} // namespace perfring::detail
