#pragma once

#include <perfring/outcome.hpp>

#include <cstdint>
#include <string>
#include <vector>

namespace perfring::detail {

struct Image {
    int width = 0;
    int height = 0;
    std::vector<std::uint8_t> rgb{}; ///< the top row first
};

Outcome save_png(const Image& image, const std::string& path);

} // namespace perfring::detail
