// What the programs need from the operating system. Each system's folder implements it.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace perfring::cli {

/// Call it first. Until the program exits, the console shows UTF-8 and understands escape codes,
/// and standard output passes bytes on unchanged.
void prepare_console() noexcept;
[[nodiscard]] bool is_error_stream_a_terminal() noexcept;

[[nodiscard]] std::uint64_t process_id() noexcept;
/// For the programs that are run afterwards.
void set_environment(const char* name, const std::string& value);
/// Makes a new, private folder among the temporary files. Throws std::system_error.
[[nodiscard]] std::string make_temporary_folder();

/// Runs a program with no input, and returns its exit status as a shell would. Its standard output
/// and standard error go to the named files, or are discarded if the name is empty.
int run_program(const std::vector<std::string>& words, const std::string& output,
                const std::string& errors);
/// The same for a command of the system's shell, whose standard output is discarded.
int run_in_shell(const std::string& command, const std::string& errors);

} // namespace perfring::cli
