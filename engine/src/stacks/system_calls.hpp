// The system calls that a thread can be blocked in.
#pragma once

#include <cstdint>
#include <string_view>

namespace perfring::detail {

struct SystemCall {
    /// How its arguments name a file.
    enum class Names : std::uint8_t { nothing, descriptor, first_path, second_path, polled };

    std::int64_t number = 0;
    std::string_view name{}; ///< empty for one that seldom blocks
    Names names = Names::nothing;
};

[[nodiscard]] SystemCall system_call(std::int64_t number) noexcept;

} // namespace perfring::detail
