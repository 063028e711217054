#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <stdexcept>
#include <string>
#include <string_view>

struct gzFile_s; // NOLINT(readability-identifier-naming): zlib's

namespace perfring::detail {

/// The file cannot be read from the current line on.
struct Damage : std::runtime_error {
    using std::runtime_error::runtime_error;
};
/// The file cannot be used as it was asked for, which is no one line's fault.
struct Refusal : std::runtime_error {
    using std::runtime_error::runtime_error;
};

/// A file as lines of UTF-8, however it was saved: gzipped or not, with a byte-order mark or in
/// UTF-16, and with any kind of line ending.
class LineSource {
public:
    static constexpr std::size_t MAX_LINE_BYTES = std::size_t{128} << 20U;
    /// This much may be read past the end of whatever it returns.
    static constexpr std::size_t PADDING = 64;

    LineSource(const std::string& path, std::function<void(double)> progress);

    /// What is coming, up to 256 KB, without taking it.
    [[nodiscard]] std::string_view peek() const noexcept { return unread(); }
    /// It lasts until the next call. None at the end.
    [[nodiscard]] std::optional<std::string_view> next();
    /// As much as can be read. If that is not all, `damage` says why.
    [[nodiscard]] std::string rest(std::size_t most_bytes, std::string& damage);

    /// As it lies on the disk; 0 for a pipe.
    [[nodiscard]] std::uint64_t file_bytes() const noexcept { return file_bytes_; }
    /// Of the line that was returned last, from 1.
    [[nodiscard]] std::uint64_t line_number() const noexcept { return line_number_; }
    /// Whether that line had no ending, as when its writer was killed.
    [[nodiscard]] bool is_torn() const noexcept { return torn_; }

private:
    enum class Encoding : std::uint8_t { unknown, utf8, utf16_little, utf16_big };

    [[nodiscard]] std::string_view unread() const noexcept;
    /// False at the end.
    bool fill();
    void choose_encoding(std::string_view& bytes) noexcept;
    [[nodiscard]] std::string from_utf16(std::string_view bytes);
    void make_room(std::size_t bytes);

    std::unique_ptr<gzFile_s, int (*)(gzFile_s*)> file_;
    std::function<void(double)> progress_;
    std::uint64_t file_bytes_ = 0;
    std::string text_; // has at least PADDING bytes past `end_`
    std::size_t start_ = 0;
    std::size_t end_ = 0;
    Encoding encoding_ = Encoding::unknown;
    char32_t high_surrogate_ = 0;
    char line_end_ = '\n';
    std::uint64_t line_number_ = 0;
    bool torn_ = false;
};

} // namespace perfring::detail
