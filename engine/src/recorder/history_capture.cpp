// Copies a History into a Capture. It locks for one frame or hitch at a time, so a reader on
// another thread never holds the frame thread up for long, and it skips what has not changed.
#include "analysis/sentence.hpp"
#include "base/arithmetic.hpp"
#include "latency/registry.hpp"
#include "os/own_allocations.hpp"
#include "recorder/history.hpp"

#include <algorithm>
#include <utility>

namespace perfring::detail {

namespace {

std::uint64_t bytes_of(const FrameRecord& frame) noexcept {
    return sizeof(FrameCopy) + detail_words(frame) * sizeof(std::uint64_t);
}

} // namespace

/// A copy of a frame that has its detail in memory of its own.
struct OwnedFrame {
    FrameCopy copy;
    std::vector<std::uint64_t> detail;
    Revision revision{}; ///< of the original

    void assign(const FrameRecord& source, const NameTable& names, bool with_detail) {
        copy.assign(source);
        const std::size_t words = with_detail ? detail_words(source) : 0;
        // Room that one huge frame needed is given back, or in time every slot would be as large.
        if (words > detail.size() || detail.size() > 2 * words + 512) {
            detail = std::vector<std::uint64_t>(words + words / 4);
        }
        if (with_detail) {
            copy.attach_detail(source, detail.data(), names);
        }
    }
};

/// A copy of a hitch, without its frames.
struct OwnedHitch {
    HitchRecord record;
    std::optional<WordedHitch> worded;
    Revision revision{}; ///< of the original

    const Hitch& update(const KeptHitch& kept, std::span<const PathInfo> paths) noexcept {
        if (std::exchange(revision, kept.revision) != kept.revision || !worded) {
            record = kept.record;
            worded.emplace(record, paths);
        }
        return worded->hitch;
    }
};

struct OwnedHitchAndFrames {
    OwnedHitch hitch;
    std::array<OwnedFrame, KEPT_FRAMES> frames;
    std::array<FrameRecord, KEPT_FRAMES> views;
    std::size_t frame_count = 0;

    Hitch update(const KeptHitch& kept, std::span<const PathInfo> paths, const NameTable& names) {
        if (hitch.revision != kept.revision) {
            frame_count = kept.list_frames(views).size();
            for (std::size_t index = 0; index < frame_count; ++index) {
                frames[index].assign(views[index], names, true);
                views[index] = frames[index].copy.record();
            }
        }
        Hitch view = hitch.update(kept, paths);
        view.frames = {views.data(), frame_count};
        return view;
    }
};

/// What a live Capture points into.
struct History::CaptureStorage {
    std::vector<std::unique_ptr<OwnedFrame>> frames;
    std::array<std::unique_ptr<OwnedHitchAndFrames>, HitchLog::SLOTS> hitches;
    OwnedHitch latest_hitch;
    std::vector<std::uint64_t> scratch;
    std::uint64_t bytes_left = 0; ///< that this capture may still copy

