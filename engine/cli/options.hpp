#pragma once

#include <perfring/read.hpp>

#include <CLI/CLI.hpp>

#include <cstdint>
#include <string>

namespace perfring::cli {

/// An option that takes decimal digits only. CLI11's own would also take -1, 0x10 or octal.
void add_whole_option(CLI::App& command, const std::string& flag, std::uint64_t& number,
                      const std::string& help);
/// An option whose value --help shows as `type`, as in "--section NAME".
template <class Value>
CLI::Option* add_value_option(CLI::App& command, const char* flag, const char* type, Value& value,
                              const std::string& help) {
    return command.add_option(flag, value, help)->type_name(type);
}
/// The flags that choose frames, for every command that reads a file.
void add_choices(CLI::App& command, ReadOptions& options);

} // namespace perfring::cli
