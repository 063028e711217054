// A tester's note, in each form that a report has it. The Markdown and the HTML may be added to the
// end of a file that is complete already.
#pragma once

#include "report/markup.hpp"
#include "report/words.hpp"

namespace perfring::detail {

inline std::string note_markdown(std::string_view note) {
    return "\n> Note: " + markdown_text(Line(Printable{note})) + '\n';
}

/// The page's script moves it to the top.
inline std::string note_html(std::string_view note) {
    return "<p class=\"note\">" + markup_text(Line(Printable{note})) + "</p>\n";
}

} // namespace perfring::detail
