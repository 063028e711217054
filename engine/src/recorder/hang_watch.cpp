#include "recorder/hang_watch.hpp"

#include "model/path_text.hpp"
#include "os/counter.hpp"
#include "os/own_allocations.hpp"

#include <algorithm>
#include <utility>

namespace perfring::detail {
namespace {

constexpr std::uint64_t CHECK_EVERY_NS = 60 * NS_PER_MS;
/// A hang is reported again as it goes on, since a slow frame may only later get stuck.
constexpr std::uint64_t LONGEST_SILENCE_NS = 10 * NS_PER_SECOND;

std::vector<std::string> span_names(std::span<const LabelId> ids) {
    std::vector<std::string> names;
    for (const LabelId id : ids) {
        if (is_published(id) && labels[id].kind != SiteKind::asset) {
            names.emplace_back(labels[id].name);
        }
    }
    return names;
}

void add_threads(Hang& hang, const Lane& lane, bool is_frame_thread) {
    const OpenLabels open = open_labels(lane);
    const LabelId name = lane.name.load();
    HungThread thread{name != 0         ? std::string(labels[name].name)
                      : is_frame_thread ? "Main"
                                        : "",
                      lane.system_id.load(), span_names(open.nested)};
    if (is_frame_thread || !thread.spans.empty()) {
        hang.threads.push_back(std::move(thread));
    }
    for (std::string& span : span_names(open.long_spans)) {
        hang.threads.push_back({"(long span)", 0, {std::move(span)}});
    }
}

} // namespace

void HangDetector::watch(std::uint64_t frame, std::uint64_t start_ns) noexcept {
    frame_.store(frame, std::memory_order_relaxed);
    lane_.store(this_thread().lane, std::memory_order_release);
    start_ns_.store(frame != 0 ? start_ns : 0, std::memory_order_release);
}

Hang HangDetector::describe(bool with_stacks) const {
    Hang hang{reported_frame_, alive_ns_};
    const Lane* const frame_lane = lane_.load();
    if (frame_lane != nullptr) {
        add_threads(hang, *frame_lane, true);
    } else {
        hang.threads.push_back({"Main"});
    }
    for (const Lane* const lane : all_lanes()) {
        if (lane != frame_lane && lane->taken.load()) {
            add_threads(hang, *lane, false);
        }
    }
    if (with_stacks) {
        stacks_->add_stacks(hang);
    }
    for (HungThread& thread : hang.threads) {
        thread.name = thread.name.empty() ? Line("Thread ", thread.id).c_str() : thread.name;
    }
    hang.text = hang_sentence(hang);
    return hang;
}

void HangDetector::check(std::uint64_t now_ns, const HangListener& listener) {
    const std::uint64_t start_ns = recording() && hang_ns_ != 0 ? start_ns_.load() : 0;
    if (is_frozen_.load()) {
        return;
    }
    const std::uint64_t since_ns = std::max(std::exchange(checked_at_ns_, now_ns), start_ns);
    if (std::exchange(seen_start_ns_, start_ns) != start_ns) {
        if (reported_frame_ != 0) {
            listener(std::exchange(reported_frame_, 0), nullptr);
        }
        alive_ns_ = 0;
        due_ns_ = hang_ns_;
    }
    alive_ns_ += std::min(excess(now_ns, since_ns), LONGEST_GAP_NS);
    if (start_ns == 0 || alive_ns_ < due_ns_) {
        return;
    }
    // Names can take seconds to find, so the first report does not wait for them.
    const bool is_first = reported_frame_ == 0;
    reported_frame_ = is_first ? frame_.load() : reported_frame_;
    // If the frame ends meanwhile, the description is of a later one and is dropped.
    if (const Hang hang = describe(stacks_ && !is_first); start_ns_.load() == start_ns) {
        listener(hang.frame, &hang);
    } else if (is_first) {
        reported_frame_ = 0;
    }
    if (!stacks_ || !is_first) {
        due_ns_ = alive_ns_ + std::min(alive_ns_, LONGEST_SILENCE_NS);
    }
}

void HangWatch::add_listener(HangListener listener) {
    {
        const std::scoped_lock lock(shared_->mutex);
        shared_->listeners.push_back(std::move(listener));
    }
    const auto run = [shared = shared_](os::Worker::Control& control) {
        const OwnAllocations own;
        const HangListener tell_all = [&](std::uint64_t frame, const Hang* hang) {
            const std::scoped_lock lock(shared->mutex);
            for (const HangListener& each : shared->listeners) {
                each(frame, hang);
            }
        };
        for (bool goes_on = true; goes_on; control.report_progress()) {
            goes_on = control.sleep(CHECK_EVERY_NS);
            shared->detector.check(os::steady_ns(), tell_all);
        }
    };
    if (state_.load() == State::idle && shared_->detector.hang_ns() != 0) {
        state_.store(worker_.start(run) ? State::watching : State::failed);
    }
}

void HangWatch::stop() noexcept {
    if (state_.load() == State::watching) {
        worker_.stop();
    }
}

void HangWatch::report(Diagnostics& diagnostics) const noexcept {
    const State state = state_.load();
    if (state == State::failed || (state == State::watching && worker_.ran_out_of_memory())) {
        diagnostics.say("no-hang-watch", "hangs are not recorded, since the system has no thread "
                                         "or no memory to watch for them");
    }
}

} // namespace perfring::detail
