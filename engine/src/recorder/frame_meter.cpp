#include "recorder/frame_meter.hpp"

#include "base/arithmetic.hpp"
#include "os/memory.hpp"

#include <utility>

namespace perfring::detail {

FrameMeter::FrameMeter(const Config& config, SharedState& shared, Collector& collector,
                       History& history, Diagnostics& diagnostics) noexcept
    : budget_ms(config.budget_ms), shared_(shared), collector_(collector), history_(history),
      loss_report_(diagnostics, shared), cost_(shared), judge_(config.hitch_factor) {}

FrameJudge::Circumstances FrameMeter::circumstances(bool paused) const noexcept {
    return {from_ms(budget_ms.load()), sections_.current().expect_slow, paused, refresh_ns.load(),
            history_.watch().beat_ns()};
}

std::optional<std::uint64_t> FrameMeter::hitch_threshold_ns() const noexcept {
    return judge_.threshold_ns(circumstances(false));
}

std::uint64_t FrameMeter::unusual_work_ns() const noexcept {
    return percentile_of(healthy_work_.sorted(), 90).value_or(0) + NS_PER_MS / 2;
}

std::uint64_t FrameMeter::unusual_length_ns() const noexcept {
    return percentile_of(healthy_lengths_.sorted(), 90).value_or(UINT64_MAX / 2) + NS_PER_MS / 2;
}

void FrameMeter::add_if_healthy(const FrameRecord& frame) noexcept {
    if (is_hitch_or_pause(frame)) {
        return;
    }
    const std::uint64_t busy_ns = frame.times.busy_ns;
    const std::uint64_t running_ns = frame.cpu_ns.value_or(busy_ns);
    const std::uint64_t marked_ns = excess(frame.times.frame_ns, busy_ns);
    has_marked_waits_ = marked_ns > frame.times.frame_ns / 20;
    // Where most waiting is not marked, busy time may include vsync, and CPU time says more.
    const bool waits_are_marked = has_marked_waits_ && marked_ns > excess(busy_ns, running_ns);
    healthy_work_.record(waits_are_marked ? busy_ns : running_ns);
    healthy_lengths_.record(frame.times.frame_ns);
}

void FrameMeter::start(SessionId session) noexcept {
    const bool is_resuming = std::exchange(has_ever_started_, true);
    if (is_resuming) {
        history_.resume_after_gap();
        judge_.end_row();
        game_clock.restart();
    } else {
        history_.set_clock_rate(shared_.ticks_per_second());
    }
    sections_.next_frame();
    const bool is_new_thread = collector_.claim_thread();
    const std::uint64_t now = shared_.now();
    steady_start_ns_ = os::steady_ns();
    // What came before is no frame, but spans that are still open must be followed.
    collector_.collect(session, now, 0, nullptr);
    loss_report_.after_discard();
    if (is_resuming) {
        start_ns_ += ticks_to_ns(to_unsigned(signed_difference(now, start_ticks_)),
                                 collector_.names.ticks_per_second);
    }
    start_ticks_ = now;
    session_ = session;
    allocs_at_start_ = shared_.heap.read().allocs;
    shared_.evidence.restart(collector_.frame_thread_in_wait(), is_new_thread);
    has_whole_evidence_ = true;
}

bool FrameMeter::follow_calling_thread() noexcept {
    const bool is_new_thread = collector_.claim_thread();
    if (is_new_thread) {
        shared_.evidence.restart(collector_.frame_thread_in_wait(), true);
        has_whole_evidence_ = os::steady_ns() - steady_start_ns_ < NS_PER_MS;
    }
    return is_new_thread;
}

ThreadActivity FrameMeter::read_activity(std::uint64_t frame_ns) noexcept {
    const ThreadActivity activity =
        follow_calling_thread() ? ThreadActivity{} : shared_.evidence.end_frame(frame_ns);
    return std::exchange(has_whole_evidence_, true) ? activity : ThreadActivity{};
}

std::optional<HeapCounts> FrameMeter::read_heap(const FrameRecord& frame) noexcept {
    if (!shared_.heap.counts()) {
        return std::nullopt;
    }
    const MemoryReading heap = shared_.heap.read();
    HeapCounts counts{heap.live_bytes, heap.peak_bytes,
                      excess(heap.allocs, std::exchange(allocs_at_start_, heap.allocs))};
    if (shared_.heap.is_ledger()) {
        std::uint64_t allocs = 0;
        for (const PathTime& time : frame.paths) {
            const PathInfo& path = collector_.paths.entries()[time.path];
            allocs += path.frame_thread && path.kind != SpanKind::profiler ? time.allocs : 0;
        }
        counts.frame_thread_allocs = allocs;
        counts.profiler_bytes = shared_.heap.read_tag(PERFRING_TAG).live_bytes;
        counts.driver_bytes = shared_.heap.read_tag(DRIVER_TAG).live_bytes;
    }
    // A run on a made-up clock is the same every time, and this figure would not be.
    if (shared_.evidence.clock_is_real() && steady_start_ns_ >= resident_.next_ns) {
        resident_ = {os::resident_bytes(), steady_start_ns_ + GrowthWatch::SAMPLE_NS};
    }
    counts.resident_bytes = resident_.bytes;
    return counts;
}

void FrameMeter::end_frame(std::uint64_t alive_ns, std::uint64_t background_ns) noexcept {
    const std::uint64_t now = shared_.now();
    steady_start_ns_ = os::steady_ns();
    const std::uint64_t rate = collector_.names.ticks_per_second;
    const std::int64_t elapsed = signed_difference(now, start_ticks_);
    const std::uint64_t frame_ns = ticks_to_ns(to_unsigned(elapsed), rate);
    const ThreadActivity activity = read_activity(frame_ns);
    const bool is_real_time = shared_.evidence.clock_is_real();

    collector_.collect(session_, start_ticks_, to_unsigned(elapsed), &history_);
    FrameRecord frame = collector_.finish(frame_ns, is_real_time ? own_work_ns_ : 0);
    frame.spans_dropped += loss_report_.after_frame(collector_);
    loss_report_.clock_fault(elapsed < 0 && collector_.faults().clock == 0 ? 1 : 0);
    frame.frame = history_.frames().newest() + 1;
    frame.start_ns = start_ns_;
    frame.heap = read_heap(frame);
    const std::uint64_t estimated_cost_ns =
        cost_.cost_ns(frame, background_ns) + shared_.evidence.take_cost_ns();
    frame.profiler_ns += is_real_time ? estimated_cost_ns : 0;
    frame.section = sections_.current().id;

    // A counter that falls by over a second was reset, as some are by a suspend.
    const bool was_reset = elapsed < 0 && absolute(elapsed) > rate;
    const bool stood_still = excess(frame_ns, alive_ns) > pause_ns;
    frame.cpu_ns = activity.cpu_ns;
    frame.animation_error_ns = game_clock.end_frame(frame_ns);
    history_.watch_pacing(frame, sections_.current().expect_slow);
    judge_.judge(frame, circumstances(was_reset || stood_still));
    sections_.next_frame();

    start_ticks_ = now;
    start_ns_ += frame_ns;
    add_if_healthy(frame);
    history_.add_frame(frame, activity, collector_.texts(), steady_start_ns_,
                       loss_report_.losses());
}

void FrameMeter::settle_all() noexcept {
    history_.settle_all();
    judge_.end_row();
}

void FrameMeter::report_unended_spans() noexcept {
    if (const LabelId label = collector_.unended_span(); label != 0) {
        shared_.count(Fault::missing_end, label);
    }
    loss_report_.after_discard();
}

} // namespace perfring::detail
