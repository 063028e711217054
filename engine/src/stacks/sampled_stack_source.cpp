#include "stacks/sampled_stack_source.hpp"

#include <perfring/span.hpp>

#include "heap/ledger.hpp"
#include "os/call_walk.hpp"
#include "os/counter.hpp"
#include "os/own_allocations.hpp"
#include "os/system.hpp"

#include <algorithm>
#include <utility>

namespace perfring::detail::stacks {
namespace {

/// This many of the newest snapshots are kept, to show what is typical: 0.8 s of running.
constexpr std::uint64_t HEALTHY_SNAPSHOTS = 192;
/// Of older ones, one in this many is unwound, for the profile and the trends.
constexpr unsigned PROFILED_ONE_IN = 5;
/// The resolver makes room in the queues this often.
constexpr std::uint64_t TIDY_EVERY_NS = 150 * NS_PER_MS;
/// Being alert is costly. A block may come back on a timer, but a rival comes in bursts.
constexpr std::uint64_t ALERT_FOR_BLOCK_NS = 30 * NS_PER_SECOND;
constexpr std::uint64_t ALERT_FOR_RIVAL_NS = 3 * NS_PER_SECOND;

} // namespace

std::shared_ptr<StackSource> SampledStackSource::make(const Config& config) {
    const auto source = std::make_shared<SampledStackSource>(config);
    const auto resolve = [source](os::Worker::Control& control) { source->run_resolver(control); };
    // The resolver starts first, since the watcher wakes it.
    if (source->failure_ == nullptr &&
        !(source->resolver_.start(resolve) && source->watcher_.start(source))) {
        source->failure_ = "the system would not start a thread for them";
        source->stop();
    }
    return source;
}

void SampledStackSource::stop() noexcept {
    if (!stopping_.exchange(true)) {
        recorder_->stop();
        watcher_.stop();
        resolver_.stop();
    }
}

void SampledStackSource::watch(const Frame& frame) noexcept {
    if (!is_working() || frame.number == 0) {
        recorder_->stop();
        watcher_.watch({});
        return;
    }
    starts_ns_[frame.number % starts_ns_.size()] = frame.start_ns;
    profile_.begin_frame(frame.number, frame.start_ns);
    sites_.begin_frame(frame.number);
    section_.store(frame.section, std::memory_order_relaxed);
    recorder_->follow(frame.start_ns, frame.start_ns + frame.late_ns);
    watcher_.watch(frame);
}

bool SampledStackSource::ask(const StackQuestion& question) noexcept {
    const auto start_of = [&](std::uint64_t frame) -> std::uint64_t& {
        return starts_ns_[frame % starts_ns_.size()];
    };
    const std::uint64_t end_frame = question.first_frame + question.frame_count;
    Question asked{question, {}};
    if (question.frame_count != 0) {
        asked.frames = {start_of(question.frame), start_of(end_frame - 1)};
        auto& healthy_ns = asked.frames.healthy_ns;
        for (std::size_t back = 1; back <= healthy_ns.size() && back < question.first_frame;
             ++back) {
            healthy_ns[back - 1] = start_of(question.first_frame - back);
        }
    }
    const bool pushed = questions_.push([&](Packer&) { return asked; });
    for (std::uint64_t frame = question.first_frame; pushed && frame < end_frame; ++frame) {
        start_of(frame) = 0;
    }
    resolver_.wake();
    return pushed;
}

void SampledStackSource::take_answers(
    const std::function<void(const StackAnswer&)>& take) noexcept {
    while (answers_.pop(take)) {
    }
    // It may have missed the wake-up that came with the question.
    resolver_.wake();
}

void SampledStackSource::add_to_profiles(const Sample& sample) {
    profile_.add(sample);
    if (!sample.in_wait) {
        functions_.add(sample.flattened(true).locations, sample.at_ns, sample.weight_ns);
    }
}

void SampledStackSource::store_queued_snapshots() noexcept {
    const auto add = [&](const auto& message) {
        lost_ += os::try_allocating([&] { store_.add(message); }) ? 0 : 1;
    };
    const auto add_and_profile = [&](const Snapshot& snapshot) {
        lost_ += os::try_allocating([&] { add_to_profiles(store_.add(snapshot)); }) ? 0 : 1;
    };
    // Snapshots that arrive meanwhile are left for later, or this might never end.
    const auto drain = [&](MessageQueue<Snapshot>& queue, const auto& take) {
        for (const std::uint64_t end = queue.words_pushed();
             queue.words_popped() < end && !stopping_.load();) {
            queue.pop(take);
        }
    };
    // The watcher's go first, since they are few and the code that they are in may be about to be
    // unloaded.
    drain(sightings_.snapshots, add);
    drain(recorded_, add_and_profile);
    while (sightings_.core_uses.pop(add)) {
    }
}

void SampledStackSource::drop_old_snapshots() noexcept {
    const auto has_too_many = [](const MessageQueue<Snapshot>& queue) {
        return queue.size() > HEALTHY_SNAPSHOTS || queue.is_half_full();
    };
    const auto drop = [&](const Snapshot& snapshot) {
        store_.note_gap(snapshot.at_ns);
        skipped_ = {skipped_.count + 1, skipped_.ns + snapshot.weight_ns};
        if (skipped_.count < PROFILED_ONE_IN) {
            return;
        }
        Snapshot kept = snapshot;
        kept.weight_ns = std::exchange(skipped_, {}).ns;
        lost_ += os::try_allocating([&] { add_to_profiles(store_.resolve(kept)); }) ? 0 : 1;
    };
    while (has_too_many(recorded_) && !stopping_.load()) {
        recorded_.pop(drop);
    }
    while (has_too_many(sightings_.snapshots)) {
        sightings_.snapshots.pop([](const Snapshot&) {});
    }
    while (sightings_.core_uses.size() > HEALTHY_SNAPSHOTS / 4) {
        sightings_.core_uses.pop([](const CoreUse&) {});
    }
}

void SampledStackSource::publish_profile() noexcept {
    const std::uint64_t last_frame = excess(profile_.newest_frame(), 1);
    store_queued_snapshots();
    std::shared_ptr<const FunctionProfile> profile;
    if (os::try_allocating(
            [&] { profile = std::make_shared<FunctionProfile>(profile_.profile(last_frame)); })) {
        const std::scoped_lock lock(published_.mutex);
        published_.profile.swap(profile);
    }
}

void SampledStackSource::update_profile(std::shared_ptr<const FunctionProfile>& profile) noexcept {
    published_.is_wanted.store(true);
    if (const std::unique_lock lock(published_.mutex, std::try_to_lock); lock) {
        profile = published_.profile;
    }
}

void SampledStackSource::publish_functions() noexcept {
    const std::uint64_t now_ns = os::steady_ns();
    static_cast<void>(os::try_allocating([&] {
        functions_.mark({now_ns, profile_.newest_frame(), section_.load()});
        if (now_ns - functions_published_ns_ >= NS_PER_SECOND) {
            functions_published_ns_ = now_ns;
            const Trends trends = functions_.trends();
            std::vector<FunctionTime> times = functions_.times();
            const std::scoped_lock lock(published_.mutex);
            published_.trends = trends;
            published_.function_times.swap(times);
        }
    }));
}

void SampledStackSource::update_trends(Trends& trends) noexcept {
    if (const std::unique_lock lock(published_.mutex, std::try_to_lock); lock) {
        trends = published_.trends;
    }
}

void SampledStackSource::update_function_times(std::vector<FunctionTime>& times) {
    if (const std::unique_lock lock(published_.mutex, std::try_to_lock); lock) {
        times = published_.function_times;
    }
}

void SampledStackSource::answer(const Question& asked, os::Worker::Control& control) noexcept {
    const auto wait_while = [&](auto condition) {
        while (condition() && control.sleep(NS_PER_MS)) {
        }
    };
    // The watcher may still be taking the hitch's last snapshot.
    wait_while([&] {
        const std::uint64_t start_ns = watcher_.looking_start_ns();
        return start_ns != 0 && start_ns <= asked.frames.last_ns;
    });
    const StackQuestion& question = asked.question;
    const std::uint64_t start_ns = asked.frames.explained_ns;
    HitchExplainer::Explanation found{.answer = {question.serial}};
    const auto explain = [&] {
        // It is read first, since unwinding may use up some of the limit.
        throttle_->read();
        const std::scoped_lock lock(mutex_);
        store_queued_snapshots();
        store_.note_gap(recorder_->last_dropped_ns());
        lost_ += store_.has_gap_since(start_ns) ? 1 : 0;
        HitchSamples samples = store_.take(question, asked.frames);
        samples.period_ns = recorder_->period_ns();
        samples.cpu_time_error_ns = recorder_->cpu_time_error_ns();
        samples.throttled_ns = throttle_->throttled_ns(start_ns, start_ns + question.frame_ns);
        found = explainer_.explain(question, samples);
        if (question.cause == Cause::allocation) {
            found.answer.site = sites_.site_of_burst(question, start_ns);
        }
    };
    const bool had_memory = start_ns == 0 || os::try_allocating(explain);
    lost_ += had_memory ? 0 : 1;
    if (found.looked_too_late) {
        watcher_.stay_alert(question.cause == Cause::preempted ? ALERT_FOR_RIVAL_NS
                                                               : ALERT_FOR_BLOCK_NS);
    }
    wait_while([&] {
        return !answers_.push([&](Packer& packer) {
            StackAnswer packed = found.answer;
            packed.where = packer.put(std::string_view(found.stack.where));
            packed.function = packer.put(std::string_view(found.stack.function));
            packed.stack = packer.put(std::span<const StackNode>(found.stack.nodes));
            return packed;
        });
    });
}

void SampledStackSource::run_resolver(os::Worker::Control& control) noexcept {
    const OwnAllocations own;
    os::lower_thread_priority();
    while (control.sleep(watcher_.frame_start_ns() != 0 ? TIDY_EVERY_NS : NS_PER_SECOND)) {
        while (questions_.pop([&](const Question& asked) { answer(asked, control); })) {
        }
        if (watcher_.frame_start_ns() != 0 && recording()) {
            static_cast<void>(os::try_allocating([&] { throttle_->read(); }));
        }
        const std::scoped_lock lock(mutex_);
        if (published_.is_wanted.exchange(false)) {
            publish_profile();
        }
        is_hurried_.exchange(false) ? store_queued_snapshots() : drop_old_snapshots();
        publish_functions();
        static_cast<void>(os::try_allocating(
            [&] { sites_.work([this] { return questions_.size() != 0 || stopping_.load(); }); }));
        resolver_cpu_ns_.store(os::thread_cpu_ns().value_or(0));
    }
}

void SampledStackSource::add_thread_stacks(Hang& hang) {
    const std::uint64_t frame_start_ns = watcher_.frame_start_ns();
    // The watcher's thread is using the other one.
    const std::unique_ptr<ThreadSampler> sampler = ThreadSampler::make();
    for (const ThreadSampler::ListedThread& listed : sampler->list_threads()) {
        const auto id = static_cast<std::uint64_t>(listed.id);
        auto thread = std::ranges::find(hang.threads, id, &HungThread::id);
        if (thread == hang.threads.end() && listed.is_worker) {
            continue;
        }
        // A running thread has a stack only if it is the frame thread, or is holding that up.
        const std::optional<Snapshot> blocked = sampler->sample_if_blocked({listed.id}).snapshot;
        MergedStack merged =
            blocked ? store_.stack_of(*blocked) : store_.latest(listed.id, frame_start_ns);
        if (thread == hang.threads.end()) {
            // A driver's idle threads would bury the game's.
            if (std::ranges::count(merged.nodes, StackKind::game, &StackNode::kind) == 0) {
                continue;
            }
            thread = hang.threads.insert(thread, {.id = id});
        }
        if (thread->name.empty()) {
            thread->name = listed.name;
        }
        thread->where = std::move(merged.where);
        thread->stack = std::move(merged.nodes);
    }
}

void SampledStackSource::add_stacks(Hang& hang) {
    if (failure_ == nullptr) {
        const std::scoped_lock lock(mutex_);
        store_queued_snapshots();
        lost_ += os::try_allocating([&] { add_thread_stacks(hang); }) ? 0 : 1;
    }
}

void SampledStackSource::report(Diagnostics& diagnostics) noexcept {
    if (failure_ != nullptr) {
        diagnostics.say("no-stacks", "hitches get no stacks, since ", failure_);
    }
    if (os::HAS_CALL_WALK && !os::can_find_code() && ledger_is_in_use()) {
        diagnostics.say("no-sites", "allocations get no sites, since that needs glibc 2.35");
    }
    sampler_->report(diagnostics);
    recorder_->report(diagnostics);
    if (lost_.load() + sightings_.dropped.load() != 0) {
        diagnostics.say("stacks-dropped", "stack samples were dropped, since they came faster than "
                                          "they could be named or there was no memory for them");
    }
}

} // namespace perfring::detail::stacks
