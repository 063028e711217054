#include "stacks/function_watch.hpp"

#include "stacks/blamed_calls.hpp"

#include <algorithm>
#include <utility>

namespace perfring::detail::stacks {
namespace {

/// A game that hardly runs has no samples to pass its marks.
constexpr std::size_t MAX_WAITING_MARKS = 1024;

bool is_worth_naming(const StackNode& node) noexcept {
    return node.kind == StackKind::game && !node.function.empty() && !is_helper(node);
}

} // namespace

void FunctionWatch::mark(const Mark& mark) {
    if (marks_.size() == MAX_WAITING_MARKS) {
        pass_oldest_mark();
    }
    marks_.push_back(mark);
}

void FunctionWatch::pass_oldest_mark() noexcept {
    const Mark mark = marks_.front();
    marks_.pop_front();
    const Mark last = std::exchange(last_passed_, mark).value_or(Mark{mark.at_ns, 0, mark.section});
    const std::uint64_t frames = excess(mark.frame, last.frame);
    frames_ += frames;
    interval_frames_ += frames;
    // Time with debug tools off is no part of the run.
    interval_ns_ += frames != 0 ? mark.at_ns - last.at_ns : 0;
    if (mark.section != last.section) {
        watch_.restart();
    } else if (interval_ns_ >= RiseWatch::INTERVAL_NS) {
        watch_.add_interval(totals_ns_, interval_frames_, interval_ns_);
    } else {
        return;
    }
    std::ranges::fill(totals_ns_, 0);
    interval_frames_ = interval_ns_ = 0;
}

void FunctionWatch::add(std::span<const Location> locations, std::uint64_t at_ns,
                        std::uint64_t weight_ns) {
    while (!marks_.empty() && marks_.front().at_ns <= at_ns) {
        pass_oldest_mark();
    }
    std::vector<std::uint32_t> stack;
    for (const Location& location : locations) {
        const StackNode& node = location.node;
        if (!is_worth_naming(node) ||
            (ids_.size() == MAX_FUNCTIONS && !ids_.contains(node.function))) {
            continue;
        }
        // There is always room for one more, in case memory runs out in between.
        functions_.resize(ids_.size() + 1);
        totals_ns_.resize(ids_.size() + 1);
        const std::uint32_t id =
            ids_.try_emplace(node.function, static_cast<std::uint32_t>(ids_.size())).first->second;
        // A recursive function counts once.
        if (std::ranges::find(stack, id) == stack.end()) {
            functions_[id].node = node;
            functions_[id].caller = stack.empty() ? functions_[id].caller : stack.back();
            totals_ns_[id] += weight_ns;
            stack.push_back(id);
        }
    }
    if (!stack.empty()) {
        functions_[stack.back()].self_ns += weight_ns;
    }
}

bool FunctionWatch::calls(std::uint32_t caller, std::uint32_t callee) const noexcept {
    // Functions that call each other make a loop.
    for (int depth = 0; depth < 128 && callee != NO_CALLER; ++depth) {
        callee = functions_[callee].caller;
        if (callee == caller) {
            return true;
        }
    }
    return false;
}

Trends FunctionWatch::trends() const noexcept {
    using Rise = RiseWatch::Rise;
    const RiseWatch::Rises rises = watch_.rises();
    RiseWatch::Rises own; // those that no one callee accounts for
    for (const Rise& rise : rises.items()) {
        const bool is_callees = std::ranges::any_of(rises.items(), [&](const Rise& other) {
            return other.id != rise.id && calls(rise.id, other.id) &&
                   slope_of(other) >= slope_of(rise) / 2;
        });
        if (!is_callees && functions_[rise.id].node.function != "main") {
            own.add(rise);
        }
    }
    Trends trends;
    for (const Rise& rise : own.items()) {
        if (std::ranges::none_of(own.items(), [&](const Rise& other) {
                return other.id != rise.id && calls(other.id, rise.id);
            })) {
            const StackNode& node = functions_[rise.id].node;
            trends.add(
                {0, node.function, node.file, node.line, rise.from_ns, rise.to_ns, rise.over_ns});
        }
    }
    return trends;
}

std::vector<FunctionTime> FunctionWatch::times() const {
    std::vector<FunctionTime> times;
    for (const Function& function : functions_) {
        if (frames_ != 0 && function.self_ns >= frames_) {
            times.push_back({function.node.function, function.self_ns / frames_});
        }
    }
    std::ranges::stable_sort(times, std::greater{}, &FunctionTime::ns_per_frame);
    times.resize(std::min(times.size(), MAX_LISTED));
    return times;
}

} // namespace perfring::detail::stacks
