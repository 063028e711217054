#pragma once

#include "base/non_copyable.hpp"
#include "os/process.hpp"

#include <cstdint>
#include <functional>
#include <memory>
#include <string_view>
#include <utility>

namespace perfring::detail::os {

/// A background thread; all of perfring's are Workers. Start it with a task, wake it when there is
/// work, and stop it at the end.
///
/// Nothing that happens to the thread can harm the game. It takes none of the game's signals. If
/// its task runs out of memory, only the task ends. If it gets stuck, as on a disk that never
/// answers, it is abandoned, so a task must own everything that it uses, through a shared_ptr. In
/// the child of a fork the thread does not exist, and every function here does nothing.
class Worker : NonCopyable {
    struct State;

public:
    /// What the system calls each of these threads.
    static constexpr std::string_view THREAD_NAME = "perfring";
    /// A task that reports no progress for this long, its "patience", is taken to be stuck.
    static constexpr std::uint64_t PATIENCE_NS = 2'000'000'000;
    /// The patience for a step that must not be abandoned. It is an hour.
    static constexpr std::uint64_t ENDLESS_PATIENCE_NS = 1800 * PATIENCE_NS;

    /// What a task uses to sleep, to see that it must stop, and to report progress.
    class Control {
    public:
        explicit Control(State& state) noexcept : state_(state) {}

        [[nodiscard]] bool is_stopping() const noexcept;
        /// Sleeps until woken or told to stop, for at most `most_ns`. False if the task must stop.
        bool sleep(std::uint64_t most_ns) noexcept;
        /// Makes waiting threads check their conditions, and gives the next step `patience_ns`.
        void report_progress(std::uint64_t patience_ns = PATIENCE_NS) noexcept;

    private:
        State& state_;
    };

    /// It never waits: the task is told to stop, and left to end by itself.
    ~Worker();

    /// Call it only once. `task` takes a Control&, and its first step has `patience_ns`. False if
    /// the system has no thread or no memory for it.
    template <class Task>
    [[nodiscard]] bool start(Task task, std::uint64_t patience_ns = PATIENCE_NS) noexcept {
        bool started = false;
        return try_allocating([&] { started = launch(std::move(task), patience_ns); }) && started;
    }

    // After start(), these are for any thread.

    [[nodiscard]] bool is_running() const noexcept;
    [[nodiscard]] bool ran_out_of_memory() const noexcept;
    [[nodiscard]] bool is_calling_thread() const noexcept;
    /// It takes no lock, so now and then the task misses it and sleeps for its full time.
    void wake() noexcept;
    /// Wakes the task, and waits at most `most_ns` until `is_done()` or the task has ended or is
    /// stuck. Returns is_done(), which is checked each time that the task reports progress. A task
    /// that was found stuck is not waited for again until it reports progress.
    bool wait_until(const std::function<bool()>& is_done,
                    std::uint64_t most_ns = ENDLESS_PATIENCE_NS) noexcept;
    /// Waits likewise for the task to end. False if it is stuck.
    bool wait() noexcept;
    /// Tells the task to stop, and returns at once.
    void ask_to_stop() noexcept;
    /// ask_to_stop(), then wait(). If it returns true, the thread is gone. One thread at a time.
    bool stop() noexcept;

    /// A process ends with its last thread, so after `pthread_exit` in `main` these threads would
    /// keep it alive. A task calls this now and then, and it calls `exit` if only they are left.
    static void exit_if_only_workers_remain() noexcept;

private:
    [[nodiscard]] bool launch(std::function<void(Control&)> task, std::uint64_t patience_ns);
    [[nodiscard]] bool has_thread() const noexcept;
    static void* run(void* given);

    std::shared_ptr<State> state_;
    std::uintptr_t thread_ = 0; // 0 once it has been joined
};

} // namespace perfring::detail::os
