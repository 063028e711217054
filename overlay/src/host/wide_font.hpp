#pragma once

#include "os/worker.hpp"

#include <memory>
#include <optional>
#include <string>

namespace perfring::detail {

/// Chinese, Japanese and Korean lie from here on, and need a font of their own.
inline constexpr char32_t FIRST_WIDE_LETTER = 0x2E80;

/// Reads the font for Chinese, Japanese and Korean on a thread of its own, since it is up to 20 MB.
class WideFontReader {
public:
    /// The first call starts the reading. Once that has ended, one call gives the file's bytes,
    /// which are empty if there is no such font.
    [[nodiscard]] std::optional<std::string> take();

private:
    std::shared_ptr<std::string> bytes_; // only the reader may touch it until it has ended
    os::Worker reader_;
};

} // namespace perfring::detail
