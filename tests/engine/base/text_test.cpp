#include "base/decimal.hpp"
#include "base/text.hpp"
#include "support/rig.hpp"

using namespace detail;

TEST_CASE("bytes are in powers of 1024 and rounded down") {
    CHECK(bytes_text(0) == "0 B");
    CHECK(bytes_text(1023) == "1023 B");
    CHECK(bytes_text(1024) == "1.0 KB");
    CHECK(bytes_text(1'048'575) == "1023.9 KB");
    CHECK(bytes_text(3'355'444) == "3.2 MB");
    CHECK(bytes_text(5ULL << 40U) == "5120.0 GB");
    CHECK(bytes_text(UINT64_MAX) == "17179869183.9 GB");
}

TEST_CASE("numbers have no exponent and no minus zero") {
    CHECK(Line(Fixed{-0.01}).view() == "0.0");
    CHECK(Line(Fixed{52.26, 1, true}).view() == "+52.3");
    CHECK(Line(Number{-1234567}).view() == "-1,234,567");
    CHECK(Line(Number{1e20}).view() == "100000000000000000000.0");
}

TEST_CASE("a name is printed on one line whatever is in it") {
    CHECK(Line(Printable{"a\nb\x1B[2J\xFF é"}).view() == "a\\x0Ab\\x1B[2J\\xFF é");
    CHECK(Line(Printable{""}).view() == "\"\"");
}

TEST_CASE("UTF-8 is decoded only where it is well-formed") {
    std::string_view text = "aé€\U0010FFFF";
    for (const char32_t code : {U'a', U'é', U'€', U'\U0010FFFF'}) {
        CHECK(take_character(text) == code);
    }
    CHECK(utf8_length(text) == 0);
    // A stray continuation, three overlong forms, a surrogate, one past the end, and two cut short.
    for (std::string_view bad : {"\x80", "\xC0\x80", "\xE0\x9F\xBF", "\xF0\x8F\xBF\xBF",
                                 "\xED\xA0\x80", "\xF4\x90\x80\x80", "\xE2\x82", "\xC3("}) {
        const std::size_t size = bad.size();
        CHECK(utf8_length(bad) == 0);
        CHECK(take_character(bad) == U'\uFFFD');
        CHECK(bad.size() == size - 1);
    }
}

TEST_CASE("text that does not fit is cut between characters") {
    CHECK(TextBuffer<5>("abcé").view() == "abc");
}

TEST_CASE("a decimal is all of its text, with any standard library") {
    CHECK(parse_decimal("16.5") == 16.5);
    CHECK(parse_decimal("-2e3") == -2000.0);
    CHECK(parse_decimal(".5") == 0.5);
    for (const char* const none :
         {"", " 1", "+1", "1,5", "1e", "1.2.3", "0x10", "inf", "nan", "1e999"}) {
        CHECK(!parse_decimal(none));
    }
}
