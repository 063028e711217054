// The words for a run's stutter, and for the problems that no single frame is to blame for.
#pragma once

#include "report/palette.hpp"
#include "report/words.hpp"

#include <string>
#include <vector>

namespace perfring::detail {

/// "12.4", or NO_DATA.
Word stutter_number(const Stutter& stutter) noexcept;
/// "Stutter 12.4 ms/s (bad)", or empty if there was no play to judge. A run with a beat or judder
/// is never called smooth.
Word stutter_text(const RunSummary& run) noexcept;
/// Quiet while the run is smooth.
Rgb stutter_colour(const Stutter& stutter) noexcept;

/// "60 fps cap on 144 Hz"
Word beat_rates(const Beat& beat) noexcept;
/// "38% of frames"
Word judder_share(const Judder& judder) noexcept;

/// A beat, judder or a trend, in words. All of them are printable.
struct RunProblem {
    std::string_view kind;  ///< "beat", "judder" or "trend"
    std::string_view title; ///< the same with a capital
    std::string brief;      ///< for a narrow list
    std::string text;       ///< one sentence, without its full stop
    std::string advice;     ///< what to try, in the form of Hitch::advice
};

RunProblem describe_trend(const Capture& capture, const Trend& trend);
/// The run's beat and then its judder, where it has them.
std::vector<RunProblem> pacing_problems(const RunSummary& run);
/// Those, and then its trends.
std::vector<RunProblem> run_problems(const Capture& capture);
/// "a beat, judder and 2 trends", or empty.
std::string problems_text(const RunSummary& run);

} // namespace perfring::detail
