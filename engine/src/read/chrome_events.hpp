// The events of a Chrome trace, by thread, before they are divided into frames.
#pragma once

#include "read/readers.hpp"

#include <map>
#include <string>
#include <vector>

namespace perfring::detail {

/// The kinds of event that can start a frame. Where a trace has several, the first is used.
enum class ChromeKind : std::uint8_t { slice, instant, async_begin, async_instant };

/// Only a slice has a duration. One that was begun and never ended has an `end_ns` of INT64_MAX.
struct ChromeEvent {
    std::string_view name;
    std::int64_t start_ns = 0;
    std::int64_t end_ns = 0;
    ChromeKind kind = ChromeKind::slice;
    bool has_frame_number = false;
};

/// The events of one thread.
struct ChromeTrack {
    std::string_view name{};
    std::vector<ChromeEvent> events{};
    std::vector<std::size_t> open{}; ///< indices of the slices that have not ended yet
};

struct ChromeEvents {
    std::map<std::string, ChromeTrack> tracks{};
    /// Its first event is the one that `perfring export` starts with.
    bool starts_like_export = false;
    std::string damage{}; ///< the error that stopped the reading, if any
};

[[nodiscard]] ChromeEvents read_chrome_events(const Reading& reading);

} // namespace perfring::detail
