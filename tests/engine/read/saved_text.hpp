// Reads text as a file, and saves it in the ways that people do.
#pragma once

#include <perfring/read.hpp>

#include "support/rig.hpp"
#include "support/scratch.hpp"

#include <zlib.h>

#include <sstream>

using Times = std::vector<std::uint64_t>;

inline ReadResult read_text(const std::string& text, const ReadOptions& options = {}) {
    return read_file(Scratch().with(text), options);
}

inline Times times_of(const ReadResult& result) {
    INFO(result.error);
    CHECK(result.error.empty());
    Times times;
    for (const FrameRecord& frame : result.capture.frames()) {
        times.push_back(frame.times.frame_ns);
    }
    return times;
}

inline std::string replaced(const std::string& text, char from, std::string_view to) {
    std::string result;
    for (const char letter : text) {
        result += letter == from ? to : std::string_view(&letter, 1);
    }
    return result;
}

inline std::string gzipped(const std::string& text) {
    const Scratch scratch;
    gzFile file = gzopen(scratch.path().c_str(), "wb1");
    gzwrite(file, text.data(), static_cast<unsigned>(text.size()));
    gzclose(file);
    return (std::ostringstream() << std::ifstream(scratch.path(), std::ios::binary).rdbuf()).str();
}

inline std::string utf16(std::u16string_view text, bool big_endian = false) {
    std::string bytes;
    for (const char16_t unit : text) {
        const auto low = static_cast<char>(unit);
        const auto high = static_cast<char>(unit >> 8U);
        bytes.append({big_endian ? high : low, big_endian ? low : high});
    }
    return bytes;
}

/// An ASCII file as people and their programs save it.
inline Strings ways_to_save(std::string text, bool is_table) {
    text.erase(0, text.starts_with("\xEF\xBB\xBF") ? 3 : 0);
    const std::u16string wide = u'\uFEFF' + std::u16string(text.begin(), text.end());
    std::string upper;
    for (const char letter : text) {
        upper += static_cast<char>(std::toupper(static_cast<unsigned char>(letter)));
    }
    Strings ways = {text,
                    "\xEF\xBB\xBF" + text,
                    utf16(wide),
                    utf16(wide, true),
                    gzipped(utf16(wide)),
                    gzipped(text),
                    replaced(text, '\n', "\r\n"),
                    replaced(text, '\n', "\n\n")};
    if (is_table) {
        ways.insert(ways.end(),
                    {replaced(replaced(text, ',', ";"), '.', ","), replaced(text, ',', "\t"),
                     replaced(text, ',', " , "), replaced(text, '\n', "\r"), upper,
                     "Playtest 12, second run\n\n" + text, replaced(text, '\n', "\n,,,\n")});
    }
    return ways;
}
