#include "stacks/sample_store.hpp"

#include "stacks/blamed_calls.hpp"
#include "stacks/names.hpp"

#include <algorithm>
#include <ranges>
#include <set>

namespace perfring::detail::stacks {
namespace {

/// With fewer healthy frames, their samples say too little about what is typical.
constexpr std::size_t LEAST_HEALTHY_FRAMES = 10;
constexpr std::size_t MAX_CORE_USES = 256;

} // namespace

WeightedSample Sample::flattened(bool counts_for_blame) const {
    WeightedSample sample{{}, weight_ns, counts_for_blame};
    for (const Locations& locations : calls) {
        sample.locations.insert(sample.locations.end(), locations->begin(), locations->end());
    }
    bool is_bundled = false;
    for (Location& location : sample.locations) {
        is_bundled = mark_if_bundled(location, is_bundled);
    }
    if (was_blocked()) {
        sample.locations.push_back(system_call);
    }
    return sample;
}

Sample SampleStore::resolve(const Snapshot& snapshot) {
    const Location system_call{{.function = keep_stack_name(snapshot.call),
                                .file = keep_stack_name(snapshot.file, StackNames::files),
                                .kind = StackKind::system_call}};
    const Location unloaded{{.function = "(unloaded code)", .kind = StackKind::library}};
    std::vector<Locations> calls;
    for (const auto& [module, offset, pointer_offset] : unwinder_->unwind(snapshot)) {
        // An OpenGL or SDL function is a jump into nameless code, and leaves no frame. This adds
        // one, named after what the caller imported.
        if (pointer_offset != 0 && calls.back()->front().node.function.empty()) {
            const Location entry{{.function = module->function_behind(pointer_offset),
                                  .module = calls.back()->front().node.module,
                                  .kind = calls.back()->front().node.kind}};
            if (!entry.node.function.empty()) {
                calls.push_back(std::make_shared<std::vector<Location>>(1, entry));
            }
        }
        calls.push_back(module != nullptr ? module->locations_at(offset)
                                          : std::make_shared<std::vector<Location>>(1, unloaded));
    }
    std::ranges::reverse(calls);
    return {snapshot.thread,          std::move(calls), system_call,
            snapshot.frame_start_ns,  snapshot.at_ns,   snapshot.weight_ns,
            snapshot.is_frame_thread, snapshot.in_wait, snapshot.is_usual_wait,
            snapshot.awaited,         snapshot.peer};
}

const Sample& SampleStore::add(const Snapshot& snapshot) {
    if (samples_.size() == MAX_SAMPLES) {
        note_gap(samples_.front().at_ns);
        samples_.pop_front();
    }
    return *samples_.insert(std::ranges::upper_bound(samples_, snapshot.at_ns, {}, &Sample::at_ns),
                            resolve(snapshot));
}

void SampleStore::add(const CoreUse& use) {
    if (core_uses_.size() == MAX_CORE_USES) {
        core_uses_.pop_front();
    }
    core_uses_.push_back(use);
}

TypicalProfile SampleStore::typical_profile(const StackQuestion& question,
                                            const Frames& frames) const {
    std::set<std::uint64_t> healthy(frames.healthy_ns.begin(), frames.healthy_ns.end());
    healthy.erase(healthy.begin(), healthy.upper_bound(last_gap_ns_));
    if (healthy.size() < LEAST_HEALTHY_FRAMES) {
        // Any one function might have been all of a healthy frame's work.
        return {.others_ns = question.is_wait ? 0 : question.typical_cpu_ns};
    }
    TypicalProfile profile;
    for (const Sample& sample : samples_) {
        if (sample.is_frame_thread && !sample.was_blocked() && sample.in_wait == question.is_wait &&
            healthy.contains(sample.frame_start_ns)) {
            profile.all_ns += sample.weight_ns / healthy.size();
            // A recursive function counts once.
            std::set<FunctionKey> functions;
            std::ranges::transform(sample.flattened(true).locations,
                                   std::inserter(functions, functions.end()), function_key);
            for (const FunctionKey& function : functions) {
                profile.ns[function] += sample.weight_ns / healthy.size();
            }
        }
    }
    return profile;
}

HitchSamples SampleStore::take(const StackQuestion& question, const Frames& frames) {
    HitchSamples taken{.frame_start_ns = frames.explained_ns,
                       .typical = typical_profile(question, frames)};
    std::ranges::copy_if(samples_, std::back_inserter(taken.samples), [&](const Sample& sample) {
        return sample.frame_start_ns == frames.explained_ns;
    });
    // If another thread took the frames over, the one before was not working on this frame.
    SystemThreadId frame_thread{};
    for (const Sample& sample : taken.samples) {
        frame_thread = sample.is_frame_thread ? sample.thread : frame_thread;
    }
    std::erase_if(taken.samples, [&](const Sample& sample) {
        return sample.is_frame_thread && sample.thread != frame_thread;
    });
    std::ranges::copy_if(core_uses_, std::back_inserter(taken.core_uses), [&](const CoreUse& use) {
        return use.frame_start_ns == frames.explained_ns;
    });
    const std::set<std::uint64_t> healthy(frames.healthy_ns.begin(), frames.healthy_ns.end());
    std::erase_if(samples_, [&](const Sample& sample) {
        return sample.frame_start_ns <= frames.last_ns && !healthy.contains(sample.frame_start_ns);
    });
    return taken;
}

MergedStack SampleStore::latest(SystemThreadId thread, std::uint64_t frame_start_ns) const {
    std::vector<WeightedSample> samples;
    for (const Sample& sample : samples_ | std::views::reverse | std::views::take(18)) {
        if (sample.thread == thread && sample.frame_start_ns == frame_start_ns) {
            samples.push_back(sample.flattened(true));
        }
    }
    return merge_samples(samples);
}

MergedStack SampleStore::stack_of(const Snapshot& snapshot) {
    const WeightedSample sample = resolve(snapshot).flattened(true);
    return merge_samples({&sample, 1});
}

} // namespace perfring::detail::stacks
