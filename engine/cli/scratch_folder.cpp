#include "scratch_folder.hpp"

#include "base/text.hpp"
#include "os/owned_file.hpp"
#include "system.hpp"

#include <algorithm>
#include <filesystem>
#include <fstream>
#include <system_error>

namespace perfring::cli {

namespace fs = std::filesystem;

ScratchFolder::ScratchFolder() : path_(make_temporary_folder()) {}

ScratchFolder::~ScratchFolder() {
    std::error_code ignored;
    fs::remove_all(detail::os::path_of(path_), ignored);
}

std::string tail_of(const std::string& path) {
    std::ifstream file(detail::os::path_of(path), std::ios::binary | std::ios::ate);
    file.seekg(std::max<std::streamoff>(file.tellg() - std::streamoff{2000}, 0));
    std::string text;
    for (std::string line; std::getline(file, line);) {
        line.erase(line.find_last_not_of('\r') + 1);
        text.append(line.empty() ? "" : detail::Line(detail::Printable{line}, '\n').view());
    }
    return text;
}

} // namespace perfring::cli