    void count_copy(const FrameRecord& frame) noexcept {
        bytes_left = excess(bytes_left, bytes_of(frame));
    }
};

void History::write_summary(RunSummary& summary, CaptureDetail detail) const {
    totals_.write_counts(summary);
    hitches_.groups().write_counts(summary);
    watch_.write_pacing(summary);
    summary.losses = losses_;
    summary.losses.values += gpu_inbox_.dropped.load() + state_.dropped.load();
    summary.losses.frame_details = frames_.details_lost();
    summary.losses.stacks = stacks_.lost();
    for (const std::unique_ptr<FrameSink>& sink : sinks_.all()) {
        sink->add_losses(summary.losses);
    }
    if (detail == CaptureDetail::brief) {
        return;
    }
    totals_.write_figures(summary, names_.paths.size());
    hitches_.groups().write_groups(summary);
    watch_.write_growth_and_trends(summary);
}

RunSummary History::final_summary() const {
    const std::scoped_lock lock(reader_mutex_);
    RunSummary summary;
    write_summary(summary, CaptureDetail::full);
    std::vector<FrameRecord> frames;
    for (std::size_t index = 0; ring_.dropped() == 0 && index < ring_.size(); ++index) {
        frames.push_back(ring_[index]);
    }
    std::vector<std::uint64_t> scratch;
    make_exact(summary, frames, scratch);
    return summary;
}

void History::capture_frames(CaptureData& into, CaptureStorage& storage) const {
    const bool full = into.detail == CaptureDetail::full;
    const std::uint64_t last = into.summary.frames;
    const std::size_t wanted = full ? frames_.ring_frames() : RECENT_FRAMES;
    storage.frames.resize(wanted);
    // A brief capture takes all of its room at once, so that a HUD soon stops allocating.
    for (std::size_t index = 0; !full && !storage.frames.back(); ++index) {
        storage.frames[index] = std::make_unique<OwnedFrame>();
    }
    into.frames.reserve(full ? 0 : wanted);
    into.frames.clear();
    std::unique_lock lock(reader_mutex_);
    for (std::uint64_t frame = excess(last, wanted) + 1; frame <= last && storage.bytes_left != 0;
         ++frame) {
        if (!frames_.has(frame)) {
            // The ring turned over meanwhile, and what is kept must be contiguous.
            into.frames.clear();
            continue;
        }
        std::unique_ptr<OwnedFrame>& place = storage.frames[(frame - 1) % wanted];
        if (!place) {
            place = std::make_unique<OwnedFrame>();
        }
        OwnedFrame& slot = *place;
        const StoredFrame& stored = frames_.at(frame);
        const bool changed = slot.revision != stored.revision;
        if (changed) {
            slot.assign(stored.record(), into.names, full);
            slot.revision = stored.revision;
            storage.count_copy(stored.record());
        }
        into.frames.push_back(slot.copy.record());
        if (changed || frame % 256 == 0) {
            lock.unlock();
            lock.lock();
        }
    }
}

void History::capture_hitches(CaptureData& into, CaptureStorage& storage) const {
    // One that ended after the summary was taken is left for the next capture.
    const HitchSerial last{into.summary.hitches + into.summary.slowdowns + into.summary.pauses +
                           into.summary.startup_hitches};
    for (std::size_t index = 0; index < HitchLog::SLOTS && storage.bytes_left != 0; ++index) {
        const std::scoped_lock lock(reader_mutex_);
        const KeptHitch& kept = hitches_.log().slots()[index];
        if (kept.serial == HitchSerial::none || kept.serial > last) {
            continue;
        }
        std::unique_ptr<OwnedHitchAndFrames>& slot = storage.hitches[index];
        if (!slot) {
            slot = std::make_unique<OwnedHitchAndFrames>();
        }
        const bool changed = slot->hitch.revision != kept.revision;
        into.hitches.push_back(slot->update(kept, names_.paths, into.names));
        if (changed) {
            storage.bytes_left = excess(storage.bytes_left, sizeof(OwnedHitch));
            for (const FrameRecord& frame : into.hitches.back().frames) {
                storage.count_copy(frame);
            }
        }
    }
    std::ranges::sort(into.hitches, {}, &Hitch::frame);
}

void History::snapshot_heap(HeapSnapshot& into, std::uint64_t frame) const {
    const OwnAllocations own;
    heap().snapshot(into, frame);
    std::unique_lock lock(reader_mutex_);
    const HeapEstimates estimates = watch_.heap_estimates();
    lock.unlock();
    estimates.add_to(into);
}

bool History::capture(CaptureData& into, CaptureDetail detail, std::uint64_t most_bytes) const {
    const OwnAllocations own;
    if (into.generation != shared_.generation() || into.detail != detail) {
        into = {.storage = std::make_shared<CaptureStorage>(),
                .generation = shared_.generation(),
                .detail = detail};
        into.paths.reserve(collector_.names.paths.size());
        into.threads.reserve(ThreadTable::CAPACITY);
        into.hitches.reserve(HitchLog::SLOTS);
        into.outline = detail == CaptureDetail::full ? std::make_unique<RunOutline>() : nullptr;
    }
    CaptureStorage& storage = *static_cast<CaptureStorage*>(into.storage.get());
    const bool full = detail == CaptureDetail::full;
    into.hitches.clear();
    {
        const std::scoped_lock lock(reader_mutex_);
        write_summary(into.summary, detail);
        // It must gain on the game, which adds a frame between one call and the next.
        const std::uint64_t newest_bytes =
            frames_.has(frames_.newest()) ? bytes_of(frames_.at(frames_.newest()).record()) : 0;
        storage.bytes_left = std::max(most_bytes, 4 * newest_bytes);
        if (full) {
            into.details = details_;
            *into.outline = outline_;
        } else if (const KeptHitch* const latest = hitches_.log().latest()) {
            into.hitches.push_back(storage.latest_hitch.update(*latest, names_.paths));
        }
    }
    capture_frames(into, storage);
    if (full) {
        capture_hitches(into, storage);
        if (storage.bytes_left == 0) {
            into.frames.clear();
            into.hitches.clear();
            return false;
        }
        if (const std::shared_ptr<StackSource>& source = stacks_.source()) {
            source->update_profile(into.profile);
        }
        read_latencies(into.latencies);
        make_exact(into.summary, into.frames, storage.scratch);
        into.heap_snapshots.resize(heap().counts() ? 1 : 0);
        for (HeapSnapshot& snapshot : into.heap_snapshots) {
            snapshot_heap(snapshot, into.summary.frames);
        }
    }

    // Names come last, so that they cover whatever has been copied.
    const std::scoped_lock lock(reader_mutex_);
    const std::span<const PathInfo> new_paths = names_.paths.subspan(into.paths.size());
    into.paths.insert(into.paths.end(), new_paths.begin(), new_paths.end());
    into.threads.assign(names_.threads.begin(), names_.threads.end());
    into.names = {into.paths, into.threads, names_.ticks_per_second};
    into.summary.paths.resize(full ? names_.paths.size() : 0);
    return true;
}

} // namespace perfring::detail
