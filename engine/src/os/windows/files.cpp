// Windows has no call that closes every descriptor, so a file is never lost.
#include "os/owned_file.hpp"
#include "os/process.hpp"
#include "os/system.hpp"
#include "os/windows/api.hpp"

#include <fcntl.h>
#include <io.h>
#include <share.h>
#include <sys/stat.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <cstdio>

namespace perfring::detail::os {
namespace {

/// By OwnedFile::Mode.
constexpr std::array<int, 5> OPEN_FLAGS = {_O_RDONLY, _O_RDONLY, _O_WRONLY | _O_CREAT | _O_EXCL,
                                           _O_WRONLY | _O_CREAT | _O_TRUNC,
                                           _O_WRONLY | _O_CREAT | _O_APPEND};

/// The C runtime counts bytes in an int.
unsigned portion_of(std::size_t bytes) noexcept {
    return static_cast<unsigned>(std::min<std::size_t>(bytes, std::size_t{1} << 30U));
}

HANDLE handle_of(int descriptor) noexcept {
    // NOLINTNEXTLINE(performance-no-int-to-ptr): that is how the runtime hands it over
    return reinterpret_cast<HANDLE>(_get_osfhandle(descriptor));
}

} // namespace

OwnedFile::OwnedFile(const char* path, Mode mode) noexcept {
    errno = ENOMEM;
    static_cast<void>(try_allocating([&] {
        number_ = _wsopen(widened(path).c_str(),
                          OPEN_FLAGS[static_cast<std::size_t>(mode)] | _O_BINARY | _O_NOINHERIT,
                          _SH_DENYNO, _S_IREAD | _S_IWRITE);
    }));
}

OwnedFile::OwnedFile(int descriptor) noexcept : number_(descriptor) {}

int OwnedFile::descriptor() const noexcept {
    return number_;
}

std::optional<std::uint64_t> OwnedFile::size() const noexcept {
    LARGE_INTEGER bytes{};
    if (GetFileType(handle_of(number_)) != FILE_TYPE_DISK ||
        GetFileSizeEx(handle_of(number_), &bytes) == 0) {
        return std::nullopt;
    }
    return bytes.QuadPart;
}

std::optional<std::size_t> OwnedFile::read(std::span<char> into) noexcept {
    const int size = _read(number_, into.data(), portion_of(into.size()));
    return size >= 0 ? std::optional(static_cast<std::size_t>(size)) : std::nullopt;
}

bool OwnedFile::write(std::string_view& bytes) noexcept {
    while (!bytes.empty()) {
        const int size = _write(number_, bytes.data(), portion_of(bytes.size()));
        if (size <= 0) {
            return false;
        }
        bytes.remove_prefix(static_cast<std::size_t>(size));
    }
    return true;
}

bool OwnedFile::truncate() noexcept {
    return _chsize(number_, 0) == 0;
}

bool OwnedFile::sync() noexcept {
    return _commit(number_) == 0;
}

bool OwnedFile::claim() noexcept {
    // A lock keeps readers out of its range, so this one is on a byte that no file reaches.
    OVERLAPPED place{};
    place.OffsetHigh = 0x7FFF'FFFF;
    return LockFileEx(handle_of(number_), LOCKFILE_EXCLUSIVE_LOCK | LOCKFILE_FAIL_IMMEDIATELY, 0, 1,
                      0, &place) != 0 ||
           GetLastError() != ERROR_LOCK_VIOLATION;
}

bool OwnedFile::close() noexcept {
    const int number = release();
    return number < 0 || _close(number) == 0;
}

void print_error(const char* text) noexcept {
    const KeptLastError kept;
    // The runtime buffers it unless it is a console, and a game that is killed would lose it.
    std::fputs(text, stderr);
    std::fflush(stderr);
    // Most games have no console, but Visual Studio shows this.
    if (IsDebuggerPresent() != 0) {
        OutputDebugStringA(text);
    }
}

// The standard library's own conversions would throw at an ill-formed name.
std::filesystem::path path_of(std::string_view utf8) {
    return widened(utf8);
}

std::string utf8_of(const std::filesystem::path& path) {
    return narrowed(path.native());
}

} // namespace perfring::detail::os
