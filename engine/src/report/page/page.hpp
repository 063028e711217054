// Puts a page together: one file, which needs no network.
#pragma once

#include <perfring/capture.hpp>

#include "report/report_style.hpp"

namespace perfring::detail {

struct PageParts {
    std::string finding{}; ///< printable, as is `details`
    std::string details{};
    std::string_view body{}; ///< HTML
    std::string data{};      ///< JSON, which the script finds in `data`
    std::string script{};    ///< it may use dom.js, chart.js and verdict.js
};

[[nodiscard]] std::string page_of(const PageParts& parts, const ReportStyle& style);
/// The name that a page's script and style have for one of the palette's colours.
[[nodiscard]] std::string_view colour_name(Rgb colour) noexcept;

[[nodiscard]] std::string run_page(const Capture& capture, const ReportStyle& style);

} // namespace perfring::detail
