// A verdict in words. This is the only place that writes one.
#pragma once

#include "base/text.hpp"
#include "model/hitch_record.hpp"

namespace perfring::detail {

/// The public view of a HitchRecord, with its sentence rendered: "Frame 4812 took 71.2 ms (typical
/// 16.4): +52.3 ms in update/stream/load_chunk, blocked on disk; 14 calls, typical 0". `hitch` has
/// no frames, and points into both this object and the record.
class WordedHitch {
public:
    WordedHitch(const HitchRecord& record, std::span<const PathInfo> paths) noexcept;

    Hitch hitch;

private:
    static constexpr std::size_t MAX_SUSPECT_BYTES = 1000;

    TextBuffer<MAX_SUSPECT_BYTES + 8> suspect_;
    Line text_;
    Line headline_;
    FixedList<StateValue, GameState::MAX_KEYS> state_;
};

/// The sentence for a hitch from a file, with other words for its blamed calls. A file keeps all of
/// the Finding that such a sentence needs, except for the name of a suspect's thread.
void rewrite_sentence(TextWriter& out, const Hitch& hitch, std::string_view where,
                      std::span<const PathInfo> paths) noexcept;

} // namespace perfring::detail
