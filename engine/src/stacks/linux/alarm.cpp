#include "stacks/alarm.hpp"

#include "os/owned_file.hpp"
#include "stacks/linux/cpu_clocks.hpp"

#include <poll.h>
#include <sched.h>
#include <sys/syscall.h>
#include <sys/timerfd.h>
#include <unistd.h>

#include <array>
#include <cerrno>

namespace perfring::detail::stacks {
namespace {

class FileAlarm final : public Alarm {
public:
    void set(std::uint64_t at_ns, std::uint64_t repeat_ns) const noexcept override;
    bool wait(std::uint64_t most_ns) noexcept override;

private:
    os::OwnedFile timer_{timerfd_create(CLOCK_MONOTONIC, TFD_CLOEXEC | TFD_NONBLOCK)};
};

void FileAlarm::set(std::uint64_t at_ns, std::uint64_t repeat_ns) const noexcept {
    const itimerspec when{timespec_of(repeat_ns), timespec_of(at_ns)};
    // It may be called between a system call of the game's and its check of errno.
    const int game_errno = errno;
    timerfd_settime(timer_.descriptor(), TFD_TIMER_ABSTIME, &when, nullptr);
    errno = game_errno;
}

bool FileAlarm::wait(std::uint64_t most_ns) noexcept {
    pollfd timer{timer_.descriptor(), POLLIN, 0};
    const timespec most = timespec_of(most_ns);
    if (std::array<char, 8> rings{}; timer.fd >= 0 && ppoll(&timer, 1, &most, nullptr) > 0) {
        static_cast<void>(timer_.read(rings));
    }
    return timer.fd >= 0;
}

} // namespace

std::unique_ptr<Alarm> Alarm::make() {
    return std::make_unique<FileAlarm>();
}

void Alarm::ask_for_prompt_wakes() noexcept {
    // The kernel's sched_attr, which older C libraries do not declare.
    struct {
        std::uint32_t size, policy;
        std::uint64_t flags;
        std::int32_t nice;
        std::uint32_t priority;
        std::uint64_t runtime_ns, deadline_ns, period_ns;
    } own{};
    // Since Linux 6.12, a thread that asks for a short time slice goes first, but gets no larger a
    // share. Before, it is ignored.
    if (syscall(SYS_sched_getattr, 0, &own, sizeof own, 0) == 0 && own.policy == SCHED_OTHER) {
        own.runtime_ns = 200'000;
        syscall(SYS_sched_setattr, 0, &own, 0);
    }
}

} // namespace perfring::detail::stacks
