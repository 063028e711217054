#include "os/system.hpp"
#include "os/allocator.hpp"
#include "os/counter.hpp"
#include "os/memory.hpp"
#include "os/threads.hpp"

#include <linux/mempolicy.h>
#include <sched.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <charconv>
#include <string_view>
#include <utility>

namespace perfring::detail::os {
namespace {

using FileText = std::array<char, 96>;

std::string_view read_start(const OwnedFile& file, FileText& text) noexcept {
    const ssize_t size = pread(file.descriptor(), text.data(), text.size(), 0);
    return {text.data(), size > 0 ? static_cast<std::size_t>(size) : 0};
}

/// schedstat holds time on a core, time in the run queue and a count of slices.
std::optional<std::uint64_t> queue_time(std::string_view schedstat) noexcept {
    const std::size_t space = schedstat.find(' ');
    // A kernel that keeps no such figures writes zeros.
    if (space == std::string_view::npos || schedstat.starts_with("0 0 0")) {
        return std::nullopt;
    }
    std::uint64_t ns = 0;
    std::from_chars(schedstat.data() + space + 1, schedstat.data() + schedstat.size(), ns);
    return ns;
}

} // namespace

#if defined(__GLIBC__)
inline namespace process_wide {
constinit Allocator allocator = {std::malloc, std::calloc, std::realloc, std::free,
                                 ::posix_memalign};
}
#endif

std::uint64_t resident_bytes() noexcept {
    // It has the pages that are mapped, and then those of them that are resident.
    FileText text{};
    const std::string_view statm = read_start({"/proc/self/statm", OwnedFile::Mode::read}, text);
    std::uint64_t pages = 0;
    std::from_chars(statm.data() + (statm.find(' ') + 1), statm.data() + statm.size(), pages);
    return pages * static_cast<std::uint64_t>(getpagesize());
}

bool counter_is_trustworthy() noexcept {
    // The kernel tests the counter across cores, and stops using one that fails.
    const OwnedFile file("/sys/devices/system/clocksource/clocksource0/current_clocksource",
                         OwnedFile::Mode::read);
    FileText text{};
    const std::string_view source = read_start(file, text);
    return HAS_COUNTER && (source == "tsc\n" || source == "arch_sys_counter\n");
}

std::string program_name() {
    return program_invocation_short_name;
}

std::uint64_t thread_id() noexcept {
    return static_cast<std::uint64_t>(gettid());
}

std::optional<std::size_t> threads_that_outlived_main() noexcept {
    // Once the main thread has ended, /proc/self/exe is gone, but its folder in task/ remains.
    std::array<char, 1> link{};
    struct stat threads{};
    if (readlink("/proc/self/exe", link.data(), link.size()) >= 0 || errno != ENOENT ||
        stat("/proc/self/task", &threads) != 0) {
        return std::nullopt;
    }
    constexpr std::size_t OTHER_LINKS = 3; // ".", ".." and the main thread's folder
    return threads.st_nlink - OTHER_LINKS;
}

void lower_thread_priority() noexcept {
    // On Linux, a thread has a nice value of its own. Any lower, and a busy game would starve it.
    const auto thread = static_cast<id_t>(gettid());
    // A real-time policy is inherited, and would ignore that value.
    if (const int policy = sched_getscheduler(0); policy == SCHED_FIFO || policy == SCHED_RR) {
        const sched_param ordinary{};
        sched_setscheduler(0, SCHED_OTHER, &ordinary);
    }
    setpriority(PRIO_PROCESS, thread, getpriority(PRIO_PROCESS, thread) + 5);
}

int bind_pages(void* pages, std::size_t bytes, int node) noexcept {
    std::array<unsigned long, 16> nodes{};
    constexpr std::size_t WORD_BITS = 8 * sizeof(unsigned long);
    const auto index = static_cast<std::size_t>(node);
    if (index >= nodes.size() * WORD_BITS) {
        return EINVAL;
    }
    nodes[index / WORD_BITS] = 1UL << index % WORD_BITS;
    return syscall(SYS_mbind, pages, bytes, MPOL_BIND, nodes.data(), nodes.size() * WORD_BITS + 1,
                   MPOL_MF_MOVE) == 0
               ? 0
               : errno;
}

ThreadActivity ActivityReader::read() noexcept {
    // This may run between a game's system call and its check of errno.
    const int game_errno = errno;
    if (!opened_) {
        opened_ = true;
        file_ = OwnedFile("/proc/thread-self/schedstat", OwnedFile::Mode::read);
    }
    ThreadActivity activity{.cpu_ns = thread_cpu_ns()};
    rusage usage{};
    if (getrusage(RUSAGE_THREAD, &usage) == 0) {
        activity.minor_faults = usage.ru_minflt;
        activity.major_faults = usage.ru_majflt;
        activity.io_blocks = usage.ru_inblock + usage.ru_oublock;
        activity.voluntary_switches = usage.ru_nvcsw;
        activity.forced_switches = usage.ru_nivcsw;
    }
    // This is the slowest reading. Skip it if the thread kept its core, and so was never queued.
    const std::uint64_t switches =
        activity.voluntary_switches.value_or(0) + activity.forced_switches.value_or(0);
    if (std::exchange(switches_, switches) != switches || switches == 0 || !queue_ns_) {
        FileText text{};
        queue_ns_ = queue_time(read_start(file_, text));
        opened_ = queue_ns_ || !file_.is_lost();
    }
    activity.queue_ns = queue_ns_;
    errno = game_errno;
    return activity;
}

} // namespace perfring::detail::os
