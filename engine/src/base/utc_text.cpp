#include "base/utc_text.hpp"

#include "base/arithmetic.hpp"

#include <algorithm>
#include <array>
#include <chrono>
#include <ctime>

namespace perfring::detail {

std::string utc_text(std::uint64_t unix_s, TimeStyle style) {
    using namespace std::chrono;
    constexpr std::uint64_t END_OF_9999 = 253'402'300'799;
    // std::gmtime is no use here: it returns a buffer that the game's threads may be using.
    const sys_seconds time{seconds(std::min(unix_s, END_OF_9999))};
    const year_month_day date(floor<days>(time));
    const hh_mm_ss clock(time - floor<days>(time));
    std::tm fields{};
    fields.tm_year = static_cast<int>(date.year()) - 1900;
    fields.tm_mon = static_cast<int>(static_cast<unsigned>(date.month())) - 1;
    fields.tm_mday = static_cast<int>(static_cast<unsigned>(date.day()));
    fields.tm_hour = static_cast<int>(clock.hours().count());
    fields.tm_min = static_cast<int>(clock.minutes().count());
    fields.tm_sec = static_cast<int>(clock.seconds().count());
    std::array<char, 32> text{};
    std::strftime(text.data(), text.size(),
                  style == TimeStyle::file_name ? "%Y-%m-%d-%H%M%S"
                  : style == TimeStyle::minutes ? "%Y-%m-%d %H:%M"
                                                : "%Y-%m-%d %H:%M:%S",
                  &fields);
    return text.data();
}

std::uint64_t unix_seconds_now() noexcept {
    return to_unsigned(std::chrono::system_clock::now().time_since_epoch() /
                       std::chrono::seconds(1));
}

} // namespace perfring::detail
