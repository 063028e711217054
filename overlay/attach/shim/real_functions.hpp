// Finds the functions that the shim stands in front of.
#pragma once

#include <atomic>
#include <cerrno>

namespace perfring::attach {

/// The C library's dlsym, and not the shim's.
using Dlsym = void* (*)(void* handle, const char* name);
[[nodiscard]] Dlsym real_dlsym() noexcept;
/// The shim's own path, as it was loaded.
[[nodiscard]] const char* shim_path() noexcept;

/// Null if the shim exports no such function.
[[nodiscard]] void* find_own(const char* name) noexcept;
/// Null if no loaded module has it. The one that does is never unloaded afterwards.
[[nodiscard]] void* find_real(const char* name) noexcept;
/// From the same module as a function that find_real() gave, or null.
[[nodiscard]] void* find_beside(void* function, const char* name) noexcept;

/// Restores errno at the end of its scope.
class KeptErrno {
public:
    KeptErrno() = default;
    ~KeptErrno() { errno = value; }
    KeptErrno(const KeptErrno&) = delete;
    KeptErrno& operator=(const KeptErrno&) = delete;

    int value = errno;
};

/// Calls the real function of a name, which it looks up at the first call.
template <class Signature>
class Real;

template <class Result, class... Arguments>
class Real<Result(Arguments...)> {
public:
    constexpr explicit Real(const char* name) noexcept : name_(name) {}

    [[nodiscard]] auto function() noexcept {
        if (function_.load() == nullptr) {
            const KeptErrno kept;
            function_.store(find_real(name_));
        }
        return reinterpret_cast<Result (*)(Arguments...)>(function_.load());
    }
    Result operator()(Arguments... arguments) {
        return function() != nullptr ? function()(arguments...) : Result{};
    }

private:
    const char* name_;
    std::atomic<void*> function_ = nullptr;
};

} // namespace perfring::attach
