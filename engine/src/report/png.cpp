#include "report/png.hpp"

#include "stats/text.hpp"

// Static, so that a game's own copy of stb neither clashes with this one nor shares its settings.
#define STB_IMAGE_WRITE_STATIC
#define STB_IMAGE_WRITE_IMPLEMENTATION
#define STBI_WRITE_NO_STDIO
#include <stb_image_write.h>

#include <cerrno>
#include <cstdio>
#include <system_error>

namespace perfring::detail {
namespace {

void append(void* bytes, void* data, int size) {
    static_cast<std::string*>(bytes)->append(static_cast<const char*>(data),
                                             static_cast<std::size_t>(size));
}

Outcome cannot_write(const std::string& path, std::string_view why) {
    return {std::string(Line("cannot write ", Printable{path}, ": ", why).view())};
}

} // namespace

Outcome save_png(const Image& image, const std::string& path) {
    std::string bytes;
    if (image.width <= 0 || image.height <= 0 ||
        stbi_write_png_to_func(append, &bytes, image.width, image.height, 3, image.rgb.data(),
                               image.width * 3) == 0) {
        return cannot_write(path, "the picture is empty or too large");
    }
    std::FILE* const file = std::fopen(path.c_str(), "wb");
    const bool written =
        file != nullptr && std::fwrite(bytes.data(), 1, bytes.size(), file) == bytes.size();
    if (file == nullptr || std::fclose(file) != 0 || !written) {
        return cannot_write(path, std::generic_category().message(errno));
    }
    return {};
}

} // namespace perfring::detail
