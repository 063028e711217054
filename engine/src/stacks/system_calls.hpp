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
/// Whether the call with this name waits for a time, a lock or an event, and so never for a disk.
[[nodiscard]] bool is_sleep_or_lock(std::string_view name) noexcept;

} // namespace perfring::detail
