#pragma once

#include "base/diagnostics.hpp"
#include "stacks/thread_sampler.hpp"
#include "trace/message_queue.hpp"

namespace perfring::detail::stacks {

/// Samples the frame thread whenever it is running, about every 4 ms, into a queue. So the samples
/// of a slow frame exist before anyone knows that it is slow. It only copies. Each system's folder
/// implements it. Only one can exist at a time.
class FlightRecorder {
public:
    /// The queue must outlive the recorder's last stop().
    [[nodiscard]] static std::unique_ptr<FlightRecorder> make(MessageQueue<Snapshot>& queue);

    virtual ~FlightRecorder() = default;

    /// The frame thread calls it at the start of each frame. `due_ns` is when the frame is late.
    virtual void follow(std::uint64_t start_ns, std::uint64_t due_ns) noexcept = 0;
    /// Stops sampling until the next follow(). It must not be called during one.
    virtual void stop() noexcept = 0;

    // These are for any thread.

    /// The time that one sample stands for, except in a very long frame.
    [[nodiscard]] virtual std::uint64_t period_ns() const noexcept = 0;
    /// Only where the system does not count why a thread left its core: by how much its CPU time
    /// may be off. The samples then go by the wall clock, and a thread that waits for a core has
    /// them too.
    [[nodiscard]] virtual std::optional<std::uint64_t> cpu_time_error_ns() const noexcept = 0;
    /// When the thread was last seen running, or none if it cannot be sampled.
    [[nodiscard]] virtual std::optional<std::uint64_t> last_running_ns() const noexcept = 0;
    /// When a sample last found the queue full, or 0.
    [[nodiscard]] virtual std::uint64_t last_dropped_ns() const noexcept = 0;
    [[nodiscard]] virtual std::uint64_t samples_taken() const noexcept = 0;
    /// The time that it has spent copying, which leaves out the kernel's work to interrupt.
    [[nodiscard]] virtual std::uint64_t cpu_ns() const noexcept = 0;
    virtual void report(Diagnostics& diagnostics) const noexcept = 0;
};

/// Copies a snapshot, with all that it points to. False if there is no room.
[[nodiscard]] inline bool push_snapshot(MessageQueue<Snapshot>& queue,
                                        const Snapshot& snapshot) noexcept {
    return queue.push([&](Packer& packer) {
        Snapshot copy = snapshot;
        copy.stack = packer.put(snapshot.stack);
        copy.call = packer.put(snapshot.call);
        copy.file = packer.put(snapshot.file);
        return copy;
    });
}

} // namespace perfring::detail::stacks
