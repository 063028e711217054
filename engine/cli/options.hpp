#pragma once

#include <perfring/read.hpp>

#include <CLI/App.hpp>

#include <cstdint>
#include <string>

namespace perfring::cli {

/// An option that takes a whole number, and nothing else that C++ would take for one.
void add_whole_option(CLI::App& command, const std::string& flag, std::uint64_t& frame,
                      const std::string& help);
/// The flags that choose frames, wherever a file is read.
void add_choices(CLI::App& command, ReadOptions& options);

} // namespace perfring::cli
