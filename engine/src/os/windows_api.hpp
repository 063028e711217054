// Windows's own header, without the macros that break C++.
#pragma once

#ifndef NOMINMAX
#define NOMINMAX
#endif
#ifndef WIN32_LEAN_AND_MEAN
#define WIN32_LEAN_AND_MEAN
#endif
#include <windows.h>

namespace perfring::detail::os {

/// A span may begin or end between a game's call and its look at GetLastError().
class KeptLastError {
public:
    KeptLastError() noexcept : error_(GetLastError()) {}
    ~KeptLastError() { SetLastError(error_); }
    KeptLastError(const KeptLastError&) = delete;
    KeptLastError& operator=(const KeptLastError&) = delete;

private:
    DWORD error_;
};

} // namespace perfring::detail::os
