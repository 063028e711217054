#include "read/chrome_events.hpp"

#include "read/cells.hpp"
#include "read/event_list.hpp"
#include "read/json_values.hpp"

#include <algorithm>
#include <cmath>

namespace perfring::detail {
namespace {

constexpr std::size_t MAX_BYTES = std::size_t{512} << 20U;
constexpr std::size_t MAX_EVENT_NESTING = 256;

std::int64_t ns_of(JsonObject event, std::string_view key) {
    std::optional<double> us = 0;
    if (const std::optional<Element> value = value_at(event, key)) {
        // Some writers put their numbers in quotes.
        us = value->is_string() ? number_in(text_at(event, key)) : as<double>(*value, key);
    }
    if (!us || std::abs(*us) > 3e15) {
        throw Damage(in_quotes(key) + " is not a time in microseconds");
    }
    // In two parts, since a double of nanoseconds since 1970 would lose the last few.
    return static_cast<std::int64_t>(*us) * 1000 + std::llround((*us - std::trunc(*us)) * 1000);
}

bool has_frame_number(JsonObject event) {
    JsonObject arguments;
    return event["args"].get(arguments) == simdjson::SUCCESS && value_at(arguments, "frame");
}

/// The format has replaced "I" by "i", and "S" by "b". "R" is a mark.
std::optional<ChromeKind> kind_of(std::string_view phase) noexcept {
    if (phase == "X" || phase == "B") {
        return ChromeKind::slice;
    }
    if (phase == "i" || phase == "I" || phase == "R") {
        return ChromeKind::instant;
    }
    if (phase == "b" || phase == "S") {
        return ChromeKind::async_begin;
    }
    return phase == "n" ? std::optional(ChromeKind::async_instant) : std::nullopt;
}

void take_event(JsonObject event, RunBuilder& run, ChromeEvents& events) {
    const auto id = [&](std::string_view key) {
        const std::optional<Element> value = value_at(event, key);
        return value ? simdjson::minify(*value) : std::string();
    };
    const std::string_view phase = text_at(event, "ph");
    const std::optional<ChromeKind> kind = kind_of(phase);
    if (!kind && phase != "E" && phase != "M") {
        return;
    }
    const std::string thread = id("pid") + " " + id("tid");
    const std::string_view name = run.keep(text_at(event, "name"));
    events.starts_like_export |=
        events.tracks.empty() && thread == "1 1" && name == "thread_name" && value_at(event, "ts");
    ChromeTrack& track = events.tracks[thread];
    if (kind) {
        const std::int64_t start_ns = ns_of(event, "ts");
        const std::int64_t ns = phase == "X" ? std::max<std::int64_t>(ns_of(event, "dur"), 0) : 0;
        track.events.push_back({name, start_ns, phase == "B" ? INT64_MAX : start_ns + ns, *kind,
                                phase == "X" && name == "frame" && has_frame_number(event)});
        if (phase == "B") {
            track.open.push_back(track.events.size() - 1);
        }
    } else if (phase == "E" && !track.open.empty()) {
        ChromeEvent& slice = track.events[track.open.back()];
        slice.end_ns = std::max(ns_of(event, "ts"), slice.start_ns);
        track.open.pop_back();
    } else if (const std::optional<Element> arguments = value_at(event, "args");
               arguments && phase == "M" && name == "thread_name") {
        track.name = run.keep(text_at(as<JsonObject>(*arguments, "args"), "name"));
    }
}

} // namespace

ChromeEvents read_chrome_events(const Reading& reading) {
    ChromeEvents events;
    const std::string text = reading.source.rest(MAX_BYTES, events.damage);
    EventList list(text);
    simdjson::dom::parser parser = json_parser(MAX_EVENT_NESTING);
    try {
        while (const std::optional<std::string_view> event = list.next()) {
            Element element;
            if (const simdjson::error_code error =
                    parser.parse(event->data(), event->size(), false).get(element)) {
                refuse_json(error, MAX_EVENT_NESTING);
            }
            take_event(as<JsonObject>(element, "an event"), reading.run, events);
        }
    } catch (const Damage& damage) {
        events.damage = damage.what();
    }
    if (!events.damage.empty()) {
        events.damage.insert(0, "line " + std::to_string(list.line_number()) + ": ");
    } else if (list.is_torn()) {
        reading.warn("it ends in the middle of its events; those before were read");
    }
    return events;
}

} // namespace perfring::detail
