#pragma once

#include <perfring/capture.hpp>

#include <span>
#include <vector>

namespace perfring::detail {

/// A live capture's whole run as a row of frames that a FrameChart can draw: the slowest of each
/// stretch of time. Each has only its number, its length and its status, and starts when its
/// stretch does. A stretch with no frame has one of no length.
class WholeRun {
public:
    /// Valid until the next call.
    [[nodiscard]] std::span<const FrameRecord> frames_of(const Capture& capture);

private:
    std::vector<FrameRecord> frames_;
};

} // namespace perfring::detail
