#include "report/headline.hpp"

#include "analysis/hitch_groups.hpp"
#include "model/hitch_record.hpp"
#include "report/figures.hpp"
#include "report/smoothness.hpp"

#include <algorithm>

namespace perfring::detail {

std::string finding(const Capture& capture) {
    const RunSummary& run = capture.summary();
    const Hang* const hang = capture.hang();
    const char* const ending =
        capture.details().ended == RunEnding::cut_short ? "; the run was cut short" : "";
    Line text;
    if (hang != nullptr) {
        text << "Hung in frame " << hang->frame << (run.frame.count != 0 ? ", after " : "");
    }
    if (run.frame.count == 0) {
        return (hang != nullptr ? text : text << "No frames" << ending).c_str();
    }
    if (capture.details().sampled) {
        text << Count{run.frame.count, "sample", "samples"} << " over "
             << duration_text(run.duration_ns) << "; a sampled log cannot show hitches or stutter";
        return text.c_str();
    }
    if (hang == nullptr && run.stutter.ms_per_s()) {
        text << stutter_text(run) << ": ";
    }
    if (run.hitches == 0) {
        text << (text.view().empty() ? "No hitches" : "no hitches");
    } else {
        text << Count{run.hitches, "hitch", "hitches"};
    }
    if (run.slowdowns != 0) {
        text << " and " << Count{run.slowdowns, "slowdown", "slowdowns"};
    }
    text << " in " << duration_text(run.duration_ns);
    if (const std::uint64_t own = count_perfrings_own(run); own != 0) {
        text << ", " << Grouped{own} << " caused by perfring";
    }
    const auto worst = std::ranges::max_element(run.hitch_groups, {}, [](const HitchGroup& group) {
        return std::pair(!is_perfrings_own(group.origin), group.worst_ns);
    });
    if (worst != run.hitch_groups.end()) {
        text << "; worst " << Ms{worst->worst_ns} << " ms at ";
        if (const Hitch* const hitch = hitch_of(capture, worst->worst_frame)) {
            text << clock_text(hitch->start_ns);
        } else {
            text << "frame " << worst->worst_frame;
        }
    }
    if (const std::string problems = problems_text(run); !problems.empty()) {
        text << "; " << problems;
    }
    if (run.startup_hitches != 0) {
        text << "; " << run.startup_hitches << " at start-up left out";
    }
    if (run.pauses != 0) {
        text << "; " << Count{run.pauses, "pause", "pauses"} << " left out";
    }
    return (text << ending).c_str();
}

std::string details_text(const RunDetails& details, const std::string& source) {
    const auto join = [](std::string_view gap, std::initializer_list<std::string> parts) {
        std::string text;
        for (const std::string& part : parts) {
            text.append(text.empty() || part.empty() ? "" : gap).append(part);
        }
        return text;
    };
    const auto printable = [](std::string_view text) {
        return text.empty() ? "" : join_text(Printable{utf8_prefix(text, 200)});
    };
    const std::string machine =
        join(", ", {printable(details.cpu), printable(details.gpu), printable(details.os)});
    const std::string size = join_text(details.width, " × ", details.height);
    const std::string started = utc_text(details.started_unix_s, TimeStyle::minutes) + " UTC";
    return join(" · ", {source, printable(details.program), printable(details.build),
                        printable(details.workload), machine, details.width != 0 ? size : "",
                        details.started_unix_s != 0 ? started : ""});
}

std::string over_budget_text(const Capture& capture) {
    Line text(Grouped{capture.summary().over_budget}, " of ",
              Grouped{capture.summary().frame.count}, capture.details().sampled ? " samples" : "",
              " over budget");
    if (!capture.frames().empty()) {
        const FrameRecord& last = capture.frames().back();
        text << " (" << Ms{last.budget_ns} << (last.budget_inferred ? " ms, inferred)" : " ms)");
    }
    return text.c_str();
}

std::vector<const Hitch*> worst_hitches(const Capture& capture, std::size_t most) {
    std::vector<const Hitch*> worst;
    worst.reserve(capture.hitches().size());
    for (const Hitch& hitch : capture.hitches()) {
        worst.push_back(&hitch);
    }
    std::ranges::stable_sort(worst, std::greater{}, [](const Hitch* hitch) {
        return std::tuple(is_stutter(*hitch), hitch->kind != HitchKind::pause, hitch->frame_ns);
    });
    worst.resize(std::min(worst.size(), most));
    return worst;
}

} // namespace perfring::detail
