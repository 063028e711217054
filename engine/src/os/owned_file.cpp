// The file functions that are the same on every system.
#include "os/owned_file.hpp"

#include <array>

namespace perfring::detail::os {

std::optional<std::string> read_whole_file(const std::string& path, std::size_t most_bytes) {
    OwnedFile file(path.c_str(), OwnedFile::Mode::read);
    std::string text;
    for (std::array<char, 4096> block{}; file;) {
        const std::optional<std::size_t> size = file.read(block);
        if (!size) {
            break;
        }
        if (*size == 0 || text.append(block.data(), *size).size() > most_bytes) {
            return text;
        }
    }
    return std::nullopt;
}

std::string absolute_path(const std::string& path) {
    std::error_code failure;
    const std::filesystem::path whole = path == "."
                                            ? std::filesystem::current_path(failure)
                                            : std::filesystem::absolute(path_of(path), failure);
    return path.empty() || failure ? path : utf8_of(whole);
}

} // namespace perfring::detail::os
