// Escapes a user's text for the kind of document that it goes into.
#pragma once

#include "report/palette.hpp"

#include <string>
#include <string_view>

namespace perfring::detail {

/// For XML or HTML. It must be printable already.
std::string markup_text(std::string_view text);
/// For a line or a table cell of Markdown. It must be printable already.
std::string markdown_text(std::string_view text);
/// A heading and a blank line, or nothing for an empty title.
std::string markdown_title(std::string_view title);
/// "#14171C"
std::string colour_text(Rgb colour);

} // namespace perfring::detail
