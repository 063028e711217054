#include "model/run_outline.hpp"

#include <algorithm>
#include <utility>

namespace perfring::detail {
namespace {

/// A hitch is kept before a longer frame that is none, as on a loading screen.
RunOutline::Stretch worse_of(const RunOutline::Stretch& a, const RunOutline::Stretch& b) noexcept {
    return std::ranges::max(a, b, {}, [](const RunOutline::Stretch& stretch) {
        return std::pair(stretch.status == FrameStatus::hitch, stretch.frame_ns);
    });
}

} // namespace

void RunOutline::halve() noexcept {
    for (std::size_t index = 0; index < MOST_STRETCHES / 2; ++index) {
        stretches_[index] = worse_of(stretches_[2 * index], stretches_[2 * index + 1]);
    }
    std::fill(stretches_.begin() + MOST_STRETCHES / 2, stretches_.end(), Stretch{});
    used_ = (used_ + 1) / 2;
    stretch_ns_ *= 2;
}

void RunOutline::add(const FrameRecord& frame) noexcept {
    if (frame.status == FrameStatus::pause) {
        return;
    }
    add(Point{{frame.frame, frame.times.frame_ns, frame.status}, frame.start_ns});
}

void RunOutline::add(const Point& point) noexcept {
    while (point.start_ns / stretch_ns_ >= MOST_STRETCHES) {
        halve();
    }
    const std::size_t index = point.start_ns / stretch_ns_;
    stretches_[index] = worse_of(point, stretches_[index]);
    used_ = std::max(used_, index + 1);
}

std::vector<RunOutline::Point> RunOutline::points() const {
    std::vector<Point> points;
    for (std::size_t index = 0; index < used_; ++index) {
        if (stretches_[index].frame != 0) {
            points.push_back({stretches_[index], index * stretch_ns_});
        }
    }
    return points;
}

} // namespace perfring::detail
