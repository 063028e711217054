// Threads on Windows: perfring's own, and what it keeps for each of the game's.
#include "os/threads.hpp"
#include "os/process.hpp"
#include "os/system.hpp"
#include "os/thread_state.hpp"
#include "os/windows/api.hpp"

#include <process.h>

#include <array>
#include <cstdlib>
#include <new>
#include <utility>

namespace perfring::detail {
namespace {

struct ThreadBlock {
    struct Hook {
        os::ThreadExitHook::Function function = nullptr;
        void* value = nullptr;
    };

    ThreadState state{};
    std::array<Hook, 8> hooks{};
};

constinit std::atomic<DWORD> block_slot = TLS_OUT_OF_INDEXES;
constinit std::atomic<std::uint64_t> hooks_made = 0;
/// Shared by threads that have ended or got no memory. It never gets a lane or a shard.
constinit ThreadBlock shared_block{
    .state = {.lanes_retired = UINT8_MAX, .latency_shard = UINT8_MAX, .shard_retired = true}};

DWORD slot() noexcept {
    DWORD known = block_slot.load(std::memory_order_acquire);
    if (known == TLS_OUT_OF_INDEXES) [[unlikely]] {
        const DWORD made = TlsAlloc();
        if (block_slot.compare_exchange_strong(known, made)) {
            return made;
        }
        TlsFree(made);
    }
    return known;
}

ThreadBlock& own_block() noexcept {
    const os::KeptLastError kept;
    void* block = TlsGetValue(slot());
    if (block == nullptr) [[unlikely]] {
        // Neither `new` nor malloc, which may come back here.
        block = slot() != TLS_OUT_OF_INDEXES ? HeapAlloc(GetProcessHeap(), 0, sizeof(ThreadBlock))
                                             : nullptr;
        block = block != nullptr ? new (block) ThreadBlock : &shared_block;
        TlsSetValue(slot(), block);
    }
    return *static_cast<ThreadBlock*>(block);
}

void NTAPI on_thread_event(PVOID, DWORD event, PVOID) {
    auto* const block =
        event == DLL_THREAD_DETACH ? static_cast<ThreadBlock*>(TlsGetValue(slot())) : nullptr;
    if (block == nullptr || block == &shared_block) {
        return;
    }
    // One hook may arm another.
    for (int round = 0; round < 4; ++round) {
        for (ThreadBlock::Hook& hook : block->hooks) {
            if (void* const value = std::exchange(hook.value, nullptr)) {
                hook.function(value);
            }
        }
    }
    TlsSetValue(slot(), &shared_block);
    HeapFree(GetProcessHeap(), 0, block);
}

} // namespace

// The loader calls these in the order of their sections' names, so this one comes after the C++
// runtime has destroyed the thread's objects. A fiber's storage would end with the fiber instead.
#if defined(_MSC_VER)
#pragma comment(linker, "/INCLUDE:_tls_used")
#pragma comment(linker, "/INCLUDE:perfring_thread_callback")
#pragma section(".CRT$XLY", read)
#define PERFRING_THREAD_CALLBACK __declspec(allocate(".CRT$XLY"))
#else
#define PERFRING_THREAD_CALLBACK [[gnu::section(".CRT$XLY"), gnu::used]]
#endif
extern "C" {
PERFRING_THREAD_CALLBACK extern const PIMAGE_TLS_CALLBACK perfring_thread_callback =
    on_thread_event;
}

ThreadState& this_thread() noexcept {
    return own_block().state;
}

namespace os {

void ThreadExitHook::arm(void* value) noexcept {
    std::uint64_t known = key_.load();
    if (known == 0) {
        static constinit SRWLOCK numbering = SRWLOCK_INIT;
        AcquireSRWLockExclusive(&numbering);
        known = key_.load() != 0 ? key_.load() : ++hooks_made;
        key_.store(known);
        ReleaseSRWLockExclusive(&numbering);
    }
    if (ThreadBlock& block = own_block(); known <= block.hooks.size()) {
        block.hooks[known - 1] = {function_, value};
    }
}

std::uint64_t thread_id() noexcept {
    return GetCurrentThreadId();
}

void lower_thread_priority() noexcept {
    SetThreadPriority(GetCurrentThread(), THREAD_PRIORITY_BELOW_NORMAL);
}

std::uintptr_t start_thread(void* (*run)(void*), void* user) noexcept {
    using Start = std::pair<void* (*)(void*), void*>;
    struct Entry {
        static unsigned __stdcall enter(void* given) {
            const Start start = *static_cast<Start*>(given);
            HeapFree(GetProcessHeap(), 0, given);
            if (auto* const describe = system_function<HRESULT WINAPI(HANDLE, const wchar_t*)>(
                    L"kernelbase.dll", "SetThreadDescription")) {
                describe(GetCurrentThread(), L"perfring"); // Worker::THREAD_NAME
            }
            start.first(start.second);
            return 0;
        }
    };
    void* const start = HeapAlloc(GetProcessHeap(), 0, sizeof(Start));
    const std::uintptr_t thread =
        start != nullptr
            ? _beginthreadex(nullptr, 0, Entry::enter, new (start) Start(run, user), 0, nullptr)
            : 0;
    if (thread == 0) {
        HeapFree(GetProcessHeap(), 0, start);
    }
    return thread;
}

void detach_thread(std::uintptr_t thread) noexcept {
    // NOLINTNEXTLINE(performance-no-int-to-ptr): that is how the runtime hands it over
    CloseHandle(reinterpret_cast<HANDLE>(thread));
}

void join_thread(std::uintptr_t thread) noexcept {
    // NOLINTNEXTLINE(performance-no-int-to-ptr)
    WaitForSingleObject(reinterpret_cast<HANDLE>(thread), INFINITE);
    detach_thread(thread);
}

bool threads_were_killed() noexcept {
    static auto* const is_shutting_down =
        system_function<BOOLEAN NTAPI()>(L"ntdll.dll", "RtlDllShutdownInProgress");
    return is_shutting_down != nullptr && is_shutting_down() != 0;
}

std::optional<std::size_t> threads_that_outlived_main() noexcept {
    return std::nullopt;
}

void exit_as_last_thread() noexcept {
    std::exit(0);
}

void add_fork_handler(void (*)()) noexcept {}

} // namespace os
} // namespace perfring::detail
