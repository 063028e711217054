#include "record/heartbeat.hpp"

#include <chrono>
#include <utility>

namespace perfring::detail {

Heartbeat::Heartbeat()
    : alarm_(std::make_unique<Alarm>()), started_(thread_.start(
                                             [](void* self) -> void* {
                                                 static_cast<Heartbeat*>(self)->run();
                                                 return nullptr;
                                             },
                                             this)) {}

Heartbeat::~Heartbeat() {
    if (started_ && !thread_.running()) {
        // In the child of a fork, destroying the alarm would wait for a thread that is not there.
        [[maybe_unused]] const Alarm* const abandoned = alarm_.release();
        return;
    }
    {
        const std::scoped_lock lock(alarm_->mutex);
        alarm_->stop = true;
    }
    alarm_->rung.notify_one();
    thread_.join();
}

void Heartbeat::run() noexcept {
    std::unique_lock lock(alarm_->mutex);
    while (!alarm_->rung.wait_for(lock, std::chrono::nanoseconds(BEAT_NS),
                                  [&] { return alarm_->stop; })) {
        beat();
    }
}

std::uint64_t Heartbeat::take_alive_ns() noexcept {
    const std::uint64_t beats = beats_.load(std::memory_order_relaxed);
    return (beats - std::exchange(beats_taken_, beats)) * BEAT_NS;
}

} // namespace perfring::detail
