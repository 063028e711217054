#pragma once

#include "report/figures.hpp"

#include <string>

namespace perfring::detail {

/// The part of a run that a picture shows, with the words and figures for it.
struct PictureSubject {
    /// A range of one frame stands for that frame or its hitch, among the frames around it.
    PictureSubject(const Capture& run, FrameRange chosen);

    const Capture& capture;
    bool is_whole_run;
    std::span<const FrameRecord> frames;
    std::vector<const Hitch*> hitches;  ///< all that the graph marks
    std::vector<const Hitch*> numbered; ///< the few that are explained, worst first
    std::string finding;
    TimeStats times{};
    std::string over_budget;
};

} // namespace perfring::detail
