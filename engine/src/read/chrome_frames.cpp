#include "read/chrome_frames.hpp"

#include "read/cells.hpp"

#include <algorithm>
#include <ranges>
#include <set>

namespace perfring::detail {
namespace {

/// For each name, the time that its events cover and then how many they are.
using NameTotals = std::map<std::string_view, std::pair<double, std::uint64_t>>;

double ns_covered(const ChromeEvent& event) noexcept {
    return event.end_ns != INT64_MAX ? static_cast<double>(event.end_ns - event.start_ns) : 0;
}

NameTotals totals_by_name(const ChromeEvents& events) {
    NameTotals totals;
    for (const auto& [key, track] : events.tracks) {
        for (const ChromeEvent& event : track.events) {
            totals[event.name].first += ns_covered(event);
            ++totals[event.name].second;
        }
    }
    return totals;
}

/// The few that cover the most time, since those are the likeliest to be frames.
std::string likeliest(NameTotals totals) {
    std::string list;
    for (int count = 0; count < 4 && !totals.empty(); ++count) {
        const auto best =
            std::ranges::max_element(totals, {}, [](const auto& entry) { return entry.second; });
        list += Line(count == 0 ? "" : ", ", in_quotes(best->first), " (",
                     Count{best->second.second, "time", "times"}, ')');
        totals.erase(best);
    }
    return list;
}

std::string without_digits(std::string_view name) {
    std::string letters(name);
    std::erase_if(letters, [](char letter) { return letter >= '0' && letter <= '9'; });
    return letters;
}

/// The names of the events that start frames. They differ at most in their numbers.
std::set<std::string_view> frame_names(NameTotals totals, const std::string& frame_span) {
    if (totals.contains(frame_span) && !frame_span.empty()) {
        return {totals.find(frame_span)->first};
    }
    std::erase_if(totals, [&](const auto& entry) {
        return frame_span.empty() ? !is_named_frame(entry.first)
                                  : entry.first.find(frame_span) == std::string_view::npos;
    });
    std::map<std::string, std::uint64_t> counts;
    for (const auto& [name, total] : totals) {
        counts[without_digits(name)] += total.second;
    }
    // An event that happens once cannot be meant.
    std::erase_if(totals,
                  [&](const auto& entry) { return counts[without_digits(entry.first)] < 2; });
    std::erase_if(counts, [](const auto& entry) { return entry.second < 2; });
    if (counts.size() > 1 && !frame_span.empty()) {
        throw Refusal("several events have " + in_quotes(frame_span) +
                      " in their name; give --frame-span one of " + likeliest(totals));
    }
    const auto names = std::views::keys(totals);
    return {names.begin(), names.end()};
}

/// In order of time, and all of one kind.
std::vector<ChromeEvent> frame_starts(const ChromeTrack& track,
                                      const std::set<std::string_view>& names) {
    std::vector<ChromeEvent> starts;
    std::ranges::copy_if(track.events, std::back_inserter(starts),
                         [&](const ChromeEvent& event) { return names.contains(event.name); });
    if (!starts.empty()) {
        const ChromeKind kind = std::ranges::min(starts, {}, &ChromeEvent::kind).kind;
        std::erase_if(starts, [&](const ChromeEvent& event) { return event.kind != kind; });
    }
    std::ranges::stable_sort(starts, {}, &ChromeEvent::start_ns);
    return starts;
}

/// In perfring's export each event is a whole frame, and a gap is time that was not recorded. In
/// other tools' traces an event covers only the frame's work.
bool are_whole_frames(std::span<const ChromeEvent> starts) noexcept {
    std::size_t gaps = 0;
    for (std::size_t index = 1; index < starts.size(); ++index) {
        gaps += starts[index].start_ns - 2 > starts[index - 1].end_ns ? 1U : 0U;
    }
    return gaps * 2 <= starts.size() && std::ranges::all_of(starts, &ChromeEvent::has_frame_number);
}

double ns_in_slices(const ChromeTrack& track) noexcept {
    double ns = 0;
    for (const ChromeEvent& event : track.events) {
        ns += ns_covered(event);
    }
    return ns;
}

[[noreturn]] void refuse_without_frames(NameTotals totals, const std::string& frame_span) {
    std::erase_if(totals, [](const auto& entry) { return entry.second.second < 2; });
    throw Refusal((frame_span.empty()
                       ? "it marks no frames"
                       : "under two events have " + in_quotes(frame_span) + " in their name") +
                  "; name an event that runs once a frame with --frame-span" +
                  (totals.empty() ? "" : ", such as " + likeliest(totals)));
}

} // namespace

bool is_named_frame(std::string_view name) {
    return name.size() < 32 && without_digits(simplified(name)) == "frame";
}

ChromeFrames find_chrome_frames(ChromeEvents& events, const std::string& frame_span) {
    const NameTotals totals = totals_by_name(events);
    const std::set<std::string_view> names = frame_names(totals, frame_span);
    ChromeFrames found;
    std::vector<ChromeEvent> starts;
    for (auto& [key, track] : events.tracks) {
        if (std::vector<ChromeEvent> own = frame_starts(track, names); own.size() > starts.size()) {
            starts = std::move(own);
            found.frame_thread = &track;
        }
    }
    const bool are_whole = events.starts_like_export && are_whole_frames(starts);
    for (std::size_t index = 0; index + (are_whole ? 0 : 1) < starts.size(); ++index) {
        const std::int64_t next_ns =
            index + 1 < starts.size() ? starts[index + 1].start_ns : INT64_MAX;
        found.frames.push_back({starts[index].start_ns,
                                are_whole ? std::min(starts[index].end_ns, next_ns) : next_ns});
    }
    if (found.frames.empty() && !events.damage.empty()) {
        throw Damage(events.damage);
    }
    if (found.frames.empty()) {
        refuse_without_frames(totals, frame_span);
    }
    // Frames may be marked for the whole process, on a track that is no thread.
    if (ns_in_slices(*found.frame_thread) == 0 && starts[0].kind != ChromeKind::slice) {
        const auto ns_of_track = [](const auto& entry) { return ns_in_slices(entry.second); };
        found.frame_thread = &std::ranges::max_element(events.tracks, {}, ns_of_track)->second;
    }
    return found;
}

} // namespace perfring::detail
