#pragma once

#include <string>

namespace perfring::detail {

/// A TrueType file: DejaVu Sans, or else the platform's own. Empty if there is none.
std::string find_font();

} // namespace perfring::detail
