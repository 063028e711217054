#include "stacks/profile_builder.hpp"

#include "base/arithmetic.hpp"

#include <algorithm>

namespace perfring::detail::stacks {

void ProfileBuilder::begin_frame(std::uint64_t frame, std::uint64_t start_ns) noexcept {
    starts_ns_[frame % MAX_FRAMES].store(start_ns, std::memory_order_relaxed);
    newest_frame_.store(frame, std::memory_order_release);
}

std::uint32_t ProfileBuilder::callee_of(std::uint32_t caller, const Location& location) {
    const auto is_it = [key = function_key(location)](const Branch& branch) {
        return function_key(branch.location) == key;
    };
    for (std::uint32_t at = tree_[caller].first_callee; at != 0; at = tree_[at].next_sibling) {
        if (is_it(tree_[at])) {
            return at;
        }
    }
    // A deep stack is copied only in part, so it joins the tree where its outermost function is.
    if (caller == 0) {
        if (const auto known = std::ranges::find_if(tree_.begin() + 1, tree_.end(), is_it);
            known != tree_.end()) {
            return static_cast<std::uint32_t>(known - tree_.begin());
        }
    }
    tree_.push_back({location, caller, 0, tree_[caller].first_callee});
    return tree_[caller].first_callee = static_cast<std::uint32_t>(tree_.size() - 1);
}

void ProfileBuilder::drop_oldest(std::size_t count) noexcept {
    for (; count != 0; --count) {
        dropped_through_ns_ = entries_.front().frame_start_ns;
        entries_.pop_front();
    }
}

void ProfileBuilder::prune() {
    std::vector<bool> is_used(tree_.size());
    for (const Entry& entry : entries_) {
        for (std::uint32_t at = entry.branch; at != 0 && !is_used[at]; at = tree_[at].caller) {
            is_used[at] = true;
        }
    }
    std::vector<Branch> kept(1);
    std::vector<std::uint32_t> moved_to(tree_.size());
    for (std::size_t index = 1; index < tree_.size(); ++index) {
        if (is_used[index]) {
            const std::uint32_t caller = moved_to[tree_[index].caller];
            moved_to[index] = static_cast<std::uint32_t>(kept.size());
            kept.push_back({tree_[index].location, caller, 0, kept[caller].first_callee});
            kept[caller].first_callee = moved_to[index];
        }
    }
    for (Entry& entry : entries_) {
        entry.branch = moved_to[entry.branch];
    }
    tree_ = std::move(kept);
}

void ProfileBuilder::add(const Sample& sample) {
    drop_oldest(entries_.size() == MAX_SAMPLES ? 1 : 0);
    if (tree_.size() >= MAX_CALLS) {
        // It makes plenty of room, so that it is seldom needed.
        for (prune(); tree_.size() > MAX_CALLS / 4 * 3; prune()) {
            drop_oldest(entries_.size() / 4 + 1);
        }
    }
    std::uint32_t at = 0;
    for (const Location& location : without_noise(sample.flattened(true).locations)) {
        at = callee_of(at, location);
    }
    entries_.push_back({sample.frame_start_ns, sample.weight_ns, at});
}

FunctionProfile ProfileBuilder::profile(std::uint64_t last_frame) const {
    FunctionProfile profile{.last_frame = last_frame};
    profile.calls.reserve(tree_.size());
    for (const Branch& branch : std::span(tree_).subspan(1)) {
        profile.calls.push_back({function_of(branch.location), branch.caller});
    }
    // The frame thread goes on overwriting the oldest starts, so those are not used.
    profile.first_frame = excess(last_frame, MAX_FRAMES / 4 * 3) + 1;
    auto entry = entries_.begin();
    for (std::uint64_t frame = profile.first_frame; frame <= last_frame; ++frame) {
        const std::uint64_t start_ns = starts_ns_[frame % MAX_FRAMES].load();
        if (start_ns <= dropped_through_ns_) {
            profile.first_frame = frame + 1;
        }
        for (; entry != entries_.end() && entry->frame_start_ns <= start_ns; ++entry) {
            if (entry->frame_start_ns == start_ns && frame >= profile.first_frame) {
                profile.samples.push_back({frame, entry->ns, entry->branch});
            }
        }
    }
    return profile;
}

} // namespace perfring::detail::stacks
