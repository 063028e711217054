#include "stacks/windows/fault_guard.hpp"

#include "base/hints.hpp"
#include "os/windows/api.hpp"

#include <atomic>

namespace perfring::detail::stacks {

#if defined(_MSC_VER)

bool survives(const std::function<void()>& work) {
    __try {
        work();
        return true;
    } __except (GetExceptionCode() == EXCEPTION_ACCESS_VIOLATION ? EXCEPTION_EXECUTE_HANDLER
                                                                 : EXCEPTION_CONTINUE_SEARCH) {
        return false;
    }
}

#else

// GCC has no __try. So a handler sends the thread back to where it was before the call.
namespace {

constinit std::atomic<DWORD> guarded_thread = 0;
constinit std::atomic<const std::function<void()>*> guarded_work = nullptr;
constinit std::atomic<bool> has_faulted = false;
constinit CONTEXT before_call{};

LONG NTAPI go_back(EXCEPTION_POINTERS* exception) {
    if (exception->ExceptionRecord->ExceptionCode != EXCEPTION_ACCESS_VIOLATION ||
        guarded_thread.load() != GetCurrentThreadId()) {
        return EXCEPTION_CONTINUE_SEARCH;
    }
    has_faulted.store(true);
    *exception->ContextRecord = before_call;
    return EXCEPTION_CONTINUE_EXECUTION;
}

/// RtlCaptureContext may return twice, as setjmp does, so this has no variables of its own.
[[PERFRING_NOINLINE]] bool call_once_guarded() {
    RtlCaptureContext(&before_call);
    if (!has_faulted.load()) {
        (*guarded_work.load())();
    }
    return !has_faulted.exchange(false);
}

} // namespace

bool survives(const std::function<void()>& work) {
    const std::unique_ptr<void, decltype(&RemoveVectoredExceptionHandler)> handler(
        AddVectoredExceptionHandler(1, go_back), RemoveVectoredExceptionHandler);
    guarded_thread.store(GetCurrentThreadId());
    guarded_work.store(&work);
    return call_once_guarded();
}

#endif

} // namespace perfring::detail::stacks
