#pragma once

#include "report/palette.hpp"

#include <string>

namespace perfring::detail {

/// How a picture or a page is to look. Its texts must be printable.
struct ReportStyle {
    int width = 1600; ///< of a picture, in pixels
    int height = 900;
    ColourScheme scheme = ColourScheme::dark;
    std::string title{};  ///< it goes above the finding
    std::string source{}; ///< the file that the run was read from, and its format
};

} // namespace perfring::detail
