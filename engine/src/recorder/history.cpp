#include "recorder/history.hpp"

#include "analysis/sentence.hpp"
#include "base/arithmetic.hpp"
#include "recorder/limits.hpp"

#include <algorithm>
#include <utility>

namespace perfring::detail {
namespace {

/// A frame waits at most this long for its GPU time.
constexpr std::uint64_t SETTLE_FRAMES = 8;
constexpr std::uint64_t SETTLE_NS = 100 * NS_PER_MS;

std::uint64_t end_ns_of(const FrameRecord& frame) noexcept {
    return frame.start_ns + frame.times.frame_ns;
}

} // namespace

History::History(const Config& config, SharedState& shared, Collector& collector,
                 std::shared_ptr<StackSource> stacks, const SinkList& sinks)
    : shared_(shared), collector_(collector), sinks_(sinks),
      names_{collector.names.paths.first(collector.paths.size()), collector.names.threads.first(1)},
      frames_(config.frames, detail_shares(config).ring_words, collector.names),
      ring_(&frames_, config.frames), totals_(config.max_paths),
      hitches_(config.max_paths, detail_shares(config).hitch_words, collector.names),
      stacks_(std::move(stacks), hitches_, mutex_),
      watch_(config.max_paths, shared.heap, stacks_.source().get()),
      details_(describe_run(config)) {}

void History::set_clock_rate(std::uint64_t ticks_per_second) noexcept {
    const std::scoped_lock lock(mutex_);
    names_.ticks_per_second = collector_.names.ticks_per_second = ticks_per_second;
}

void History::resume_after_gap() noexcept {
    // No hitch goes on across a gap, and the next frame's number was a discarded frame's.
    settle_all();
    const std::scoped_lock lock(mutex_);
    gpu_inbox_.withdraw(frames_.newest() + 1);
}

StoredSpan* History::for_detail(std::size_t spans, std::size_t paths) noexcept {
    const std::scoped_lock lock(mutex_);
    const std::size_t words = detail_words(spans, paths);
    // A frame must be explained while it and the two before it still have their spans.
    const std::uint64_t last_losing = frames_.last_to_lose_detail(words);
    settle_through(last_losing != 0 ? std::min(last_losing + 2, frames_.newest()) : 0);
    give_sinks_frames_through(last_losing);
    return frames_.make_room(words);
}

void History::watch_pacing(const FrameRecord& frame, bool expect_slow) noexcept {
    const std::scoped_lock lock(mutex_);
    watch_.watch_pacing(frame, std::exchange(latest_gpu_ns_, 0), expect_slow);
}

void History::add_frame(const FrameRecord& frame, const ThreadActivity& activity,
                        const SpanTexts& texts, std::uint64_t ended_ns,
                        const Losses& losses) noexcept {
    const std::scoped_lock lock(mutex_);
    names_.paths = collector_.names.paths.first(collector_.paths.size());
    names_.threads = collector_.names.threads.first(collector_.threads.size());
    collector_.threads.name_frame_thread(this_thread().name);
    frames_.push(frame, activity, ended_ns);
    totals_.add(frame);
    outline_.add(frame);
    watch_.add(frame, names_.paths);
    if (frame.status == FrameStatus::hitch) {
        hitches_.add_context(frame.frame, {state_.values, texts});
    }
    shared_.frames_ended.store(frame.frame);
    deliver_gpu_times();
    settle_through(last_ready_to_settle());
    for (const std::unique_ptr<FrameSink>& sink : sinks_.all()) {
        sink->frame_added();
    }
    losses_ = losses;
}

void History::deliver_gpu_times() noexcept {
    for (GpuInbox::Entry& entry : gpu_inbox_.entries) {
        if (entry.frame == 0 || entry.frame == frames_.newest() + 1) {
            continue;
        }
        const std::uint64_t frame = std::exchange(entry.frame, 0);
        if (!frames_.has(frame) || frames_.at(frame).record().times.gpu_ns) {
            ++gpu_inbox_.dropped;
            continue;
        }
        last_gpu_delivery_ = frames_.newest();
        latest_gpu_ns_ = std::max(latest_gpu_ns_, entry.gpu_ns);
        frames_.set_gpu(frame, entry.gpu_ns, std::span(entry.passes).first(entry.pass_count));
        if (frames_.at(frame).record().status != FrameStatus::pause) {
            totals_.add_gpu(entry.gpu_ns);
        }
    }
}

std::uint64_t History::last_ready_to_settle() const noexcept {
    const std::uint64_t newest = frames_.newest();
    // A game that gives no GPU times gets its verdicts sooner.
    if (newest > last_gpu_delivery_ + RECENT_FRAMES) {
        return newest;
    }
    const std::uint64_t now_ns = end_ns_of(frames_.at(newest).record());
    const auto is_ready = [&](const FrameRecord& frame) {
        return frame.times.gpu_ns || newest - frame.frame >= SETTLE_FRAMES ||
               now_ns - end_ns_of(frame) >= SETTLE_NS;
    };
    std::uint64_t last = last_settled_;
    while (last < newest && is_ready(frames_.at(last + 1).record())) {
        ++last;
    }
    return last;
}

void History::settle_through(std::uint64_t frame) noexcept {
    while (last_settled_ < frame) {
        const StoredFrame& stored = frames_.at(++last_settled_);
        hitches_.settle(stored.record(), stored.activity, frames_.two_before(last_settled_));
    }
}

void History::give_sinks_frames_through(std::uint64_t frame) noexcept {
    for (const std::unique_ptr<FrameSink>& sink : sinks_.all()) {
        sink->take_frames_through(frame);
    }
}

void History::settle_all() noexcept {
    const std::scoped_lock lock(mutex_);
    deliver_gpu_times();
    settle_through(frames_.newest());
    give_sinks_frames_through(frames_.newest());
    hitches_.end_hitch();
}

void History::announce_hitches() {
    stacks_.exchange(os::steady_ns());
    // Only this thread changes a kept hitch, so it may read one without the lock.
    while (const KeptHitch* const kept = hitches_.next_to_announce()) {
        std::array<FrameRecord, KEPT_FRAMES> frames;
        WordedHitch worded(kept->record, names_.paths);
        worded.hitch.frames = kept->list_frames(frames);
        for (const std::unique_ptr<FrameSink>& sink : sinks_.all()) {
            sink->take_hitch(worded.hitch);
        }
        {
            const std::scoped_lock lock(mutex_);
            hitches_.mark_announced(*kept);
        }
        for (const std::unique_ptr<FrameSink>& sink : sinks_.all()) {
            sink->tell_game(worded.hitch);
        }
    }
}

void History::report(Diagnostics& diagnostics) noexcept {
    if (gpu_inbox_.dropped.load(std::memory_order_relaxed) != 0) {
        diagnostics.say("gpu-time-dropped",
                        "a GPU time was for no frame in the ring, came twice or had over ",
                        MAX_GPU_PASSES, " passes");
    }
    if (state_.dropped.load(std::memory_order_relaxed) != 0) {
        diagnostics.say("state-dropped", "set_state has room for ", GameState::MAX_KEYS,
                        " keys; give one an empty value to remove it");
    }
    for (const std::unique_ptr<FrameSink>& sink : sinks_.all()) {
        sink->report(diagnostics);
    }
    stacks_.report(diagnostics);
}

std::uint32_t History::add_section(std::string_view name, bool expect_slow) noexcept {
    const LabelId label = intern_name(name, SiteKind::mark, NamePool::section);
    const std::scoped_lock lock(mutex_);
    return totals_.section(labels[label].name, expect_slow);
}

void History::set_gpu_time(std::uint64_t frame, std::uint64_t gpu_ns,
                           std::span<const GpuPass> passes) noexcept {
    if (shared_.session() != SessionId::none) {
        const std::scoped_lock lock(mutex_);
        gpu_inbox_.post(frame, gpu_ns, passes);
    }
}

void History::set_state(std::string_view key, std::string_view value) noexcept {
    const std::scoped_lock lock(mutex_);
    state_.dropped += state_.values.set(key, value) ? 0U : 1U;
}

void History::set_display(std::string_view gpu, std::uint32_t width,
                          std::uint32_t height) noexcept {
    const std::scoped_lock lock(mutex_);
    details_.gpu = utf8_prefix(gpu, MAX_GPU_NAME_BYTES);
    details_.width = width;
    details_.height = height;
    new_revision(display_revision_);
}

} // namespace perfring::detail
