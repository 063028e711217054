#include "os/owned_file.hpp"
#include "os/quiet_write.hpp"
#include "os/system.hpp"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <array>
#include <cerrno>

namespace perfring::detail::os {
namespace {

/// Linux starts a process with room for 64 descriptors, and stalls it for milliseconds to add more.
constexpr int LOWEST_NUMBER = 48;

/// By OwnedFile::Mode.
constexpr std::array<int, 5> OPEN_FLAGS = {
    O_RDONLY, O_RDONLY | O_NONBLOCK, O_WRONLY | O_CREAT | O_EXCL, O_WRONLY | O_CREAT | O_TRUNC,
    O_WRONLY | O_CREAT | O_APPEND};

/// Makes a system call again if a signal has cut it short.
template <class Call>
auto uninterrupted(Call call) noexcept {
    auto result = call();
    while (result < 0 && errno == EINTR) {
        result = call();
    }
    return result;
}

} // namespace

OwnedFile::OwnedFile(const char* path, Mode mode) noexcept
    : OwnedFile(uninterrupted([&] {
          return open(path, OPEN_FLAGS[static_cast<std::size_t>(mode)] | O_CLOEXEC | O_NOCTTY,
                      0666);
      })) {}

OwnedFile::OwnedFile(int descriptor) noexcept : number_(descriptor) {
    if (number_ < 0) {
        return;
    }
    if (const int high =
            number_ < LOWEST_NUMBER ? fcntl(number_, F_DUPFD_CLOEXEC, LOWEST_NUMBER) : -1;
        high >= 0) {
        ::close(std::exchange(number_, high));
    }
    // The game may open the same file, and all timers share one inode. Setting an owner tells this
    // opening apart from others, and has no other effect unless O_ASYNC is set.
    fcntl(number_, F_SETOWN, getpid());
    identity_ = identity_of(number_).value_or(Identity{});
}

std::optional<OwnedFile::Identity> OwnedFile::identity_of(int number) noexcept {
    struct stat status{};
    if (number < 0 || fstat(number, &status) != 0) {
        return std::nullopt;
    }
    return Identity{static_cast<std::uint64_t>(status.st_dev), status.st_ino,
                    fcntl(number, F_GETOWN)};
}

int OwnedFile::descriptor() const noexcept {
    return identity_of(number_) == identity_ ? number_ : -1;
}

std::optional<std::uint64_t> OwnedFile::size() const noexcept {
    struct stat status{};
    if (fstat(descriptor(), &status) != 0 || !S_ISREG(status.st_mode)) {
        return std::nullopt;
    }
    return status.st_size;
}

std::optional<std::size_t> OwnedFile::read(std::span<char> into) noexcept {
    const ssize_t size =
        uninterrupted([&] { return ::read(descriptor(), into.data(), into.size()); });
    return size >= 0 ? std::optional(static_cast<std::size_t>(size)) : std::nullopt;
}

bool OwnedFile::write(std::string_view& bytes) noexcept {
    const QuietWrites quiet;
    while (!bytes.empty()) {
        const ssize_t size =
            uninterrupted([&] { return ::write(descriptor(), bytes.data(), bytes.size()); });
        if (size < 0) {
            return false;
        }
        bytes.remove_prefix(static_cast<std::size_t>(size));
    }
    return true;
}

bool OwnedFile::truncate() noexcept {
    return ftruncate(descriptor(), 0) == 0;
}

bool OwnedFile::sync() noexcept {
    // A device or a pipe cannot be synced, which is not a failure.
    return fsync(descriptor()) == 0 || errno == EINVAL;
}

bool OwnedFile::claim() noexcept {
    // Unlike flock's, this lock is not inherited by a child that might outlive the game.
    struct flock whole_file{};
    whole_file.l_type = F_WRLCK;
    whole_file.l_whence = SEEK_SET;
    // On a file system that has no locks, the claim succeeds.
    return fcntl(descriptor(), F_SETLK, &whole_file) == 0 || (errno != EAGAIN && errno != EACCES);
}

bool OwnedFile::close() noexcept {
    const int error = errno;
    const int number = release();
    errno = error;
    return number < 0 || ::close(number) == 0;
}

void print_error(const char* text) noexcept {
    print_quietly(text);
}

std::filesystem::path path_of(std::string_view utf8) {
    return utf8;
}

std::string utf8_of(const std::filesystem::path& path) {
    return path.native();
}

} // namespace perfring::detail::os
