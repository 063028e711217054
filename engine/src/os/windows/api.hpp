// Windows's own header, without the macros that break C++.
#pragma once

#ifndef NOMINMAX
#define NOMINMAX
#endif
#ifndef WIN32_LEAN_AND_MEAN
#define WIN32_LEAN_AND_MEAN
#endif
#include "base/non_copyable.hpp"

#include <windows.h>

#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>

namespace perfring::detail::os {

/// Converts UTF-8 to UTF-16.
std::wstring widened(std::string_view text);
/// These two convert back. The second does not allocate, and cuts what might not fit.
std::string narrowed(std::wstring_view wide);
std::string_view narrowed(std::wstring_view wide, std::span<char> storage) noexcept;

struct HandleCloser {
    void operator()(HANDLE handle) const noexcept { CloseHandle(handle); }
};
/// For the handles that are null on failure.
using OwnedHandle = std::unique_ptr<void, HandleCloser>;

/// A thread's CPU time by its count of cycles, which is exact. None if there is no such count.
std::optional<std::uint64_t> exact_cpu_ns(HANDLE thread) noexcept;
/// That, or else the time that moves only at each tick of the system's timer.
std::optional<std::uint64_t> cpu_ns_of(HANDLE thread) noexcept;

/// Null if the module is null or lacks the function.
template <class Function>
Function* function_in(HMODULE module, const char* name) noexcept {
    return reinterpret_cast<Function*>(
        reinterpret_cast<void (*)()>(module != nullptr ? GetProcAddress(module, name) : nullptr));
}

/// Looks up a function that older versions of Windows lack. Null if this version lacks it.
template <class Function>
Function* system_function(const wchar_t* library, const char* name) noexcept {
    return function_in<Function>(GetModuleHandleW(library), name);
}

/// Restores GetLastError(), since a span may begin or end between a game's call and its check.
class KeptLastError : NonCopyable {
public:
    KeptLastError() noexcept : error_(GetLastError()) {}
    ~KeptLastError() { SetLastError(error_); }

private:
    DWORD error_;
};

} // namespace perfring::detail::os
