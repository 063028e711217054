#pragma once

#include <cstdint>

namespace perfring::detail {

/// Every bit of the result depends on every bit of `word`, and different words give different ones.
constexpr std::uint64_t scrambled(std::uint64_t word) noexcept {
    word = (word ^ word >> 30U) * 0xBF58'476D'1CE4'E5B9U;
    word = (word ^ word >> 27U) * 0x94D0'49BB'1331'11EBU;
    return word ^ word >> 31U;
}

} // namespace perfring::detail
