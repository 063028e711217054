#include "../faults.hpp"

#include "../stutter.hpp"

#include <windows.h>

#include <array>
#include <atomic>
#include <thread>
#include <vector>

namespace demo {
namespace {

/// Reading past the system's cache takes memory that is aligned like the disk's sectors.
struct alignas(PAGE_BYTES) Page {
    std::array<char, PAGE_BYTES> bytes;
};

} // namespace

struct PackFile::File {
    HANDLE handle = INVALID_HANDLE_VALUE;
};

PackFile::PackFile() : file_(std::make_unique<File>()) {
    std::array<wchar_t, MAX_PATH + 1> folder{};
    std::array<wchar_t, MAX_PATH> name{};
    if (GetTempPathW(MAX_PATH + 1, folder.data()) != 0 &&
        GetTempFileNameW(folder.data(), L"pak", 0, name.data()) != 0) {
        file_->handle =
            CreateFileW(name.data(), GENERIC_READ | GENERIC_WRITE, 0, nullptr, OPEN_EXISTING,
                        FILE_FLAG_NO_BUFFERING | FILE_FLAG_DELETE_ON_CLOSE, nullptr);
        const std::vector<Page> pages(PACK_PAGES);
        DWORD written = 0;
        WriteFile(file_->handle, pages.data(), PACK_PAGES * DWORD{PAGE_BYTES}, &written, nullptr);
    }
}

PackFile::~PackFile() {
    CloseHandle(file_->handle);
}

void PackFile::read_cold() noexcept {
    static Page page;
    for (int read = 0; read < 32; ++read) {
        OVERLAPPED place{};
        place.Offset = next_page() * DWORD{PAGE_BYTES};
        if (DWORD count = 0; ReadFile(file_->handle, &page, sizeof page, &count, &place) == 0) {
            return;
        }
    }
}

void touch_fresh_memory() noexcept {
    // malloc would hand back the same pages.
    constexpr std::size_t BYTES = 256 * PAGE_BYTES;
    if (void* const block =
            VirtualAlloc(nullptr, BYTES, MEM_RESERVE | MEM_COMMIT, PAGE_READWRITE)) {
        for (std::size_t at = 0; at < BYTES; at += PAGE_BYTES) {
            static_cast<volatile char*>(block)[at] = 1;
        }
        VirtualFree(block, 0, MEM_RELEASE);
    }
}

void wait_out_a_rival(std::chrono::nanoseconds time) {
    const DWORD_PTR one = DWORD_PTR{1} << GetCurrentProcessorNumber();
    const DWORD_PTR allowed = SetThreadAffinityMask(GetCurrentThread(), one);
    std::atomic<bool> done = false;
    std::thread rival([&] {
        SetThreadAffinityMask(GetCurrentThread(), one);
        overdo([] {}, time);
        done = true;
    });
    while (!done) {
        std::this_thread::yield();
    }
    rival.join();
    SetThreadAffinityMask(GetCurrentThread(), allowed);
}

} // namespace demo
