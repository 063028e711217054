#include "run_files.hpp"

#include "report/files.hpp"
#include "report/save/folder.hpp"
#include "report/words.hpp"

#include <algorithm>
#include <filesystem>
#include <locale>

namespace perfring::cli {
namespace {

namespace fs = std::filesystem;
using detail::path_of;
using detail::utf8_of;

/// A file's content says what format it has. Its name only says whether to look.
bool may_be_a_run(const fs::path& path) {
    std::string name = utf8_of(path.filename());
    for (char& letter : name) {
        letter = std::tolower(letter, std::locale::classic());
    }
    const std::string_view unzipped =
        std::string_view(name).substr(0, name.size() - (name.ends_with(".gz") ? 3 : 0));
    return !name.starts_with('.') &&
           std::ranges::any_of(std::array{".jsonl", ".json", ".csv", ".hml"},
                               [&](const char* end) { return unzipped.ends_with(end); });
}

std::string printable_name(const fs::path& name) {
    return detail::join_text(detail::Printable{utf8_of(name)});
}

/// The last `count` parts of a path.
fs::path end_of(const fs::path& path, std::size_t count) {
    const fs::path whole = fs::absolute(path).lexically_normal().relative_path();
    fs::path end;
    for (auto part = whole.end(); part != whole.begin() && count-- > 0;) {
        --part;
        end = end.empty() ? *part : *part / end;
    }
    return end;
}

/// A file's own name, and as many of its folders as tell it from the other operands.
fs::path distinct_name(const fs::path& path, const std::vector<std::string>& operands) {
    std::size_t count = 1;
    for (const std::string& operand : operands) {
        const fs::path other = path_of(operand);
        while (other.filename() == path.filename() && end_of(other, count) == end_of(path, count) &&
               end_of(other, SIZE_MAX) != end_of(path, SIZE_MAX)) {
            ++count;
        }
    }
    return end_of(path, count);
}

std::vector<fs::path> runs_in(const fs::path& folder) {
    std::error_code failed;
    std::vector<fs::path> paths;
    for (fs::recursive_directory_iterator file(folder, failed);
         file != fs::recursive_directory_iterator(); file.increment(failed)) {
        if (std::error_code unknown; !file->is_directory(unknown) && !file->is_other(unknown) &&
                                     may_be_a_run(file->path())) {
            paths.push_back(file->path());
        }
    }
    if (failed || paths.empty()) {
        throw std::runtime_error(
            utf8_of(folder) + ": " +
            (failed ? "cannot read all of it: " + failed.message()
                    : "it has no .jsonl, .json, .csv or .hml file, gzipped or not"));
    }
    std::ranges::sort(paths);
    return paths;
}

} // namespace

bool is_playtest_folder(const std::string& operand) {
    std::error_code unknown;
    const fs::path path = path_of(operand);
    return fs::is_directory(path, unknown) && !(fs::exists(path / detail::TRACE_FILE, unknown) &&
                                                fs::exists(path / detail::SUMMARY_FILE, unknown));
}

std::vector<RunFile> find_run_files(const std::vector<std::string>& operands) {
    std::vector<RunFile> files;
    for (const std::string& operand : operands) {
        std::error_code unknown;
        const fs::path given = path_of(operand);
        if (is_playtest_folder(operand)) {
            const fs::path own_name =
                operands.size() > 1 ? distinct_name(fs::canonical(given), operands) : "";
            for (const fs::path& path : runs_in(given)) {
                const bool is_trace = utf8_of(path.filename()).find(".jsonl") != std::string::npos;
                files.push_back({utf8_of(path),
                                 printable_name(own_name / path.lexically_relative(given)),
                                 is_trace});
            }
        } else if (fs::is_directory(given, unknown)) {
            files.push_back({utf8_of(given / detail::TRACE_FILE),
                             printable_name(fs::canonical(given).filename() / detail::TRACE_FILE)});
        } else {
            files.push_back(
                {operand, printable_name(operand.empty() ? "" : distinct_name(given, operands))});
        }
    }
    return files;
}

} // namespace perfring::cli
