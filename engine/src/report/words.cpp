#include "report/words.hpp"

#include "analysis/hitch_groups.hpp"
#include "analysis/mechanism.hpp"
#include "analysis/stack_text.hpp"
#include "base/arithmetic.hpp"
#include "base/tags.hpp"

#include <utility>

namespace perfring::detail {

Word ms_text(std::optional<std::uint64_t> ns, int decimals) noexcept {
    return ns ? Word(Ms{*ns, decimals}) : Word(NO_DATA);
}

Word duration_text(std::uint64_t ns) noexcept {
    const double seconds = to_ms(ns) / 1000;
    if (seconds < 0.9995) {
        return Word(Ms{ns, 0}, " ms");
    }
    if (seconds < 100) {
        return Word(Fixed{seconds}, " s");
    }
    return seconds < 6000 ? Word(Fixed{seconds / 60, 0}, " min")
                          : Word(Fixed{seconds / 3600}, " h");
}

Word exact_duration_text(std::uint64_t ns) noexcept {
    return ns < NS_PER_SECOND ? Word(Ms{ns}, " ms") : duration_text(ns);
}

std::string_view cause_word(std::string_view cause) noexcept {
    constexpr std::array<std::pair<std::string_view, std::string_view>, 4> WORDS = {
        {{"io", "disk"}, {"cpu", "CPU"}, {"gpu", "GPU"}, {"page_faults", "page faults"}}};
    const auto found = std::ranges::find(WORDS, cause, [](const auto& pair) { return pair.first; });
    return found != WORDS.end() ? found->second : cause;
}

std::string_view reason_word(std::string_view cause, std::string_view mechanism) noexcept {
    const Mechanism known = mechanism_named(mechanism);
    return known != Mechanism::none ? words_of(known).label : cause_word(cause);
}

std::string_view unqualified(std::string_view function) noexcept {
    const std::size_t last = function.rfind("::");
    return last != std::string_view::npos ? function.substr(last + 2) : function;
}

std::string_view suspect_name(const Capture& capture, std::uint32_t path) noexcept {
    return path != 0 && path < capture.paths().size() ? capture.paths()[path].name : "no suspect";
}

std::string_view suspect_name(const Capture& capture, const Hitch& hitch) noexcept {
    const Culprit rival =
        hitch.cause == "preempted" ? hitch.culprit.value_or(Culprit{}) : Culprit{};
    for (const std::string_view name : {rival.process, rival.thread, unqualified(hitch.function)}) {
        if (!name.empty()) {
            return name;
        }
    }
    return suspect_name(capture, hitch.suspect_path);
}

std::string group_text(const Capture& capture, const HitchGroup& group) {
    std::string text = group.path != 0           ? capture.path_text(group.path)
                       : group.mechanism.empty() ? "(no suspect)"
                                                 : "(anywhere)";
    return text.append(group.function.empty() ? "" : ": ").append(group.function);
}

void write_rates(TextWriter& out, const TimeStats& frames) noexcept {
    if (const std::optional<double> fps = fps_of(frames)) {
        out << Fixed{*fps} << " fps";
    }
    if (const std::optional<OnePercentLows> lows = one_percent_lows(frames)) {
        out << " · 1% low " << Fixed{lows->from_p99_fps} << " fps as 1000/p99, or "
            << Fixed{lows->from_slowest_fps} << " fps as 1000/(mean of the slowest 1%)";
    }
}

void write_pattern(TextWriter& out, const HitchGroup& group) noexcept {
    out << Printable{reason_word(group.cause, group.mechanism)} << ", "
        << duration_text(group.lost_ns) << " lost";
    write_traits(out, group);
}

void write_traits(TextWriter& out, const HitchGroup& group) noexcept {
    if (group.period_ns) {
        out << ", every " << duration_text(*group.period_ns);
    }
    if (group.first_run_only) {
        out << ", first run only";
    }
    if (!is_games_own(group.origin)) {
        out << (is_perfrings_own(group.origin) ? ", perfring's own" : ", not the game");
    }
}

void write_place(TextWriter& out, const Hitch& hitch) noexcept {
    std::string_view separator;
    const auto next = [&]() -> TextWriter& { return out << std::exchange(separator, " · "); };
    if (!hitch.file.empty()) {
        next() << Printable{hitch.file} << ':' << hitch.line;
    }
    if (hitch.site && hitch.site->function != hitch.function) {
        next() << "allocated in " << site_text(*hitch.site).view();
    }
    if (hitch.culprit && !hitch.culprit->file.empty()) {
        next() << "other thread at " << Printable{hitch.culprit->file} << ':'
               << hitch.culprit->line;
    }
    if (hitch.function_ns != 0 && hitch.frame_count > 1) {
        next() << "about " << duration_text(hitch.function_ns) << " of frame "
               << hitch.explained_frame;
    } else if (hitch.function_ns != 0) {
        next() << "about " << duration_text(std::min(hitch.function_ns, hitch.lost_ns))
               << " of the " << duration_text(hitch.lost_ns) << " lost";
    }
    for (const StateValue& state : hitch.state) {
        next() << Printable{state.name} << ": " << Printable{state.value};
    }
}

std::string advice_text(std::string_view advice) {
    return advice.empty() ? "" : join_text("Try: ", advice, '.');
}

Word clock_text(std::uint64_t ns) noexcept {
    const std::uint64_t seconds = ns / NS_PER_SECOND;
    return Word(seconds / 60, seconds % 60 < 10 ? ":0" : ":", seconds % 60);
}

Word size_and_time(const Hitch& hitch) noexcept {
    return Word(duration_text(hitch.frame_ns), " at ", clock_text(hitch.start_ns));
}

std::string verdict_lines(const Hitch& hitch, std::string_view indent) {
    std::string text =
        join_text(indent, size_and_time(hitch),
                  hitch.kind == HitchKind::startup ? ", at start-up" : "", "  ", hitch.headline) +
        '\n';
    Line place;
    write_place(place, hitch);
    for (const std::string& line :
         {std::string(place), advice_text(hitch.advice), std::string(hitch.text)}) {
        text += line.empty() ? "" : std::string(indent) + "    " + line + '\n';
    }
    return text;
}

void write_growth(TextWriter& out, const HeapGrowth& growth) noexcept {
    out << class_name(growth.tag_class) << " \"" << Printable{growth.name} << "\" is growing by "
        << Bytes{static_cast<std::uint64_t>(growth.bytes_per_second)} << " a second, over the last "
        << duration_text(growth.over_ns);
    if (growth.site) {
        out << ", mostly in " << site_text(*growth.site).view();
    }
}

void write_activity(TextWriter& out, const Hitch& hitch) noexcept {
    std::string_view separator;
    const auto write = [&](std::string_view label,
                           std::optional<std::uint64_t> ThreadActivity::* field, bool is_time) {
        const std::optional<std::uint64_t>& value = hitch.activity.*field;
        const std::uint64_t typical = (hitch.typical_activity.*field).value_or(0);
        if (!value || (*value == 0 && typical == 0)) {
            return;
        }
        out << std::exchange(separator, ", ") << label << ' ';
        if (is_time) {
            out << Ms{*value} << " ms (" << Ms{typical} << ')';
        } else {
            out << Grouped{*value} << " (" << Grouped{typical} << ')';
        }
    };
    write("on the CPU", &ThreadActivity::cpu_ns, true);
    write("queued", &ThreadActivity::queue_ns, true);
    write("sleeps", &ThreadActivity::voluntary_switches, false);
    write("page faults", &ThreadActivity::minor_faults, false);
    write("disk blocks", &ThreadActivity::io_blocks, false);
}

} // namespace perfring::detail
