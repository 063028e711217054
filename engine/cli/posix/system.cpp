#include "../system.hpp"

#include <fcntl.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <cstdlib>
#include <filesystem>
#include <system_error>

extern char** environ; // NOLINT(readability-redundant-declaration): not every system declares it

namespace perfring::cli {

void prepare_console() noexcept {}

bool is_error_stream_a_terminal() noexcept {
    return isatty(STDERR_FILENO) != 0;
}

std::uint64_t process_id() noexcept {
    return static_cast<std::uint64_t>(getpid());
}

void set_environment(const char* name, const std::string& value) {
    setenv(name, value.c_str(), 1);
}

std::string make_temporary_folder() {
    std::string path = std::filesystem::temp_directory_path() / "perfring-XXXXXX";
    if (mkdtemp(path.data()) == nullptr) {
        throw std::system_error(errno, std::generic_category(), "cannot make a temporary folder");
    }
    return path;
}

int run_program(const std::vector<std::string>& words, const std::string& output,
                const std::string& errors) {
    std::vector<char*> arguments(words.size() + 1);
    std::vector<std::string> writable = words;
    std::ranges::transform(writable, arguments.begin(),
                           [](std::string& word) { return word.data(); });
    posix_spawn_file_actions_t files;
    posix_spawn_file_actions_init(&files);
    posix_spawn_file_actions_addopen(&files, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
    for (const auto& [number, path] :
         {std::pair(STDOUT_FILENO, &output), std::pair(STDERR_FILENO, &errors)}) {
        posix_spawn_file_actions_addopen(&files, number,
                                         path->empty() ? "/dev/null" : path->c_str(),
                                         O_WRONLY | O_CREAT | O_TRUNC, 0600);
    }
    pid_t child = 0;
    const int error =
        posix_spawnp(&child, arguments[0], &files, nullptr, arguments.data(), environ);
    posix_spawn_file_actions_destroy(&files);
    if (error != 0) {
        return 127;
    }
    int status = 0;
    while (waitpid(child, &status, 0) < 0 && errno == EINTR) {
    }
    return WIFSIGNALED(status) ? 128 + WTERMSIG(status) : WEXITSTATUS(status);
}

int run_in_shell(const std::string& command, const std::string& errors) {
    return run_program({"/bin/sh", "-c", command}, "", errors);
}

} // namespace perfring::cli
