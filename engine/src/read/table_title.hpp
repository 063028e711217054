#pragma once

#include <perfring/run_details.hpp>

#include <string>
#include <string_view>
#include <vector>

namespace perfring::detail {

/// The lines above a table's headings or first number. Some tools name the machine there. If no
/// known headings follow, they show what kind of table it is.
class TableTitle {
public:
    void add(std::string_view line);

    /// Fills in what MangoHud's or CapFrameX's title says.
    void describe(RunDetails& details) const;
    [[nodiscard]] bool is_mangohud_summary() const;
    /// The last line that has any words, or empty.
    [[nodiscard]] std::string_view last() const noexcept;
    /// Throws Refusal if that line heads the bare numbers below it, and they are not frame times.
    /// `first_number` is the first of them.
    void check_heads_times(std::string_view first_number) const;
    /// Throws Refusal for a file that has neither known headings nor bare numbers.
    [[noreturn]] void refuse() const;

private:
    std::vector<std::string> lines_; // those that have any words or numbers
    bool ends_with_blank_ = false;
};

/// Throws Refusal, and names the headings in `line`. `why` completes "its headings are A, B, and".
[[noreturn]] void refuse_headings(std::string_view line, std::string_view why);

} // namespace perfring::detail
