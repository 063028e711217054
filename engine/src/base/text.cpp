#include "base/text.hpp"

#include <perfring/bytes_text.hpp>

#include "base/arithmetic.hpp"

#include <algorithm>
#include <bit>
#include <charconv>
#include <cmath>

namespace perfring {

std::string bytes_text(std::uint64_t bytes) {
    return std::string(detail::TextBuffer<32>(detail::Bytes{bytes}).view());
}

namespace detail {
namespace {

bool continues_character(char letter) noexcept {
    return (static_cast<unsigned char>(letter) & 0xC0U) == 0x80U;
}

struct Character {
    char32_t code = U'\uFFFD';
    std::size_t length = 0; ///< in bytes; 0 if it is not well-formed
};

/// The standard library's UTF-8 decoders are deprecated or depend on the locale.
Character first_character(std::string_view text) noexcept {
    const unsigned lead = static_cast<unsigned char>(text[0]);
    if (lead < 0x80) {
        return {lead, 1};
    }
    const auto length = to_unsigned(std::countl_one(static_cast<unsigned char>(lead)));
    if (lead < 0xC2 || lead > 0xF4 || text.size() < length) {
        return {};
    }
    char32_t code = lead & (0x7FU >> length);
    for (const char letter : text.substr(1, length - 1)) {
        if (!continues_character(letter)) {
            return {};
        }
        code = code << 6U | (static_cast<unsigned char>(letter) & 0x3FU);
    }
    const bool overlong = (length == 3 && code < 0x800) || (length == 4 && code < 0x10000);
    const bool surrogate = code >= 0xD800 && code <= 0xDFFF;
    return overlong || surrogate || code > 0x10FFFF ? Character{} : Character{code, length};
}

} // namespace

std::size_t utf8_length(std::string_view text) noexcept {
    return text.empty() ? 0 : first_character(text).length;
}

char32_t take_character(std::string_view& text) noexcept {
    const Character first = first_character(text);
    text.remove_prefix(std::max<std::size_t>(first.length, 1));
    return first.code;
}

bool is_control(char32_t code) noexcept {
    const auto within = [&](char32_t first, char32_t last) {
        return first <= code && code <= last;
    };
    // Unicode's categories Cc, Zl and Zp, and its property Bidi_Control.
    return code < 0x20 || within(0x7F, 0x9F) || code == 0x061C || within(0x200E, 0x200F) ||
           within(0x2028, 0x202E) || within(0x2066, 0x2069);
}

std::string_view utf8_prefix(std::string_view text, std::size_t limit) noexcept {
    if (text.size() <= limit) {
        return text;
    }
    std::size_t end = limit;
    while (end > 0 && limit - end < 3 && continues_character(text[end])) {
        --end;
    }
    return text.substr(0, end);
}

TextWriter::TextWriter(char* buffer, std::size_t capacity) noexcept
    : buffer_(buffer), capacity_(capacity) {
    buffer_[0] = '\0';
}

TextWriter& TextWriter::operator<<(std::string_view text) noexcept {
    const std::string_view part = utf8_prefix(text, capacity_ - 1 - size_);
    std::copy(part.begin(), part.end(), buffer_ + size_);
    size_ += part.size();
    buffer_[size_] = '\0';
    return *this;
}

TextWriter& TextWriter::append_integer(std::uint64_t value) noexcept {
    std::array<char, 20> digits{};
    const char* end = std::to_chars(digits.data(), digits.data() + digits.size(), value).ptr;
    return *this << std::string_view(digits.data(), end);
}

TextWriter& TextWriter::operator<<(Fixed number) noexcept {
    std::array<char, 336> digits; // the largest double has 309 before the point
    const char* end =
        std::to_chars(digits.data(), digits.data() + digits.size(), std::abs(number.value),
                      std::chars_format::fixed, std::clamp(number.decimals, 0, 20))
            .ptr;
    const std::string_view text(digits.data(), end);
    const bool rounds_to_zero = text.find_first_not_of("0.") == std::string_view::npos;
    if (!rounds_to_zero && (number.value < 0 || number.plus)) {
        *this << (number.value < 0 ? '-' : '+');
    }
    return *this << text;
}

TextWriter& TextWriter::operator<<(Ms time) noexcept {
    return *this << Fixed{to_ms(time.ns), time.decimals};
}

TextWriter& TextWriter::operator<<(Grouped number) noexcept {
    const TextBuffer<24> digits(number.value);
    std::size_t left = digits.view().size();
    for (const char digit : digits.view()) {
        *this << digit;
        --left;
        if (left > 0 && left % 3 == 0) {
            *this << ',';
        }
    }
    return *this;
}

TextWriter& TextWriter::operator<<(const Count& count) noexcept {
    return *this << Grouped{count.value} << ' ' << (count.value == 1 ? count.one : count.many);
}

TextWriter& TextWriter::operator<<(Bytes size) noexcept {
    if (size.value < 1024) {
        return *this << size.value << " B";
    }
    constexpr std::array<const char*, 3> UNITS = {" KB", " MB", " GB"};
    std::size_t index = 0;
    std::uint64_t unit = 1024;
    while (index + 1 < UNITS.size() && size.value / unit >= 1024) {
        unit *= 1024;
        ++index;
    }
    return *this << size.value / unit << '.' << size.value % unit * 10 / unit << UNITS[index];
}

TextWriter& TextWriter::operator<<(ByteChange change) noexcept {
    if (change.value != 0) {
        *this << (change.value < 0 ? '-' : '+');
    }
    return *this << Bytes{absolute(change.value)};
}

TextWriter& TextWriter::operator<<(Number number) noexcept {
    const double size = std::abs(number.value);
    if (size < 1e18 && size == std::floor(size)) {
        return *this << (number.value < 0 ? "-" : "") << Grouped{static_cast<std::uint64_t>(size)};
    }
    return *this << Fixed{number.value, size < 100 ? 3 : 1};
}

TextWriter& TextWriter::operator<<(Printable printable) noexcept {
    constexpr std::string_view HEX = "0123456789ABCDEF";
    std::string_view rest = printable.text;
    if (rest.empty()) {
        return *this << "\"\"";
    }
    while (!rest.empty()) {
        const std::size_t length = utf8_length(rest);
        const std::string_view bytes = rest.substr(0, std::max<std::size_t>(length, 1));
        if (!is_control(take_character(rest)) && length != 0) {
            *this << bytes;
            continue;
        }
        for (const char letter : bytes) {
            const unsigned byte = static_cast<unsigned char>(letter);
            *this << "\\x" << HEX[byte >> 4U] << HEX[byte & 0xFU];
        }
    }
    return *this;
}

std::string hexadecimal(std::string_view bytes) {
    constexpr std::string_view DIGITS = "0123456789abcdef";
    std::string text;
    for (const char letter : bytes) {
        const auto byte = static_cast<unsigned char>(letter);
        text += {DIGITS[byte / 16], DIGITS[byte % 16]};
    }
    return text;
}

} // namespace detail
} // namespace perfring
