#pragma once

#include <string>
#include <vector>

namespace perfring::cli {

struct RunFile {
    std::string path{};
    /// Printable, and without the folders above the one that was named, so that a page can have it.
    std::string name{};
    /// False for one that was only found in a folder, and whose kind of name other files have too.
    bool must_be_a_run = true;
};

/// Each operand is a file, or a folder that stands for the traces and logs anywhere in it. Throws
/// std::runtime_error for a folder that cannot be read or has none.
std::vector<RunFile> find_run_files(const std::vector<std::string>& operands);
/// Whether it is a folder of many runs, and not a file or the folder of one F4 report.
bool is_playtest_folder(const std::string& operand);

} // namespace perfring::cli
