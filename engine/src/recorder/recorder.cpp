#include "recorder/recorder.hpp"

#include "heap/site_sampling.hpp"
#include "lanes/gpu_span_sink.hpp"
#include "os/own_allocations.hpp"
#include "recorder/callback_sink.hpp"
#include "recorder/trace_sink.hpp"

namespace perfring::detail {

Recorder::Recorder(const Config& config, const Diagnostics& diagnostics,
                   std::unique_ptr<SharedState> shared)
    : diagnostics_(diagnostics), shared_(std::move(shared)), collector_(config, *shared_),
      history_(config, *shared_, collector_, start_stacks(config), sinks_),
      meter_(config, *shared_, collector_, history_, diagnostics_),
      hangs_(from_ms(config.hang_ms), history_.stacks().source()) {
    shared_->evidence.wait_listener = history_.stacks().source();
    subscribe_configured_sinks(config);
    if (!heartbeat_.is_running()) {
        diagnostics_.say("no-heartbeat", "the system would not start a thread, so a frame of over "
                                         "ten seconds is taken for a pause");
    }
    shared_->set_recording(config.debug_tools);
}

std::shared_ptr<StackSource> Recorder::start_stacks(const Config& config) noexcept {
    std::shared_ptr<StackSource> source;
    if (!config.stacks) {
        stop_site_sampling();
    } else if (!os::try_allocating([&] { source = make_stack_source(config); })) {
        diagnostics_.say("no-stacks", "hitches get no stacks, since there is not enough memory");
    }
    return source;
}

void Recorder::subscribe_configured_sinks(const Config& config) {
    subscribe(CallbackSink::NAME,
              [&] { return std::make_unique<CallbackSink>(gate_, collector_.paths.entries()); });
    const auto subscribe_trace = [&] {
        subscribe(TraceSink::NAME, [&] { return std::make_unique<TraceSink>(config, history_); });
    };
    if (!config.trace_path.empty() && !os::try_allocating(subscribe_trace)) {
        diagnostics_.say("trace-failed", "there is not enough memory for the trace; the game goes "
                                         "on without it");
    }
}

FrameSink& Recorder::subscribe(std::string_view name,
                               const std::function<std::unique_ptr<FrameSink>()>& make) {
    const OwnAllocations own;
    return sinks_.find_or_add(name, [&] {
        std::unique_ptr<FrameSink> sink = make();
        if (HangListener listener = sink->hang_listener()) {
            hangs_.add_listener(std::move(listener));
        }
        return sink;
    });
}

void Recorder::on_hitch(std::function<void(const Hitch&)> callback) {
    const FrameGate::Pass pass(gate_);
    if (pass && gate_.is_in_callback()) {
        diagnostics_.say("callback-replaced", "on_hitch cannot be called from its own callback");
    } else if (pass) {
        static_cast<CallbackSink*>(sinks_.find(CallbackSink::NAME))->callback = std::move(callback);
    }
}

void Recorder::watch_frame() noexcept {
    // Real time says nothing about a frame that is timed by some other clock.
    const bool is_timed = meter_.session() != SessionId::none && shared_->evidence.clock_is_real();
    const std::uint64_t frame = is_timed ? history_.frames().newest() + 1 : 0;
    hangs_.watch(frame, meter_.steady_start_ns());
    if (const std::shared_ptr<StackSource>& stacks = history_.stacks().source()) {
        // A frame that cannot be a hitch can still hang, and must have been sampled by then.
        const std::uint64_t hang_ns = hangs_.hang_ns() != 0 ? hangs_.hang_ns() : 2 * NS_PER_SECOND;
        const std::optional<std::uint64_t> hitch_ns = meter_.hitch_threshold_ns();
        const std::uint64_t late_ns = hitch_ns.value_or(hang_ns / 2);
        const StackSource::Frame timed{frame,
                                       meter_.steady_start_ns(),
                                       late_ns,
                                       hitch_ns ? meter_.unusual_work_ns() : late_ns,
                                       hitch_ns ? meter_.unusual_length_ns() : late_ns,
                                       meter_.has_marked_waits(),
                                       meter_.section()};
        stacks->watch(is_timed ? timed : StackSource::Frame{});
    }
}

void Recorder::stop_timing() noexcept {
    if (meter_.session() != SessionId::none) {
        meter_.stop();
        watch_frame();
    }
}

void Recorder::begin_frame() noexcept {
    exit_.arm();
    const FrameGate::Pass pass(gate_);
    if (!pass) {
        return;
    }
    const SessionId session = shared_->session();
    ends_without_begin_ = 0;
    if (session == SessionId::none || gate_.is_in_callback()) {
        return;
    }
    is_frame_begun_ = true;
    if (session != meter_.session()) {
        meter_.start(session);
        static_cast<void>(heartbeat_.take_alive_ns());
        watch_frame();
        meter_.end_own_work();
    } else if (meter_.follow_calling_thread()) {
        watch_frame();
    }
    if (const BorrowedGpuSink gpu; gpu) {
        gpu->begin_frame(history_.frames().newest() + 1);
    }
}

void Recorder::end_frame() {
    const FrameGate::Pass pass(gate_);
    if (!pass || gate_.is_in_callback()) {
        return;
    }
    is_frame_begun_ = false;
    if (was_budget_refused_.load(std::memory_order_relaxed)) {
        diagnostics_.say("bad-budget", "set_budget_ms takes 0 to 60,000; the budget is unchanged");
    }
    const SessionId session = shared_->session();
    if (session == SessionId::none) {
        stop_timing();
        meter_.settle_all();
    } else if (session == meter_.session()) {
        const std::shared_ptr<StackSource>& stacks = history_.stacks().source();
        std::uint64_t background_ns = stacks ? stacks->cpu_ns() : 0;
        for (const std::unique_ptr<FrameSink>& sink : sinks_.all()) {
            background_ns += sink->cpu_ns();
        }
        meter_.end_frame(heartbeat_.take_alive_ns(), background_ns);
        watch_frame();
        meter_.end_own_work();
    } else {
        stop_timing();
        if (++ends_without_begin_ == 3) {
            diagnostics_.say("no-begin-frame", "nothing is recorded until begin_frame is called");
        }
        return;
    }
    report_problems();
    history_.announce_hitches();
}

void Recorder::discard_frame() noexcept {
    if (const FrameGate::Pass pass(gate_); pass) {
        stop_timing();
        ends_without_begin_ = 0;
    }
}

void Recorder::complete_hitches() {
    meter_.settle_all();
    history_.stacks().wait();
    history_.announce_hitches();
}

void Recorder::flush() {
    const FrameGate::Pass pass(gate_);
    if (!pass || gate_.is_in_callback()) {
        return;
    }
    complete_hitches();
    for (const std::unique_ptr<FrameSink>& sink : sinks_.all()) {
        sink->wait();
    }
    report_problems();
}

void Recorder::report_problems() noexcept {
    history_.report(diagnostics_);
    hangs_.report(diagnostics_);
}

void Recorder::set_budget_ms(double budget_ms) noexcept {
    if (is_valid_budget(budget_ms)) {
        meter_.budget_ms.store(budget_ms);
    } else {
        was_budget_refused_.store(true);
    }
}

} // namespace perfring::detail
