// What the Windows games share.
#pragma once

#include "os/windows/api.hpp"

/// It fits std::scoped_lock.
class CriticalSection {
public:
    CriticalSection() { InitializeCriticalSection(&section_); }
    CriticalSection(const CriticalSection&) = delete;
    CriticalSection& operator=(const CriticalSection&) = delete;
    ~CriticalSection() { DeleteCriticalSection(&section_); }

    void lock() { EnterCriticalSection(&section_); }
    void unlock() { LeaveCriticalSection(&section_); }

private:
    CRITICAL_SECTION section_{};
};

inline void describe_thread(const wchar_t* name) {
    perfring::detail::os::system_function<HRESULT WINAPI(HANDLE, const wchar_t*)>(
        L"kernelbase.dll", "SetThreadDescription")(GetCurrentThread(), name);
}
