// Text formatting that never allocates and ignores the locale. Each small struct below selects a
// format for TextWriter: `out << Ms{ns} << " ms"`.
#pragma once

#include "base/non_copyable.hpp"

#include <array>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>

namespace perfring::detail {

/// Fixed decimals, never an exponent or "-0".
struct Fixed {
    double value = 0;
    int decimals = 1;
    bool plus = false; ///< a sign on positive values too
};
/// Nanoseconds as milliseconds, without the unit.
struct Ms {
    std::uint64_t ns = 0;
    int decimals = 1;
};
/// "1,790"
struct Grouped {
    std::uint64_t value = 0;
};
/// "1 call", "1,400 calls"
struct Count {
    std::uint64_t value = 0;
    std::string_view one;
    std::string_view many;
};
/// As bytes_text().
struct Bytes {
    std::uint64_t value = 0;
};
/// "+3.2 MB", "-16 B", "0 B"
struct ByteChange {
    std::int64_t value = 0;
};
/// A game's own number: grouped if it is whole, else with up to three decimals.
struct Number {
    double value = 0;
};
/// A user's text on one line: each byte of a control character or of broken UTF-8 appears as \xNN.
struct Printable {
    std::string_view text;
};

/// The length of the well-formed UTF-8 character that starts `text`, or 0.
std::size_t utf8_length(std::string_view text) noexcept;
/// Removes and returns the first character of non-empty `text`. A bad byte gives U+FFFD.
char32_t take_character(std::string_view& text) noexcept;
/// Whether a terminal might act on the character instead of showing it. That includes those that
/// break a line or change the text's direction.
bool is_control(char32_t code) noexcept;

/// The longest start of `text` within `limit` bytes that does not split a character.
std::string_view utf8_prefix(std::string_view text, std::size_t limit) noexcept;

/// Appends text to the caller's buffer and keeps it null-terminated. What does not fit is cut off.
class TextWriter : NonCopyable {
public:
    TextWriter(char* buffer, std::size_t capacity) noexcept;

    TextWriter& operator<<(std::string_view text) noexcept;
    TextWriter& operator<<(const char* text) noexcept { return *this << std::string_view(text); }
    TextWriter& operator<<(char letter) noexcept { return *this << std::string_view(&letter, 1); }
    template <std::unsigned_integral Integer>
    TextWriter& operator<<(Integer value) noexcept {
        return append_integer(value);
    }
    TextWriter& operator<<(Fixed number) noexcept;
    TextWriter& operator<<(Ms time) noexcept;
    TextWriter& operator<<(Grouped number) noexcept;
    TextWriter& operator<<(const Count& count) noexcept;
    TextWriter& operator<<(Bytes size) noexcept;
    TextWriter& operator<<(ByteChange change) noexcept;
    TextWriter& operator<<(Number number) noexcept;
    TextWriter& operator<<(Printable printable) noexcept;

    [[nodiscard]] std::string_view view() const noexcept { return {buffer_, size_}; }
    [[nodiscard]] const char* c_str() const noexcept { return buffer_; }
    operator std::string_view() const noexcept { return view(); }

private:
    TextWriter& append_integer(std::uint64_t value) noexcept;

    char* buffer_;
    std::size_t capacity_;
    std::size_t size_ = 0;
};

/// A base class, so that TextBuffer's array exists before its TextWriter does.
template <std::size_t N>
struct TextStorage {
    std::array<char, N> letters;
};

/// A TextWriter with its own buffer: `Line("lost ", count)`.
template <std::size_t N>
class TextBuffer : private TextStorage<N>, public TextWriter {
public:
    template <class... Parts>
    explicit TextBuffer(const Parts&... parts) noexcept : TextWriter(this->letters.data(), N) {
        static_cast<void>((*this << ... << parts));
    }
};

/// Room for a sentence with a few of the longest names.
using Line = TextBuffer<1536>;

/// Two lower-case digits for each byte.
std::string hexadecimal(std::string_view bytes);

} // namespace perfring::detail
