#include "read/line_source.hpp"

#include "base/arithmetic.hpp"
#include "report/files.hpp"

#include <zlib.h>

#include <algorithm>
#include <cerrno>
#include <codecvt>
#include <filesystem>
#include <locale>
#include <system_error>
#include <utility>

namespace perfring::detail {
namespace {

constexpr unsigned BLOCK_BYTES = 1U << 18U; // small enough to stay in the cache

// <codecvt> is deprecated, but it is in every C++20 library. MinGW and MSVC have no iconv.
#if defined(__GNUC__)
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wdeprecated-declarations"
#endif

/// Takes the whole characters out of `bytes`, and returns them as UTF-8. `bytes` starts with the
/// byte-order mark, which stays there because the library reads it again on each call.
std::string take_utf16(std::string& bytes, bool& is_valid) {
    const std::codecvt_utf16<char32_t, 0x10FFFF, std::consume_header> utf16;
    std::u32string text(bytes.size() / 2, U'\0');
    std::mbstate_t state{};
    const char* used = nullptr;
    char32_t* end = nullptr;
    is_valid = utf16.in(state, bytes.data(), bytes.data() + 2 * text.size(), used, text.data(),
                        text.data() + text.size(), end) != std::codecvt_base::error;
    bytes.erase(2, to_unsigned(used - bytes.data()) - 2);
    return std::wstring_convert<std::codecvt_utf8<char32_t>, char32_t>().to_bytes(text.data(), end);
}

#if defined(__GNUC__)
#pragma GCC diagnostic pop
#endif

gzFile open_for_reading(const std::filesystem::path& path) noexcept {
#if defined(_WIN32)
    return gzopen_w(path.c_str(), "rb");
#else
    return gzopen(path.c_str(), "rb");
#endif
}

} // namespace

LineSource::LineSource(const std::string& path, std::function<void(double)> progress)
    : file_(open_for_reading(path_of(path)), gzclose), progress_(std::move(progress)) {
    const int error = errno;
    std::error_code no_size;
    if (std::filesystem::is_directory(path_of(path), no_size)) {
        throw Refusal("it is a folder; name the files in it");
    }
    if (!file_) {
        throw Refusal(std::generic_category().message(error));
    }
    file_bytes_ = std::filesystem::file_size(path_of(path), no_size);
    file_bytes_ = no_size ? 0 : file_bytes_;
    while (fill() && unread().empty()) {
    }
    // Excel's "CSV (Macintosh)" ends lines with a lone carriage return.
    if (unread().find('\n') == std::string_view::npos &&
        unread().find('\r') != std::string_view::npos) {
        line_end_ = '\r';
    }
}

void LineSource::make_room(std::size_t bytes) {
    text_.resize(std::max(text_.size(), end_ + bytes + PADDING));
}

bool LineSource::fill() {
    if (!is_valid_) {
        ++line_number_;
        throw Damage("its UTF-16 is not valid here; save it as UTF-8");
    }
    // What is unread moves to the front, and the next block is read in behind it.
    if (start_ != 0) {
        end_ = to_unsigned(std::ranges::copy(unread(), text_.begin()).out - text_.begin());
        start_ = 0;
    }
    make_room(BLOCK_BYTES);
    const int size = gzread(file_.get(), &text_[end_], BLOCK_BYTES);
    if (size <= 0) {
        int status = Z_OK;
        gzerror(file_.get(), &status);
        if (status != Z_OK) {
            ++line_number_;
            throw Damage(status == Z_ERRNO ? std::generic_category().message(errno)
                                           : "the gzip data is damaged or cut short");
        }
        return false;
    }
    const std::string_view bytes(&text_[end_], static_cast<std::size_t>(size));
    const bool is_first = std::exchange(is_at_start_, false);
    if (!utf16_.empty() ||
        (is_first && (bytes.starts_with("\xFF\xFE") || bytes.starts_with("\xFE\xFF")))) {
        const std::string decoded = take_utf16(utf16_.append(bytes), is_valid_);
        make_room(decoded.size());
        end_ += decoded.copy(&text_[end_], decoded.size());
    } else {
        start_ = is_first && bytes.starts_with("\xEF\xBB\xBF") ? 3 : 0;
        end_ += bytes.size();
    }
    if (progress_ && file_bytes_ != 0) {
        progress_(static_cast<double>(gzoffset(file_.get())) / static_cast<double>(file_bytes_));
    }
    return true;
}

std::optional<std::string_view> LineSource::next() {
    std::size_t end = unread().find(line_end_);
    while (end == std::string_view::npos) {
        const std::size_t searched = unread().size();
        if (searched > MAX_LINE_BYTES) {
            ++line_number_;
            throw Damage("the line is over the limit of 128 MB");
        }
        if (!fill()) {
            break;
        }
        end = unread().find(line_end_, searched);
    }
    std::string_view line = unread().substr(0, end);
    torn_ = end == std::string_view::npos;
    if (torn_ && line.empty()) {
        return std::nullopt;
    }
    ++line_number_;
    start_ += line.size() + (torn_ ? 0 : 1);
    line.remove_suffix(line.ends_with('\r') ? 1 : 0);
    return line;
}

std::string LineSource::rest(std::size_t most_bytes, std::string& damage) {
    try {
        while (fill()) {
            if (unread().size() > most_bytes) {
                throw Refusal("it is over the limit of " + std::to_string(most_bytes >> 20U) +
                              " MB for its format");
            }
        }
    } catch (const Damage& stopped) {
        damage = stopped.what();
        line_number_ = 0;
    }
    text_.resize(std::exchange(end_, 0));
    text_.erase(0, std::exchange(start_, 0));
    return std::exchange(text_, {});
}

} // namespace perfring::detail
