#include "read/cells.hpp"
#include "read/json_fields.hpp"
#include "record/lane.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <tuple>
#include <utility>

namespace perfring::detail {
namespace {

constexpr std::size_t MAX_BYTES = std::size_t{512} << 20U;

struct Slice {
    std::string_view name;
    std::int64_t start_ns = 0;
    std::int64_t end_ns = 0;
    bool is_frame = false;
};

struct Track {
    std::string_view name{};
    std::vector<Slice> slices{};
    std::vector<std::size_t> open{};
};

using Tracks = std::map<std::string, Track>;

std::int64_t ns_of(const Fields& event, std::string_view key) {
    // Some writers put their numbers in quotes.
    const std::optional<Element> value = event.find(key);
    const std::optional<double> us =
        value && value->is_string() ? number_in(event.text(key)) : event.real(key);
    if (!us || std::abs(*us) > 4e15) {
        throw Damage(in_quotes(key) + " is not a time in microseconds");
    }
    // In two parts, since a double of nanoseconds since 1970 would lose the last few.
    return static_cast<std::int64_t>(*us) * 1000 + std::llround((*us - std::trunc(*us)) * 1000);
}

void take_event(const Fields& event, const std::string& frame_span, Tracks& tracks) {
    const auto id = [&](std::string_view key) {
        const std::optional<Element> value = event.find(key);
        return value ? simdjson::minify(*value) : std::string();
    };
    const std::string_view phase = event.text("ph");
    if (phase != "X" && phase != "B" && phase != "E" && phase != "M") {
        return;
    }
    Track& track = tracks[id("pid") + " " + id("tid")];
    const std::string_view name = event.text("name");
    if (phase == "M") {
        const std::optional<Fields> arguments = event.find<Fields>("args");
        track.name = name == "thread_name" && arguments ? arguments->text("name") : track.name;
    } else if (phase != "E") {
        const bool is_frame = frame_span.empty() ? simplified(name) == "frame"
                                                 : name.find(frame_span) != std::string_view::npos;
        const std::int64_t start_ns = ns_of(event, "ts");
        if (phase == "B") {
            track.open.push_back(track.slices.size());
        }
        track.slices.push_back(
            {name, start_ns,
             phase == "B" ? INT64_MAX : start_ns + std::max<std::int64_t>(ns_of(event, "dur"), 0),
             is_frame});
    } else if (!track.open.empty()) {
        Slice& slice = track.slices[track.open.back()];
        slice.end_ns = std::max(ns_of(event, "ts"), slice.start_ns);
        track.open.pop_back();
    }
}

[[noreturn]] void refuse_for_want_of_frames(const Tracks& tracks, const std::string& frame_span) {
    // The likeliest is the event that covers the most time, of those that recur.
    std::map<std::string_view, std::pair<double, std::uint64_t>> totals;
    for (const auto& [key, track] : tracks) {
        for (const Slice& slice : track.slices) {
            auto& [ns, count] = totals[slice.name];
            ns +=
                slice.end_ns != INT64_MAX ? static_cast<double>(slice.end_ns - slice.start_ns) : 0;
            ++count;
        }
    }
    std::erase_if(totals, [](const auto& entry) { return entry.second.second < 2; });
    Line why(frame_span.empty()
                 ? "it marks no frames"
                 : "under two events have " + in_quotes(frame_span) + " in their name",
             "; name an event that runs once a frame with --frame-span",
             totals.empty() ? "" : ", such as");
    for (int count = 0; count < 4 && !totals.empty(); ++count) {
        const auto best =
            std::ranges::max_element(totals, {}, [](const auto& entry) { return entry.second; });
        why << (count == 0 ? " " : ", ") << in_quotes(best->first) << " ("
            << Grouped{best->second.second} << " times)";
        totals.erase(best);
    }
    throw Refusal(why.c_str());
}

/// Deals slices out to the frames that they fall in.
class Dealer {
public:
    Dealer(RunBuilder& run, std::vector<std::int64_t> edges_ns)
        : run_(run), edges_ns_(std::move(edges_ns)), spans_(edges_ns_.size() - 1) {}

    void deal(Track& track, std::uint16_t thread);
    void add_frames();

private:
    void clip_to_frames(const Slice& slice, StoredSpan span);

