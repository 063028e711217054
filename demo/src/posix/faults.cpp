#include "../faults.hpp"

#include "../stutter.hpp"

#include <fcntl.h>
#include <sched.h>
#include <sys/mman.h>
#include <unistd.h>

#include <array>
#include <atomic>
#include <cstdlib>
#include <string>
#include <thread>

namespace demo {

struct PackFile::File {
    int number = -1;
};

PackFile::PackFile() : file_(std::make_unique<File>()) {
    // Not /tmp, which is often in memory.
    std::string name = "/var/tmp/perfring-demo-XXXXXX";
    file_->number = mkstemp(name.data());
    if (file_->number >= 0) {
        unlink(name.c_str());
        const std::string bytes(PACK_PAGES * PAGE_BYTES, 'x');
        if (write(file_->number, bytes.data(), bytes.size()) > 0) {
            fsync(file_->number);
        }
    }
}

PackFile::~PackFile() {
    if (file_->number >= 0) {
        close(file_->number);
    }
}

void PackFile::read_cold() noexcept {
    std::array<char, PAGE_BYTES> bytes{};
#if defined(__linux__)
    posix_fadvise(file_->number, 0, 0, POSIX_FADV_RANDOM);
    posix_fadvise(file_->number, 0, 0, POSIX_FADV_DONTNEED);
#endif
    for (int read = 0; read < 32; ++read) {
        if (pread(file_->number, bytes.data(), bytes.size(),
                  static_cast<off_t>(next_page() * PAGE_BYTES)) < 0) {
            return;
        }
    }
}

void touch_fresh_memory() noexcept {
    // Too small for huge pages, and mapped, since malloc would hand back the same pages.
    constexpr std::size_t BYTES = 256 * PAGE_BYTES;
    void* const block =
        mmap(nullptr, BYTES, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (block != MAP_FAILED) {
        for (std::size_t at = 0; at < BYTES; at += PAGE_BYTES) {
            static_cast<volatile char*>(block)[at] = 1;
        }
        munmap(block, BYTES);
    }
}

void wait_out_a_rival(std::chrono::nanoseconds time) {
#if defined(__linux__)
    cpu_set_t allowed;
    cpu_set_t one;
    sched_getaffinity(0, sizeof allowed, &allowed);
    CPU_ZERO(&one);
    CPU_SET(static_cast<std::size_t>(sched_getcpu()), &one);
    sched_setaffinity(0, sizeof one, &one); // the rival inherits it
#endif
    std::atomic<bool> done = false;
    std::thread rival([&] {
        overdo([] {}, time);
        done = true;
    });
    while (!done) {
        std::this_thread::yield();
    }
    rival.join();
#if defined(__linux__)
    sched_setaffinity(0, sizeof allowed, &allowed);
#endif
}

} // namespace demo
