#include "stacks/windows/thread_handle.hpp"

#include "base/text.hpp"
#include "os/counter.hpp"
#include "os/threads.hpp"

#include <algorithm>
#include <bit>
#include <cstdlib>
#include <cstring>

namespace perfring::detail::stacks {
namespace {

constexpr DWORD THREAD_RIGHTS =
    THREAD_SUSPEND_RESUME | THREAD_GET_CONTEXT | THREAD_QUERY_INFORMATION;

/// The documented ways to list threads and to read their names allocate from the process's heap,
/// whose lock the game may be holding. These do not, and have not changed since Windows Vista.
struct NativeCalls {
    LONG(NTAPI* query)(HANDLE thread, int what, void* into, ULONG size, ULONG* needed) =
        os::system_function<std::remove_pointer_t<decltype(query)>>(L"ntdll.dll",
                                                                    "NtQueryInformationThread");
    LONG(NTAPI* next)(HANDLE process, HANDLE previous, ACCESS_MASK rights, ULONG attributes,
                      ULONG flags, HANDLE* next) =
        os::system_function<std::remove_pointer_t<decltype(next)>>(L"ntdll.dll", "NtGetNextThread");
};

const NativeCalls& native() noexcept {
    static const NativeCalls calls;
    return calls;
}

/// What NtQueryInformationThread can be asked, and its answers.
struct ThreadBasics {
    static constexpr int QUERY = 0;

    LONG exit_status;
    const NT_TIB* block;
    std::uint64_t process_id;
    std::uint64_t thread_id;
    std::uint64_t affinity;
    std::array<LONG, 2> priorities;
};
struct ThreadName {
    static constexpr int QUERY = 38;

    USHORT bytes;
    USHORT room;
    const wchar_t* letters;
    std::array<wchar_t, 256> storage;
};

template <class Answer>
bool ask_about(HANDLE thread, Answer& answer) noexcept {
    return native().query != nullptr &&
           native().query(thread, Answer::QUERY, &answer, sizeof answer, nullptr) == 0;
}

/// It is held around each suspension, so that no two of perfring's threads suspend each other.
constinit SRWLOCK suspending = SRWLOCK_INIT;
constinit bool has_exit_begun = false;

/// ExitProcess kills every other thread. One that it killed before it could resume the exiting
/// thread would leave the process standing for ever.
void stop_suspending() noexcept {
    if (!os::threads_were_killed()) {
        AcquireSRWLockExclusive(&suspending);
        has_exit_begun = true;
        ReleaseSRWLockExclusive(&suspending);
    }
}

/// It runs while the thread is suspended, so it only copies.
void copy_suspended(Snapshot& snapshot, const CONTEXT& context, const NT_TIB& block,
                    std::span<char> into) noexcept {
    for (std::size_t index = 0; index < CONTEXT_REGISTERS.size(); ++index) {
        snapshot.registers[index] = context.*CONTEXT_REGISTERS[index];
    }
    // Below the limit is the guard page. A stack that Windows was not told of is not read at all.
    const auto low = std::bit_cast<std::uint64_t>(block.StackLimit);
    const auto high = std::bit_cast<std::uint64_t>(block.StackBase);
    MEMORY_BASIC_INFORMATION region{};
    if (low <= context.Rsp && context.Rsp < high &&
        VirtualQuery(std::bit_cast<void*>(context.Rsp), &region, sizeof region) != 0 &&
        region.Protect == PAGE_READWRITE) {
        // In the middle of a switch between fibers, the two bounds are of different stacks.
        const std::uint64_t end =
            std::min(high, std::bit_cast<std::uint64_t>(region.BaseAddress) + region.RegionSize);
        const std::size_t size = std::min(end - context.Rsp, into.size());
        std::memcpy(into.data(), std::bit_cast<const char*>(context.Rsp), size);
        snapshot.stack_address = context.Rsp;
        snapshot.stack = into.first(size);
    }
}

} // namespace

void ThreadHandle::prepare() noexcept {
    [[maybe_unused]] static const int handler = std::atexit(stop_suspending);
    native();
}

std::span<ThreadHandle> ThreadHandle::open_all(std::span<ThreadHandle> into) noexcept {
    std::size_t count = 0;
    for (HANDLE thread = nullptr;
         count < into.size() && native().next != nullptr &&
         native().next(GetCurrentProcess(), thread, THREAD_RIGHTS, 0, 0, &thread) == 0;) {
        into[count++] = ThreadHandle(os::OwnedHandle(thread));
    }
    return into.first(count);
}

ThreadHandle::ThreadHandle(SystemThreadId id) noexcept
    : ThreadHandle(os::OwnedHandle(OpenThread(THREAD_RIGHTS, FALSE, static_cast<DWORD>(id)))) {}

ThreadHandle::ThreadHandle(os::OwnedHandle handle) noexcept : handle_(std::move(handle)) {
    if (ThreadBasics basics{};
        handle_ && ask_about(handle_.get(), basics) && basics.process_id == GetCurrentProcessId()) {
        id_ = SystemThreadId{basics.thread_id};
        block_ = basics.block;
    }
}

ShortName ThreadHandle::name() const noexcept {
    ShortName name{};
    if (ThreadName given{}; handle_ && ask_about(handle_.get(), given) && given.bytes != 0) {
        std::array<char, 3 * sizeof name> text{};
        const std::string_view whole =
            os::narrowed({given.letters, given.bytes / sizeof(wchar_t)}, text);
        utf8_prefix(whole, name.size() - 1).copy(name.data(), name.size() - 1);
    }
    return name;
}

std::uint64_t ThreadHandle::cpu_ns() const noexcept {
    return handle_ ? os::cpu_ns_of(handle_.get()).value_or(0) : 0;
}

std::optional<Snapshot> ThreadHandle::copy(std::span<char> into) const noexcept {
    if (block_ == nullptr || id_ == SystemThreadId{GetCurrentThreadId()}) {
        return std::nullopt;
    }
    CONTEXT context{};
    context.ContextFlags = CONTEXT_PARTS;
    Snapshot snapshot{.thread = id_, .at_ns = os::steady_ns()};
    bool is_copied = false;
    AcquireSRWLockExclusive(&suspending);
    if (!has_exit_begun && SuspendThread(handle_.get()) != static_cast<DWORD>(-1)) {
        // Suspending only asks. This waits until the thread has stopped, and fails if it has ended.
        is_copied = GetThreadContext(handle_.get(), &context) != 0;
        if (is_copied) {
            copy_suspended(snapshot, context, *block_, into);
        }
        ResumeThread(handle_.get());
    }
    ReleaseSRWLockExclusive(&suspending);
    return is_copied ? std::optional(snapshot) : std::nullopt;
}

} // namespace perfring::detail::stacks
