#include "report/picture/picture_subject.hpp"

#include "base/arithmetic.hpp"
#include "model/hitch_record.hpp"
#include "report/headline.hpp"
#include "report/words.hpp"

#include <algorithm>

namespace perfring::detail {
namespace {

constexpr std::size_t MOST_NUMBERED = 3;
constexpr std::uint64_t FRAMES_AROUND = 90;

/// `hitch` is the one that was chosen, or null.
std::span<const FrameRecord> frames_for(const Capture& run, FrameRange chosen, const Hitch* hitch) {
    const std::uint64_t around = chosen.first == chosen.last ? FRAMES_AROUND : 0;
    const std::span<const FrameRecord> frames =
        frames_between(run.frames(), excess(chosen.first, around), chosen.last + around);
    // An old hitch has only the frames that were kept with it.
    return hitch != nullptr && (frames.empty() || hitch->frame < frames.front().frame)
               ? hitch->frames
               : frames;
}

std::string range_finding(std::span<const FrameRecord> frames,
                          std::span<const Hitch* const> worst_first) {
    if (frames.empty()) {
        return "No frames";
    }
    const auto count = to_unsigned(
        std::ranges::count_if(worst_first, [](const Hitch* hitch) { return is_stutter(*hitch); }));
    Line text("From ", clock_text(frames.front().start_ns), " to ",
              clock_text(frames.back().start_ns + frames.back().times.frame_ns), ", frames ",
              frames.front().frame, " to ", frames.back().frame, ": ");
    if (count == 0) {
        return (text << "no hitches").c_str();
    }
    return (text << Count{count, "hitch", "hitches"} << "; worst "
                 << size_and_time(*worst_first[0]))
        .c_str();
}

} // namespace

PictureSubject::PictureSubject(const Capture& run, FrameRange chosen)
    : capture(run), is_whole_run(chosen == FrameRange{}), hitches(worst_hitches(run, SIZE_MAX)) {
    const Hitch* const one = chosen.first == chosen.last ? hitch_of(run, chosen.first) : nullptr;
    frames = frames_for(run, chosen, one);
    std::erase_if(hitches, [&](const Hitch* hitch) {
        return hitch->kind == HitchKind::pause ||
               (!is_whole_run && frames_between(frames, hitch->frame, hitch->frame).empty());
    });
    numbered = hitches;
    numbered.resize(std::min(hitches.size(), MOST_NUMBERED));
    if (is_whole_run) {
        finding = detail::finding(run);
        times = run.summary().frame;
        over_budget = over_budget_text(run);
        return;
    }
    const FrameFigures figures = frame_figures(frames);
    finding = range_finding(frames, hitches);
    times = figures.frame;
    over_budget =
        join_text(Grouped{figures.over_budget}, " of ", Grouped{times.count}, " over budget");
    if (one != nullptr && one->kind != HitchKind::pause) {
        numbered = {one};
        finding = join_text(size_and_time(*one), ": ", one->headline);
    }
}

} // namespace perfring::detail
