#pragma once

#include <string>

namespace perfring::detail {

/// A TrueType file: DejaVu Sans, or else the platform's own. Empty if there is none.
std::string find_font();
/// One with Chinese, Japanese and Korean letters, which that lacks. Empty if there is none.
std::string find_wide_font();

} // namespace perfring::detail
