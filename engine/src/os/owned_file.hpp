#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <utility>

namespace perfring::detail::os {

/// Owns a file descriptor. Every descriptor that perfring keeps is held by one of these.
///
/// A game may close every descriptor, as `closefrom` does, and get the same numbers for its own
/// files. So this checks before each use that its number still refers to the file that it opened.
/// If not, the file is "lost", and is never written to or closed. It also uses high numbers, which
/// the game is given last. A program that the game starts does not inherit it.
///
/// Paths are UTF-8. A function that fails sets errno, which is EBADF for a lost descriptor.
class OwnedFile {
public:
    enum class Mode : std::uint8_t {
        read,
        read_without_waiting, ///< for a path that might be a pipe
        create,               ///< fails if the file exists
        replace,
        append, ///< creates the file if it does not exist
    };

    OwnedFile() = default;
    OwnedFile(const char* path, Mode mode) noexcept;
    /// Takes over a descriptor that has just been made. It may be -1.
    explicit OwnedFile(int descriptor) noexcept;
    ~OwnedFile() { close(); }
    OwnedFile(OwnedFile&& other) noexcept
        : number_(std::exchange(other.number_, -1)), identity_(other.identity_) {}
    OwnedFile& operator=(OwnedFile&& other) noexcept {
        std::swap(number_, other.number_);
        std::swap(identity_, other.identity_);
        return *this;
    }

    /// Whether it was opened. The game may have closed it since.
    explicit operator bool() const noexcept { return number_ >= 0; }
    /// The number, for immediate use in a system call. -1 if the file is not open, or was lost.
    [[nodiscard]] int descriptor() const noexcept;
    /// Whether the game has closed it.
    [[nodiscard]] bool is_lost() const noexcept { return number_ >= 0 && descriptor() < 0; }
    [[nodiscard]] bool is_same_file(const OwnedFile& other) const noexcept {
        return identity_.device == other.identity_.device &&
               identity_.inode == other.identity_.inode;
    }

    /// Empty for a pipe or a device.
    [[nodiscard]] std::optional<std::uint64_t> size() const noexcept;
    /// Reads the next bytes and returns how many, which is 0 at the end. Empty on failure.
    [[nodiscard]] std::optional<std::size_t> read(std::span<char> into) noexcept;
    /// Writes `bytes`, and removes what was written from its front. It raises no signal.
    [[nodiscard]] bool write(std::string_view& bytes) noexcept;
    [[nodiscard]] bool truncate() noexcept;
    /// Returns when what was written would survive a power cut.
    [[nodiscard]] bool sync() noexcept;
    /// Locks the file, but not against readers, until it is closed. False if another process has.
    [[nodiscard]] bool claim() noexcept;
    /// False if an earlier write turns out to have failed.
    bool close() noexcept;
    /// For a library that insists on closing the descriptor itself.
    [[nodiscard]] int release() noexcept {
        const int number = descriptor();
        number_ = -1;
        return number;
    }

private:
    struct Identity {
        std::uint64_t device = 0;
        std::uint64_t inode = 0;
        int owner = 0; ///< the F_SETOWN owner, which tells two openings of a file apart

        bool operator==(const Identity&) const = default;
    };

    [[nodiscard]] static std::optional<Identity> identity_of(int number) noexcept;

    int number_ = -1;
    Identity identity_{};
};

/// Reads a file, stopping a little past `most_bytes`. Empty on failure, with errno set.
std::optional<std::string> read_whole_file(const std::string& path,
                                           std::size_t most_bytes = SIZE_MAX);

/// Every path is UTF-8, whatever code page Windows has. There, what is ill-formed becomes U+FFFD.
std::filesystem::path path_of(std::string_view utf8);
std::string utf8_of(const std::filesystem::path& path);
/// Makes a path independent of the game's working directory. An empty path stays empty.
std::string absolute_path(const std::string& path);

} // namespace perfring::detail::os
