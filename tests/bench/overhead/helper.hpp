#pragma once

#include <sys/types.h>

#include <cstdio>
#include <optional>
#include <string>

namespace overhead {

/// A program that takes its turn in our rounds from a process of its own: a peer, or work that
/// needs perfring's process-wide tables to itself.
class Helper {
public:
    /// For the shell.
    explicit Helper(const std::string& command);
    ~Helper();
    Helper(const Helper&) = delete;
    Helper& operator=(const Helper&) = delete;

    /// None if it has ended.
    std::optional<double> try_to_ask(char letter = 'r');
    /// Throws if it has.
    double ask(char letter = 'r');

private:
    int socket_ = -1;
    pid_t process_ = 0;
};

} // namespace overhead
