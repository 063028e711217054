#include "report/fonts.hpp"

#include <fstream>

namespace perfring::detail {

std::string find_font() {
    for (const char* path :
         {"/usr/share/fonts/truetype/dejavu/DejaVuSans.ttf",
          "/usr/share/fonts/dejavu-sans-fonts/DejaVuSans.ttf",
          "/usr/share/fonts/dejavu/DejaVuSans.ttf", "/usr/share/fonts/TTF/DejaVuSans.ttf",
          "/usr/share/fonts/truetype/DejaVuSans.ttf",
          "/usr/local/share/fonts/dejavu/DejaVuSans.ttf",
          "/usr/share/fonts/truetype/liberation/LiberationSans-Regular.ttf",
          "/System/Library/Fonts/Supplemental/Verdana.ttf"}) {
        // ImGui asserts on a file that it cannot read, or that is not a font.
        std::string magic(4, '?');
        std::ifstream(path, std::ios::binary).read(magic.data(), 4);
        if (magic == std::string_view("\0\1\0\0", 4)) {
            return path;
        }
    }
    return {};
}

} // namespace perfring::detail