    RunBuilder& run_;
    std::vector<std::int64_t> edges_ns_;
    std::vector<std::vector<StoredSpan>> spans_;
    std::map<std::tuple<std::uint32_t, bool, std::string_view>, std::uint32_t> paths_;
    std::size_t total_spans_ = 0;
};

void Dealer::clip_to_frames(const Slice& slice, StoredSpan span) {
    const std::size_t after =
        magnitude(std::ranges::upper_bound(edges_ns_, slice.start_ns) - edges_ns_.begin());
    for (std::size_t frame = excess(after, 1);
         frame < spans_.size() && (edges_ns_[frame] < slice.end_ns || frame + 1 == after);
         ++frame) {
        const std::int64_t from = edges_ns_[frame];
        const std::int64_t to = edges_ns_[frame + 1];
        span.start_ticks = magnitude(std::max(slice.start_ns, from) - from);
        span.end_ticks = magnitude(std::min(slice.end_ns, to) - from);
        span.flags = static_cast<std::uint8_t>((slice.start_ns < from ? BEGAN_EARLIER : 0U) |
                                               (slice.end_ns > to ? ENDS_LATER : 0U));
        spans_[frame].push_back(span);
        if (++total_spans_ > 20'000'000) {
            throw Refusal("it is past the limit of 20 million spans for a Chrome trace");
        }
    }
}

void Dealer::deal(Track& track, std::uint16_t thread) {
    run_.name_thread(thread, run_.keep(track.name));
    std::ranges::stable_sort(track.slices, [](const Slice& a, const Slice& b) {
        return std::tie(a.start_ns, b.end_ns) < std::tie(b.start_ns, a.end_ns);
    });
    std::vector<std::pair<std::int64_t, std::uint32_t>> around; // ends and paths
    for (Slice slice : track.slices) {
        while (!around.empty() && around.back().first <= slice.start_ns) {
            around.pop_back();
        }
        // An event that is called "frame" says nothing that the frame does not.
        if (around.size() == MAX_DEPTH || (slice.is_frame && simplified(slice.name) == "frame")) {
            continue;
        }
        const auto [parent_end_ns, parent] =
            around.empty() ? std::pair(INT64_MAX, 0U) : around.back();
        std::uint32_t& path = paths_[{parent, thread == 0, slice.name}];
        if (path == 0) {
            path = run_.add_path(
                {.parent = parent, .name = run_.keep(slice.name), .frame_thread = thread == 0});
        }
        slice.end_ns = std::min(slice.end_ns, parent_end_ns);
        clip_to_frames(slice, {0, 0, path, thread, static_cast<std::uint8_t>(around.size()), 0});
        around.emplace_back(slice.end_ns, path);
    }
}

void Dealer::add_frames() {
    for (std::size_t index = 0; index < spans_.size(); ++index) {
        const std::uint64_t ns = magnitude(edges_ns_[index + 1] - edges_ns_[index]);
        run_.add_frame({.frame = index + 1,
                        .start_ns = magnitude(edges_ns_[index] - edges_ns_[0]),
                        .times = {ns, ns}},
                       std::exchange(spans_[index], {}));
    }
}

/// A writer that was killed leaves the list of events open, which the format allows.
simdjson::simdjson_result<Element> parse_and_close(simdjson::dom::parser& parser, std::string& text,
                                                   const Reading& reading) {
    const auto whole = parser.parse(text);
    if (whole.error() == simdjson::SUCCESS) {
        return whole;
    }
    const std::string_view ending = text[text.find_first_of("[{")] == '[' ? "]" : "]}";
    for (int attempt = 0; attempt < 4 && text.rfind('}') != std::string::npos; ++attempt) {
        const std::size_t end = text.rfind('}');
        text.resize(end + 1);
        if (const auto closed = parser.parse(text.append(ending));
            closed.error() == simdjson::SUCCESS) {
            reading.warn("it ends in the middle of its events; those before were read");
            return closed;
        }
        text.resize(end);
    }
    return whole;
}

} // namespace

void read_chrome(const Reading& reading) {
    reading.result.format = "Chrome trace";
    std::string text = reading.source.rest(MAX_BYTES);
    simdjson::dom::parser parser;
    Element root;
    if (const simdjson::error_code error = parse_and_close(parser, text, reading).get(root)) {
        throw Refusal(std::string("it is not JSON: ") + simdjson::error_message(error));
    }
    const std::optional<Element> events =
        root.is_array() ? root : Fields(root, "the file").find("traceEvents");
    if (!events) {
        throw Refusal(
            "it is JSON, but neither a perfring trace nor a Chrome trace with \"traceEvents\"");
    }
    Tracks tracks;
    for (const Element event : as<simdjson::dom::array>(*events, "traceEvents")) {
        take_event(Fields(event, "an event"), reading.options.frame_span, tracks);
    }

    const auto frames_in = [](const auto& entry) {
        return std::ranges::count_if(entry.second.slices, &Slice::is_frame);
    };
    const auto main = std::ranges::max_element(tracks, {}, frames_in);
    if (main == tracks.end() || frames_in(*main) < 2) {
        refuse_for_want_of_frames(tracks, reading.options.frame_span);
    }
    std::vector<std::int64_t> edges_ns;
    for (const Slice& slice : main->second.slices) {
        if (slice.is_frame) {
            edges_ns.push_back(slice.start_ns);
        }
    }
    std::ranges::sort(edges_ns);
    Dealer dealer(reading.run, std::move(edges_ns));
    dealer.deal(main->second, 0);
    std::uint64_t threads = 0;
    for (auto& [key, track] : tracks) {
        if (key != main->first && !track.slices.empty()) {
            reading.run.name_thread(++threads);
            dealer.deal(track, static_cast<std::uint16_t>(threads));
        }
    }
    dealer.add_frames();
}

} // namespace perfring::detail
