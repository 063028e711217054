#include "stacks/windows/critical_sections.hpp"

#include "os/windows/module_image.hpp"
#include "stacks/windows/thread_handle.hpp"

#include <algorithm>
#include <bit>
#include <cstring>

namespace perfring::detail::stacks {
namespace {

/// The calls between entering a section and blocking use no more of the stack than this.
constexpr std::size_t WAIT_WORDS = 96;

/// 0 unless there is a critical section at that address, which another of our threads holds.
SystemThreadId owner_of_section(std::uint64_t address, SystemThreadId waiter) noexcept {
    constexpr std::uint64_t LOWEST_ADDRESS = 0x1'0000;
    constexpr LONG DEEPEST_RECURSION = 1000;
    CRITICAL_SECTION section{};
    if (address < LOWEST_ADDRESS || address % alignof(CRITICAL_SECTION) != 0 ||
        os::read_memory(address, {reinterpret_cast<char*>(&section), sizeof section}) !=
            sizeof section) {
        return {};
    }
    // The field is declared as a handle, but holds the thread's id.
    const auto owner = std::bit_cast<SystemThreadId>(section.OwningThread);
    const bool is_held = section.RecursionCount > 0 && section.RecursionCount < DEEPEST_RECURSION;
    // Windows takes 4 off the count for each waiter, and Wine adds 1.
    const bool has_waiters = section.LockCount < -4 || section.LockCount >= section.RecursionCount;
    return is_held && has_waiters && owner != waiter && ThreadHandle(owner).id() == owner
               ? owner
               : SystemThreadId{};
}

} // namespace

CriticalSections::CriticalSections() noexcept {
    const auto enter = reinterpret_cast<std::uintptr_t>(
        os::system_function<void()>(L"ntdll.dll", "RtlEnterCriticalSection"));
    DWORD64 base = 0;
    if (const RUNTIME_FUNCTION* const code = RtlLookupFunctionEntry(enter, &base, nullptr)) {
        enter_start_ = base + code->BeginAddress;
        enter_end_ = base + code->EndAddress;
    }
}

SystemThreadId CriticalSections::owner_awaited_by(const Snapshot& waiter) noexcept {
    if (waiter.call != "NtWaitForAlertByThreadId") {
        return {};
    }
    std::array<std::uint64_t, WAIT_WORDS + PROGRAM_COUNTER> words{};
    std::ranges::copy(
        waiter.stack.first(std::min(waiter.stack.size(), WAIT_WORDS * sizeof words[0])),
        reinterpret_cast<char*>(words.data()));
    const auto into_enter = std::ranges::find_if(
        words, [&](std::uint64_t word) { return enter_start_ < word && word < enter_end_; });
    if (into_enter == words.end()) {
        return {};
    }
    // It needs the section's address after the wait. So that is in a register, or its callees have
    // saved it.
    const std::span pointers(words.begin(),
                             std::copy_n(waiter.registers.begin(), PROGRAM_COUNTER, into_enter));
    // Reading is slow, and a thread mostly stays blocked from one snapshot to the next.
    std::ranges::partition(pointers, [&](std::uint64_t pointer) { return pointer == last_found_; });
    for (const std::uint64_t pointer : pointers) {
        if (const SystemThreadId owner = owner_of_section(pointer, waiter.thread);
            owner != SystemThreadId{}) {
            last_found_ = pointer;
            return owner;
        }
    }
    return {};
}

} // namespace perfring::detail::stacks
