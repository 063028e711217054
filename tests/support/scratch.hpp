#pragma once

#include "support/catch.hpp"

#include <filesystem>
#include <fstream>
#include <random>
#include <string>

/// A path in a folder that goes with it.
struct Scratch {
    Scratch() { REQUIRE(std::filesystem::create_directory(folder)); }
    ~Scratch() { std::filesystem::remove_all(folder); }
    Scratch(const Scratch&) = delete;
    Scratch& operator=(const Scratch&) = delete;

    [[nodiscard]] std::string file(const std::string& name) const { return folder + "/" + name; }
    [[nodiscard]] std::string path() const { return file("trace.jsonl"); }
    [[nodiscard]] std::string with(const std::string& bytes) const {
        std::ofstream(path(), std::ios::binary) << bytes;
        return path();
    }

    std::string folder = (std::filesystem::temp_directory_path() / "perfring-").string() +
                         std::to_string(std::random_device()());
};
