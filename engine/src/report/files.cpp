#include "report/files.hpp"

#include "os/system.hpp"
#include "stats/text.hpp"

#include <cerrno>
#include <cstdio>
#include <system_error>

namespace perfring::detail {

std::filesystem::path path_of(std::string_view utf8) {
    return std::u8string(utf8.begin(), utf8.end());
}

std::string utf8_of(const std::filesystem::path& path) {
    const std::u8string utf8 = path.u8string();
    return {utf8.begin(), utf8.end()};
}

Outcome cannot_write(const std::string& path, std::string_view why) {
    return {std::string(Line("cannot write ", Printable{path}, ": ", why).view())};
}

Outcome write_file(const std::string& path, std::string_view bytes, Existing existing) {
    std::error_code unknown;
    const bool only_new =
        existing == Existing::keep && !std::filesystem::is_other(path_of(path), unknown);
    std::FILE* const file =
        os::open_file(path, only_new ? "wbx" : (existing == Existing::append ? "ab" : "wb"));
    if (file == nullptr) {
        return cannot_write(path, std::generic_category().message(errno));
    }
    // Unbuffered, or a forked child would write the buffer again when it exits.
    std::setvbuf(file, nullptr, _IONBF, 0);
    int error = std::fwrite(bytes.data(), 1, bytes.size(), file) == bytes.size() ? 0 : errno;
    error = std::fclose(file) != 0 && error == 0 ? errno : error;
    if (error != 0 && only_new) {
        std::filesystem::remove(path_of(path), unknown);
    }
    return error == 0 ? Outcome{} : cannot_write(path, std::generic_category().message(error));
}

} // namespace perfring::detail
