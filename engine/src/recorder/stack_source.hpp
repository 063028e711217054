#pragma once

#include <perfring/config.hpp>

#include "analysis/stack_question.hpp"
#include "analysis/trends.hpp"
#include "base/diagnostics.hpp"
#include "heap/site_list.hpp"
#include "lanes/wait_listener.hpp"
#include "model/function_profile.hpp"

#include <cstdint>
#include <functional>
#include <memory>

namespace perfring::detail {

/// Where hitches and hangs get their call stacks from. perfring::stacks implements it, so that core
/// needs no unwinder. Its functions are called on the frame thread and never wait, unless they say
/// otherwise.
class StackSource : public WaitListener, NonCopyable {
public:
    using Maker = std::shared_ptr<StackSource> (*)(const Config& config);

    struct Frame {
        std::uint64_t number = 0;   ///< 0 while none is being timed
        std::uint64_t start_ns = 0; ///< on the steady clock
        std::uint64_t late_ns = 0;  ///< how long it may last before it is late; 0 if none is timed
        std::uint64_t unusual_work_ns = 0;   ///< a busy time that few healthy frames reach
        std::uint64_t unusual_length_ns = 0; ///< a frame time that few healthy frames reach
        bool has_marked_waits = false;       ///< healthy frames spend time in a PERFRING_WAIT
        std::uint32_t section = 0;
    };

    /// False if it could not start, or has stopped.
    [[nodiscard]] virtual bool is_working() const noexcept = 0;
    /// The last frame is over, and this one is in progress.
    virtual void watch(const Frame& frame) noexcept = 0;
    /// False if it has no room for it yet. Answers come in the order of the questions.
    [[nodiscard]] virtual bool ask(const StackQuestion& question) noexcept = 0;
    /// Calls `take` with each answer that is ready. An answer is valid only during that call.
    virtual void take_answers(const std::function<void(const StackAnswer&)>& take) noexcept = 0;
    virtual void report(Diagnostics& diagnostics) noexcept = 0;
    /// Ends its threads, or leaves behind one that is stuck.
    virtual void stop() noexcept = 0;

    /// Any thread.
    [[nodiscard]] virtual std::uint64_t samples_lost() const noexcept = 0;
    /// Any thread. The CPU time that it has taken so far, outside the calls that are made to it.
    [[nodiscard]] virtual std::uint64_t cpu_ns() const noexcept { return 0; }
    /// Any thread. Sets `profile` to the newest one, unless that would mean waiting. Profiles are
    /// made only while someone keeps calling this, so the first that it gives may be old.
    virtual void update_profile(std::shared_ptr<const FunctionProfile>& profile) noexcept = 0;
    /// Any thread. Sets `trends` to the functions that keep getting slower, unless that would mean
    /// waiting.
    virtual void update_trends(Trends& /*trends*/) noexcept {}
    /// Any thread. Likewise for RunSummary::functions.
    virtual void update_function_times(std::vector<FunctionTime>& /*times*/) {}
    /// Likewise for the allocation sites, which are first read soon after the first frame.
    virtual void update_sites(std::shared_ptr<const SiteList>& /*sites*/) noexcept {}
    /// Any thread, and it may take seconds. Gives each thread its stack, and adds those that are
    /// blocked in the game's code and have no spans.
    virtual void add_stacks(Hang& hang) = 0;
};

/// Sets how each Profiler that is made from now on gets its StackSource.
void set_stack_maker(StackSource::Maker maker) noexcept;
/// Null unless perfring::stacks is linked.
[[nodiscard]] std::shared_ptr<StackSource> make_stack_source(const Config& config);

} // namespace perfring::detail
