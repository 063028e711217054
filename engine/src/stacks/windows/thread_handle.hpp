#pragma once

#include "os/windows/api.hpp"
#include "stacks/snapshot.hpp"

#include <optional>

namespace perfring::detail::stacks {

/// Room for a copy of a stack. Callers that lie further up the stack are not seen.
using StackBytes = std::array<char, std::size_t{256} << 10U>;

/// The parts of a CONTEXT that have these registers.
inline constexpr DWORD CONTEXT_PARTS =
    CONTEXT_CONTROL | CONTEXT_INTEGER; // NOLINT(misc-redundant-expression)
/// The fields of a CONTEXT, in the order of Snapshot::registers.
inline constexpr std::array<DWORD64 CONTEXT::*, PROGRAM_COUNTER + 1> CONTEXT_REGISTERS = {
    &CONTEXT::Rax, &CONTEXT::Rdx, &CONTEXT::Rcx, &CONTEXT::Rbx, &CONTEXT::Rsi, &CONTEXT::Rdi,
    &CONTEXT::Rbp, &CONTEXT::Rsp, &CONTEXT::R8,  &CONTEXT::R9,  &CONTEXT::R10, &CONTEXT::R11,
    &CONTEXT::R12, &CONTEXT::R13, &CONTEXT::R14, &CONTEXT::R15, &CONTEXT::Rip};

/// A handle to a thread of this process. After prepare(), nothing here allocates or takes a lock
/// that the game may hold.
class ThreadHandle {
public:
    /// Call it first, from any thread but a sampler's.
    static void prepare() noexcept;
    /// Opens the process's threads until `into` is full, and returns those that it filled.
    static std::span<ThreadHandle> open_all(std::span<ThreadHandle> into) noexcept;

    ThreadHandle() = default;
    /// If it is no thread of this process, the result has the id 0.
    explicit ThreadHandle(SystemThreadId id) noexcept;

    [[nodiscard]] SystemThreadId id() const noexcept { return id_; }
    /// What SetThreadDescription gave it.
    [[nodiscard]] ShortName name() const noexcept;
    [[nodiscard]] std::uint64_t cpu_ns() const noexcept;
    /// Suspends the thread for as long as it takes to copy its registers, and its stack to `into`.
    /// None if it has ended, if it is the calling thread, or if the game is exiting.
    [[nodiscard]] std::optional<Snapshot> copy(std::span<char> into) const noexcept;

private:
    explicit ThreadHandle(os::OwnedHandle handle) noexcept;

    os::OwnedHandle handle_;
    SystemThreadId id_{};
    const NT_TIB* block_ = nullptr; // it has the bounds of the thread's present stack or fiber
};

} // namespace perfring::detail::stacks
