#include "os/counter.hpp"
#include "os/pages.hpp"
#include "os/system.hpp"
#include "stats/arithmetic.hpp"
#include "stats/text.hpp"

#include <pthread.h>
#include <sys/mman.h>
#include <sys/utsname.h>
#include <unistd.h>

#include <algorithm>
#include <bit>
#include <cerrno>
#include <csignal>
#include <cstdlib>
#include <fstream>
#include <thread>

namespace perfring::detail::os {

Machine describe_machine() {
    Machine machine{.cores = std::thread::hardware_concurrency()};
    if (utsname names{}; uname(&names) == 0) {
        machine.system.append(names.sysname).append(" ").append(names.release);
        machine.system.append(" ").append(names.machine);
    }
    if (const long pages = sysconf(_SC_PHYS_PAGES); pages > 0) {
        machine.memory_bytes = magnitude(pages) * magnitude(sysconf(_SC_PAGESIZE));
    }
    machine.load_averages.resize(3);
    machine.load_averages.resize(getloadavg(machine.load_averages.data(), 3) == 3 ? 3 : 0);
    std::ifstream cpus("/proc/cpuinfo");
    for (std::string line; machine.cpu.empty() && std::getline(cpus, line);) {
        if (const std::size_t colon = line.find(": ");
            line.starts_with("model name") && colon != std::string::npos) {
            machine.cpu = line.substr(colon + 2);
        }
    }
    return machine;
}

std::string environment(const char* name) {
    const char* const value = std::getenv(name);
    return value != nullptr ? value : "";
}

std::string settings_folder() {
    std::string chosen = environment("XDG_CONFIG_HOME");
    if (chosen.starts_with('/')) {
        return chosen;
    }
    const std::string home = environment("HOME");
    return home.empty() ? home : home + "/.config";
}

std::string_view thread_name(std::span<char>) noexcept {
    return {};
}

void* map_pages(std::size_t bytes) noexcept {
    void* const pages =
        mmap(nullptr, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    return pages != MAP_FAILED ? pages : nullptr;
}

void unmap_pages(void* pages, std::size_t bytes) noexcept {
    munmap(pages, bytes);
}

int lock_pages(void* pages, std::size_t bytes) noexcept {
    return mlock(pages, bytes) == 0 ? 0 : errno;
}

std::uint64_t raw_ns() noexcept {
#if defined(CLOCK_MONOTONIC_RAW)
    if (timespec now{}; clock_gettime(CLOCK_MONOTONIC_RAW, &now) == 0) {
        return magnitude(now.tv_sec) * NS_PER_SECOND + magnitude(now.tv_nsec);
    }
#endif
    return steady_ns();
}

std::optional<std::uint64_t> thread_cpu_ns() noexcept {
    timespec used{};
    if (clock_gettime(CLOCK_THREAD_CPUTIME_ID, &used) != 0) {
        return std::nullopt;
    }
    return magnitude(used.tv_sec) * NS_PER_SECOND + magnitude(used.tv_nsec);
}

bool sync_file(std::FILE* file) noexcept {
    // A device or a pipe has nothing to make lasting.
    return std::fflush(file) == 0 && (fsync(fileno(file)) == 0 || errno == EINVAL);
}

std::FILE* open_file(const std::string& path, const char* mode) noexcept {
    return std::fopen(path.c_str(), TextBuffer<8>(mode, 'e').c_str());
}

void ThreadExitHook::arm(void* value) noexcept {
    std::uint64_t known = key_.load(std::memory_order_acquire);
    if (known == 0) {
        pthread_key_t key{};
        if (pthread_key_create(&key, function_) != 0) {
            return;
        }
        if (key_.compare_exchange_strong(known, std::uint64_t{key} + 1)) {
            known = std::uint64_t{key} + 1;
        } else {
            pthread_key_delete(key);
        }
    }
    pthread_setspecific(static_cast<pthread_key_t>(known - 1), value);
}

bool Thread::start(void* (*run)(void*), void* user) noexcept {
    // A new thread inherits the mask.
    sigset_t all{};
    sigset_t before{};
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &before);
    pthread_t thread{};
    const bool started = pthread_create(&thread, nullptr, run, user) == 0;
    pthread_sigmask(SIG_SETMASK, &before, nullptr);
    if (started) {
#if defined(__linux__)
        pthread_setname_np(thread, std::string(NAME).c_str());
#endif
        handle_ = std::bit_cast<std::uintptr_t>(thread);
        process_ = getpid();
    }
    return started;
}

bool Thread::running() const noexcept {
    return process_ == getpid();
}

void Thread::detach() noexcept {
    if (running()) {
        pthread_detach(std::bit_cast<pthread_t>(handle_));
        process_ = 0;
    }
}

void Thread::join() noexcept {
    if (running()) {
        pthread_join(std::bit_cast<pthread_t>(handle_), nullptr);
        process_ = 0;
    }
}

} // namespace perfring::detail::os
