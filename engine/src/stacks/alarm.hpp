#pragma once

#include <cstdint>
#include <memory>

namespace perfring::detail::stacks {

/// A timer that one thread waits for, and that another can postpone without waking the first. Each
/// system's folder implements it.
class Alarm {
public:
    [[nodiscard]] static std::unique_ptr<Alarm> make();

    /// Asks that the calling thread get a core as soon as it wakes, even if all are busy.
    static void ask_for_prompt_wakes() noexcept;

    virtual ~Alarm() = default;

    /// `at_ns` is on the steady clock, and is not 0. It rings again every `repeat_ns`, unless that
    /// is 0.
    virtual void set(std::uint64_t at_ns, std::uint64_t repeat_ns) const noexcept = 0;
    /// Waits until it rings, or for at most that long. Returns false at once if there is no timer,
    /// because the game has closed it or had no descriptor to spare.
    [[nodiscard]] virtual bool wait(std::uint64_t most_ns) noexcept = 0;
};

} // namespace perfring::detail::stacks
