#include "options.hpp"

#include <charconv>

namespace perfring::cli {
namespace {

/// Leaves `frame` as it is if the text is empty.
void parse_frame(const std::string& flag, std::string_view text, std::uint64_t& frame) {
    const char* const end = text.data() + text.size();
    // NOLINTNEXTLINE(bugprone-suspicious-stringview-data-usage): it is given the end
    if (const auto parsed = std::from_chars(text.data(), end, frame);
        !text.empty() && (parsed.ptr != end || parsed.ec != std::errc())) {
        throw CLI::ValidationError(flag, std::string(text) + " is not a whole number");
    }
}

} // namespace

void add_whole_option(CLI::App& command, const std::string& flag, std::uint64_t& frame,
                      const std::string& help) {
    command
        .add_option_function<std::string>(
            flag, [flag, &frame](const std::string& text) { parse_frame(flag, text, frame); }, help)
        ->type_name("N");
}

void add_choices(CLI::App& command, ReadOptions& options) {
    const auto take_range = [&options](const std::string& range) {
        const std::size_t colon = range.find(':');
        parse_frame("--frames", std::string_view(range).substr(0, colon), options.first_frame);
        parse_frame("--frames", std::string_view(range).substr(colon + 1), options.last_frame);
        if (colon == std::string::npos || options.first_frame > options.last_frame) {
            throw CLI::ValidationError("--frames",
                                       "it takes FIRST:LAST, as in 100:700, 100: or :700");
        }
    };
    const std::string group = "Choosing frames";
    command.add_option_function<std::string>("--frames", take_range, "Only these, both included")
        ->type_name("A:B")
        ->group(group);
    command.add_option("--section", options.section, "Only this section")
        ->type_name("NAME")
        ->group(group);
    command.add_option("--process", options.process, "Which process in a PresentMon log")
        ->type_name("NAME|PID")
        ->group(group);
    command
        .add_option("--frame-span", options.frame_span,
                    "The event that starts each frame of a Chrome trace")
        ->type_name("TEXT")
        ->group(group);
    command.add_option("--budget-ms", options.budget_ms, "Judge by this budget")
        ->type_name("N")
        ->group(group);
}

} // namespace perfring::cli
