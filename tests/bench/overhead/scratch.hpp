#pragma once

#include "table.hpp"

#include <cstdlib>
#include <filesystem>
#include <string>

namespace overhead {

/// A temporary folder, which is removed with all that is in it.
struct Scratch {
    Scratch() { require(mkdtemp(folder.data()) != nullptr, "no temporary folder"); }
    ~Scratch() {
        std::error_code ignored;
        std::filesystem::remove_all(folder, ignored);
    }
    Scratch(const Scratch&) = delete;
    Scratch& operator=(const Scratch&) = delete;

    std::string folder = (std::filesystem::temp_directory_path() / "perfring-XXXXXX").string();
};

} // namespace overhead
