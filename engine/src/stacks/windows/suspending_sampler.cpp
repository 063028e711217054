#include "os/worker.hpp"
#include "stacks/thread_sampler.hpp"
#include "stacks/windows/critical_sections.hpp"
#include "stacks/windows/dbghelp.hpp"
#include "stacks/windows/system_calls.hpp"
#include "stacks/windows/thread_handle.hpp"

#include <bit>

namespace perfring::detail::stacks {
namespace {

/// The ThreadSampler for Windows. It suspends a thread to see where it is. A wait that the thread
/// is in goes on afterwards, and is not cut short.
class SuspendingSampler final : public ThreadSampler {
public:
    SuspendingSampler() { ThreadHandle::prepare(); }

    const char* why_unavailable() noexcept override { return nullptr; }
    std::vector<ListedThread> list_threads() override;
    ShortName name_of(SystemThreadId thread) noexcept override { return opened(thread).name(); }
    Result sample_if_blocked(const SampledThread& thread, Place known) noexcept override;
    void request(SystemThreadId thread) noexcept override;
    std::optional<Snapshot> take_requested() noexcept override {
        return std::exchange(requested_, std::nullopt);
    }
    void cancel_request() noexcept override { requested_.reset(); }
    void report(Diagnostics& diagnostics) const noexcept override { DbgHelp::report(diagnostics); }

private:
    const ThreadHandle& opened(SystemThreadId thread) noexcept;

    const BlockingCalls calls_;
    CriticalSections sections_;
    std::array<ThreadHandle, 2> threads_; // the last two, which are the waiter and the awaited
    std::optional<Snapshot> requested_;
    StackBytes stack_{};
    std::array<char, std::size_t{32} << 10U> requested_stack_{};
};

const ThreadHandle& SuspendingSampler::opened(SystemThreadId thread) noexcept {
    if (threads_[0].id() != thread) {
        std::swap(threads_[0], threads_[1]);
    }
    if (threads_[0].id() != thread) {
        threads_[0] = ThreadHandle(thread);
    }
    return threads_[0];
}

std::vector<ThreadSampler::ListedThread> SuspendingSampler::list_threads() {
    std::vector<ThreadHandle> room(256);
    std::vector<ListedThread> threads;
    for (const ThreadHandle& thread : ThreadHandle::open_all(room)) {
        const std::string name = thread.name().data();
        threads.push_back({thread.id(), name, name == os::Worker::THREAD_NAME});
    }
    return threads;
}

ThreadSampler::Result SuspendingSampler::sample_if_blocked(const SampledThread& thread,
                                                           Place known) noexcept {
    using State = Result::State;
    std::optional<Snapshot> snapshot = opened(thread.id).copy(
        std::span(stack_).first(std::min(thread.most_stack_bytes, stack_.size())));
    if (!snapshot) {
        return {State::ended};
    }
    const std::uint64_t address = snapshot->registers[PROGRAM_COUNTER];
    snapshot->call = calls_.call_at(address);
    if (snapshot->call.empty()) {
        return {State::running};
    }
    const Place place{std::rotl(snapshot->registers[STACK_POINTER], 24) ^ address};
    if (place == known) {
        return {State::blocked, place};
    }
    const bool waits_for_thread = snapshot->call.starts_with("NtWaitFor");
    if (const SystemThreadId owner =
            waits_for_thread ? sections_.owner_awaited_by(*snapshot) : SystemThreadId{};
        owner != SystemThreadId{}) {
        snapshot->awaited = {owner, true};
    }
    return {State::blocked, place, snapshot, waits_for_thread};
}

void SuspendingSampler::request(SystemThreadId thread) noexcept {
    requested_ = opened(thread).copy(requested_stack_);
    if (requested_) {
        requested_->call = calls_.call_at(requested_->registers[PROGRAM_COUNTER]);
    }
}

} // namespace

std::unique_ptr<ThreadSampler> ThreadSampler::make() {
    return std::make_unique<SuspendingSampler>();
}

SampledThread ThreadSampler::calling_thread() noexcept {
    return {SystemThreadId{GetCurrentThreadId()}};
}

} // namespace perfring::detail::stacks
