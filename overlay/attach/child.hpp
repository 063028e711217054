// Running the game as if the program were not between it and its caller.
#pragma once

#include <span>

namespace perfring::attach {

struct Ending {
    int error = 0;  ///< why it could not be started, as errno
    int status = 0; ///< as waitpid gives it
    bool left_others_running = false;
};

/// Waits for it, and meanwhile passes on the signals that are sent here. `words` ends with null.
[[nodiscard]] Ending run_child(std::span<char* const> words);
/// Exits with the same status, or dies of the same signal.
[[noreturn]] void end_like(const Ending& ending);

} // namespace perfring::attach
