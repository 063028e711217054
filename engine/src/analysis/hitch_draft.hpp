#pragma once

#include "analysis/stack_question.hpp"
#include "analysis/typicals.hpp"

#include <array>
#include <cstdint>
#include <span>

namespace perfring::detail {

/// The two frames before one, oldest first. Either may be null.
using EarlierFrames = std::array<const FrameRecord*, 2>;

/// The contexts of the last few frames that were hitches, kept until those frames have settled.
class RecentContexts {
public:
    void add(std::uint64_t frame, const FrameContext& context) noexcept {
        entries_[frame % entries_.size()] = {frame, context};
    }
    /// Null if it is not kept.
    [[nodiscard]] const FrameContext* find(std::uint64_t frame) const noexcept {
        const auto& [number, context] = entries_[frame % entries_.size()];
        return number == frame ? &context : nullptr;
    }

private:
    std::array<std::pair<std::uint64_t, FrameContext>, 16> entries_{};
};

/// One hitch or pause while its frames come in: its figures so far, and the Finding for its worst
/// frame. It changes nothing but itself, so a copy can be given frames that have not settled yet.
class HitchDraft {
public:
    /// What a frame is compared with.
    struct Baseline {
        const Typicals& typicals;
        std::span<const PathInfo> paths;
        std::string_view sleep_name; ///< see Evidence::sleep_name
        const RecentContexts& contexts;
    };

    [[nodiscard]] bool is_open() const noexcept { return record_.figures.frame_count != 0; }
    /// Whether it can take no more frames, as a pause or a slowdown cannot.
    [[nodiscard]] bool is_full() const noexcept {
        return record_.figures.kind == HitchKind::pause ||
               record_.figures.kind == HitchKind::slowdown;
    }
    /// Whether `frame`, which follows its last frame, is part of the same hitch.
    [[nodiscard]] bool goes_on_with(const FrameRecord& frame) const noexcept;

    /// Starts afresh, with a frame that is a hitch or a pause.
    void begin(const FrameRecord& frame, const ThreadActivity& activity,
               const EarlierFrames& earlier, const Baseline& baseline) noexcept;
    /// Adds a frame, and returns whether it is the worst so far.
    bool extend(const FrameRecord& frame, const ThreadActivity& activity,
                const EarlierFrames& earlier, const Baseline& baseline) noexcept;
    void clear() noexcept { record_.figures = {}; }

    [[nodiscard]] const HitchRecord& record() const noexcept { return record_; }
    /// Its serial and its hitch's frames are not filled in.
    [[nodiscard]] const StackQuestion& question() const noexcept { return question_; }

private:
    void explain_frame(const FrameRecord& frame, const ThreadActivity& activity,
                       const EarlierFrames& earlier, const Baseline& baseline) noexcept;
    void keep_changes(const FrameRecord& frame, std::span<PathChange> changes,
                      const Baseline& baseline) noexcept;
    [[nodiscard]] bool is_catching_up(const FrameRecord& frame, const Baseline& baseline) noexcept;
    [[nodiscard]] std::span<PathChange> compare_paths(const FrameRecord& frame,
                                                      const Typicals& typicals) noexcept;

    HitchRecord record_{};
    StackQuestion question_{};
    std::array<PathChange, MAX_CANDIDATES> candidates_{}; // too large for a fiber's stack
};

} // namespace perfring::detail
