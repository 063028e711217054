// Systems that have POSIX and little else to offer: the thread's CPU time is all the evidence.
#include "os/system.hpp"
#include "os/memory.hpp"
#include "os/threads.hpp"

#include <cerrno>
#include <cstdlib>

namespace perfring::detail::os {

bool counter_is_trustworthy() noexcept {
    return false;
}

std::string program_build_id() {
    return {};
}

std::string program_name() {
#if defined(__APPLE__) || defined(__FreeBSD__)
    return getprogname();
#else
    return {};
#endif
}

std::uint64_t thread_id() noexcept {
    return 0;
}

std::optional<std::size_t> threads_that_outlived_main() noexcept {
    return std::nullopt;
}

void lower_thread_priority() noexcept {}

std::uint64_t resident_bytes() noexcept {
    return 0;
}

int bind_pages(void*, std::size_t, int) noexcept {
    return ENOSYS;
}

ThreadActivity ActivityReader::read() noexcept {
    return {.cpu_ns = thread_cpu_ns()};
}

} // namespace perfring::detail::os
