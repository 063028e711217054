// Works out where the frames of a Chrome trace begin and end.
#pragma once

#include "read/chrome_events.hpp"

namespace perfring::detail {

struct ChromeFrame {
    std::int64_t from_ns = 0;
    std::int64_t to_ns = 0;
    std::vector<StoredSpan> spans{};
};

struct ChromeFrames {
    std::vector<ChromeFrame> frames{};
    ChromeTrack* frame_thread = nullptr;
};

/// Whether the name is "frame", in any letter case and with any number: "Frame 812".
[[nodiscard]] bool is_named_frame(std::string_view name);
/// See ReadOptions::frame_span. It throws Refusal if it finds no frames, or Damage if the trace is
/// damaged too.
[[nodiscard]] ChromeFrames find_chrome_frames(ChromeEvents& events, const std::string& frame_span);

} // namespace perfring::detail
