#include "model/limits.hpp"
#include "read/chrome_frames.hpp"

#include <algorithm>
#include <map>
#include <tuple>
#include <utility>

namespace perfring::detail {
namespace {

/// Turns slices into spans, clipped to the frames that they overlap. Call add_track() for each
/// thread, and then add_frames() to pass the result to the RunBuilder.
class FrameSplitter {
public:
    FrameSplitter(RunBuilder& run, std::vector<ChromeFrame> frames)
        : run_(run), frames_(std::move(frames)) {}

    void add_track(ChromeTrack& track, std::uint16_t thread);
    void add_frames();

private:
    void clip_to_frames(const ChromeEvent& slice, StoredSpan span);

    RunBuilder& run_;
    std::vector<ChromeFrame> frames_;
    std::map<std::tuple<std::uint32_t, bool, std::string_view>, std::uint32_t> paths_;
    std::size_t total_spans_ = 0;
};

void FrameSplitter::clip_to_frames(const ChromeEvent& slice, StoredSpan span) {
    const std::int64_t end_ns = std::max(slice.end_ns, slice.start_ns + 1);
    auto frame = std::ranges::upper_bound(frames_, slice.start_ns, {}, &ChromeFrame::to_ns);
    for (; frame != frames_.end() && frame->from_ns < end_ns; ++frame) {
        auto& [from, to, spans] = *frame;
        span.start_ticks = to_unsigned(std::max(slice.start_ns, from) - from);
        span.end_ticks = to_unsigned(std::min(slice.end_ns, to) - from);
        span.flags = static_cast<std::uint8_t>((slice.start_ns < from ? BEGAN_EARLIER : 0U) |
                                               (slice.end_ns > to ? ENDS_LATER : 0U));
        spans.push_back(span);
        if (++total_spans_ > 20'000'000) {
            throw Refusal("it is past the limit of 20 million spans for a Chrome trace");
        }
    }
}

void FrameSplitter::add_track(ChromeTrack& track, std::uint16_t thread) {
    run_.name_thread(thread, track.name);
    std::ranges::stable_sort(track.events, [](const ChromeEvent& a, const ChromeEvent& b) {
        return std::tie(a.start_ns, b.end_ns) < std::tie(b.start_ns, a.end_ns);
    });
    std::vector<std::pair<std::int64_t, std::uint32_t>> parents; // their ends and paths
    for (ChromeEvent slice : track.events) {
        while (!parents.empty() && parents.back().first <= slice.start_ns) {
            parents.pop_back();
        }
        // An event called "frame" would only repeat the frame, so it does not become a span.
        if (parents.size() == MAX_DEPTH || slice.kind != ChromeKind::slice ||
            is_named_frame(slice.name)) {
            continue;
        }
        const auto [parent_end_ns, parent] =
            parents.empty() ? std::pair(INT64_MAX, 0U) : parents.back();
        std::uint32_t& path = paths_[{parent, thread == 0, slice.name}];
        if (path == 0) {
            path =
                run_.add_path({.parent = parent, .name = slice.name, .frame_thread = thread == 0});
        }
        slice.end_ns = std::min(slice.end_ns, parent_end_ns);
        clip_to_frames(slice, {0, 0, path, thread, static_cast<std::uint8_t>(parents.size()), 0});
        parents.emplace_back(slice.end_ns, path);
    }
}

void FrameSplitter::add_frames() {
    run_.close_paths();
    std::uint64_t number = 0;
    for (auto& [from, to, spans] : frames_) {
        run_.add_frame({.frame = ++number,
                        .start_ns = to_unsigned(from - frames_[0].from_ns),
                        .times = {to_unsigned(to - from), to_unsigned(to - from)}},
                       std::exchange(spans, {}));
    }
}

} // namespace

void read_chrome(const Reading& reading) {
    reading.result.format = "Chrome trace";
    ChromeEvents events = read_chrome_events(reading);
    ChromeFrames found = find_chrome_frames(events, reading.options.frame_span);
    reading.run.details().measures_busy = false;
    FrameSplitter splitter(reading.run, std::move(found.frames));
    splitter.add_track(*found.frame_thread, 0);
    std::uint64_t threads = 0;
    for (auto& [key, track] : events.tracks) {
        const bool has_slices =
            std::ranges::count(track.events, ChromeKind::slice, &ChromeEvent::kind) != 0;
        if (&track != found.frame_thread && has_slices) {
            reading.run.meet_thread(++threads);
            splitter.add_track(track, static_cast<std::uint16_t>(threads));
        }
    }
    splitter.add_frames();
    if (!events.damage.empty()) {
        throw Damage(events.damage);
    }
}

} // namespace perfring::detail
