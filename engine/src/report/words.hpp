// The short phrases that every view shares.
#pragma once

#include <perfring/capture.hpp>

#include "base/text.hpp"
#include "base/time_stats.hpp"

#include <optional>

namespace perfring::detail {

/// Shown in place of a figure that there is too little data for.
inline constexpr std::string_view NO_DATA = "n/a";

using Word = TextBuffer<48>;

/// The parts, written one after another as a Line writes them, in a string.
template <class... Parts>
std::string join_text(const Parts&... parts) {
    return Line(parts...).c_str();
}

/// "16.4", or NO_DATA.
Word ms_text(std::optional<std::uint64_t> ns, int decimals = 1) noexcept;
/// "71 ms", "3.0 s", "12 min", "2.5 h"
Word duration_text(std::uint64_t ns) noexcept;
/// The same, but with a decimal under a second: "71.2 ms"
Word exact_duration_text(std::uint64_t ns) noexcept;
/// "disk" for "io". A cause from a later release is returned as it is.
std::string_view cause_word(std::string_view cause) noexcept;
/// For a list: the mechanism's label, or else the cause's word.
std::string_view reason_word(std::string_view cause, std::string_view mechanism) noexcept;
/// For a narrow label: "step" for "game::Flock::step".
std::string_view unqualified(std::string_view function) noexcept;
/// The innermost name of a path, or "no suspect".
std::string_view suspect_name(const Capture& capture, std::uint32_t path) noexcept;
/// The same, except that the hitch's function or its rival comes first, if that is known.
std::string_view suspect_name(const Capture& capture, const Hitch& hitch) noexcept;
/// Its name, or words for the part of a run that comes before any section.
constexpr std::string_view section_name(const SectionSummary& section) noexcept {
    return section.name.empty() ? "(no section)" : section.name;
}
/// "update/ai", "(untracked): load_level", "(anywhere)" or "(no suspect)". It is not printable yet.
std::string group_text(const Capture& capture, const HitchGroup& group);

/// "60.0 fps · 1% low ...", with both definitions named. Nothing for no frames.
void write_rates(TextWriter& out, const TimeStats& frames) noexcept;
/// "disk, 210 ms lost, every 5.0 s"
void write_pattern(TextWriter& out, const HitchGroup& group) noexcept;
/// What follows the time lost in that: ", every 5.0 s". May write nothing.
void write_traits(TextWriter& out, const HitchGroup& group) noexcept;
/// "pack.cpp:51 · 52 of the 55 ms lost · level: caves". May write nothing.
void write_place(TextWriter& out, const Hitch& hitch) noexcept;
/// "Try: read it on a worker, or while loading.", or empty. It is printable.
std::string advice_text(std::string_view advice);
/// "1:20", for a time since the run began.
Word clock_text(std::uint64_t ns) noexcept;
/// "71 ms at 1:20"
Word size_and_time(const Hitch& hitch) noexcept;
/// The headline, and under it the place, the advice and the sentence. Each line starts with
/// `indent`.
std::string verdict_lines(const Hitch& hitch, std::string_view indent);
/// "span "spawn" is growing by 12.0 KB a second, over the last 11.0 s"
void write_growth(TextWriter& out, const HeapGrowth& growth) noexcept;
/// "on the CPU 9.1 ms (3.0), queued ...", with typical values in brackets. May write nothing.
void write_activity(TextWriter& out, const Hitch& hitch) noexcept;

} // namespace perfring::detail
