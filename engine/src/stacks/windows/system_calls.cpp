#include "stacks/windows/system_calls.hpp"

#include "base/patterns.hpp"
#include "os/windows/api.hpp"
#include "stacks/thread_sampler.hpp"

namespace perfring::detail::stacks {

BlockingCalls::BlockingCalls() {
    const auto add = [&](const wchar_t* library, std::initializer_list<const char*> names) {
        for (const char* const name : names) {
            if (auto* const stub = os::system_function<void()>(library, name)) {
                stubs_.emplace_back(reinterpret_cast<std::uintptr_t>(stub), name);
            }
        }
    };
    add(L"ntdll.dll", {"NtDelayExecution",
                       "NtWaitForSingleObject",
                       "NtWaitForMultipleObjects",
                       "NtWaitForAlertByThreadId",
                       "NtWaitForKeyedEvent",
                       "NtSignalAndWaitForSingleObject",
                       "NtRemoveIoCompletion",
                       "NtRemoveIoCompletionEx",
                       "NtAlpcSendWaitReceivePort",
                       "NtReadFile",
                       "NtWriteFile",
                       "NtCreateFile",
                       "NtOpenFile",
                       "NtFlushBuffersFile",
                       "NtFlushBuffersFileEx",
                       "NtLockFile",
                       "NtQueryAttributesFile",
                       "NtQueryFullAttributesFile",
                       "NtQueryDirectoryFile",
                       "NtQueryDirectoryFileEx",
                       "NtSetInformationFile",
                       "NtDeviceIoControlFile",
                       "NtFsControlFile",
                       "NtCreateUserProcess"});
    // A program that has no windows does not load it.
    add(L"win32u.dll",
        {"NtUserGetMessage", "NtUserWaitMessage", "NtUserMsgWaitForMultipleObjectsEx",
         "NtGdiDdDDIWaitForVerticalBlankEvent", "NtGdiDdDDIWaitForVerticalBlankEvent2",
         "NtGdiDdDDIWaitForSynchronizationObjectFromCpu", "NtDCompositionWaitForCompositorClock"});
}

std::string_view BlockingCalls::call_at(std::uint64_t address) const noexcept {
    constexpr std::uint64_t STUB_BYTES = 32;
    for (const auto& [start, name] : stubs_) {
        if (address - start < STUB_BYTES) {
            return name;
        }
    }
    return {};
}

bool ThreadSampler::is_sleep_or_lock(std::string_view call) noexcept {
    return matches_any("*Wait* NtDelayExecution NtRemoveIoCompletion* NtLockFile NtUserGetMessage",
                       call);
}

} // namespace perfring::detail::stacks
