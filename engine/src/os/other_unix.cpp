// Systems that have POSIX and little else to offer: the thread's CPU time is all the evidence.
#include "os/pages.hpp"
#include "os/system.hpp"
#include "stats/arithmetic.hpp"

#if defined(__APPLE__)
#include <malloc/malloc.h>
#elif defined(__FreeBSD__)
#include <malloc_np.h>
#else
#include <malloc.h>
#endif

#include <cerrno>
#include <cstdlib>
#include <ctime>

namespace perfring::detail::os {

bool counter_is_trustworthy() noexcept {
    return false;
}

std::string program_name() {
#if defined(__APPLE__) || defined(__FreeBSD__)
    return getprogname();
#else
    return {};
#endif
}

void lower_thread_priority() noexcept {}

int bind_pages(void*, std::size_t, int) noexcept {
    return ENOSYS;
}

std::size_t usable_size(void* block) noexcept {
#if defined(__APPLE__)
    return malloc_size(block);
#else
    return malloc_usable_size(block);
#endif
}

ThreadActivity ActivityReader::read() noexcept {
    opened_ = true;
    timespec cpu{};
    if (clock_gettime(CLOCK_THREAD_CPUTIME_ID, &cpu) != 0) {
        return {};
    }
    return {.cpu_ns = static_cast<std::uint64_t>(cpu.tv_sec) * NS_PER_SECOND +
                      static_cast<std::uint64_t>(cpu.tv_nsec)};
}

void ActivityReader::forget_thread() noexcept {
    file_ = -1;
    opened_ = false;
}

} // namespace perfring::detail::os
