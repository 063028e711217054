#include "helper.hpp"

#include "table.hpp"

#include <spawn.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>

namespace overhead {

Helper::Helper(const std::string& command) {
    std::array<int, 2> ends{};
    require(socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()) == 0, "no socket pair");
    posix_spawn_file_actions_t files;
    posix_spawn_file_actions_init(&files);
    posix_spawn_file_actions_adddup2(&files, ends[1], STDIN_FILENO);
    posix_spawn_file_actions_adddup2(&files, ends[1], STDOUT_FILENO);
    std::array<std::string, 3> words = {"/bin/sh", "-c", command};
    const std::array<char*, 4> arguments = {words[0].data(), words[1].data(), words[2].data()};
    const int error =
        posix_spawn(&process_, arguments[0], &files, nullptr, arguments.data(), environ);
    posix_spawn_file_actions_destroy(&files);
    close(ends[1]);
    socket_ = ends[0];
    require(error == 0, "no shell");
}

Helper::~Helper() {
    close(socket_);
    waitpid(process_, nullptr, 0);
}

std::optional<double> Helper::try_to_ask(char letter) {
    std::array<char, 400> line{};
    if (send(socket_, &letter, 1, MSG_NOSIGNAL) != 1 ||
        read(socket_, line.data(), line.size() - 1) <= 0) {
        return std::nullopt;
    }
    return std::stod(line.data());
}

double Helper::ask(char letter) {
    const std::optional<double> answer = try_to_ask(letter);
    require(answer.has_value(), "a helper ended early");
    return answer.value_or(0);
}

} // namespace overhead
