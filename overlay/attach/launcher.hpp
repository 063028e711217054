// The steps of perfring-attach: it prepares what the game inherits, runs the game as if nothing
// were between the game and its caller, and sums the run up.
#pragma once

#include <perfring/capture.hpp>

#include <filesystem>
#include <functional>
#include <span>
#include <string>

namespace perfring::attach {

/// Sets up the environment so that the game loads the shim. Returns why it cannot, or nothing.
/// `trace` is absolute.
[[nodiscard]] std::string prepare_environment(const std::filesystem::path& folder,
                                              const std::filesystem::path& trace, bool counts_heap);

inline constexpr int GRACE_SECONDS = 5;

struct Ending {
    int error = 0;  ///< why it could not be started, as errno
    int status = 0; ///< as waitpid gives it
    bool left_others_running = false;
};

/// Runs the game, and meanwhile passes on the signals that are sent here. `words` ends with null.
/// If it is still running after GRACE_SECONDS, `check` is called once.
[[nodiscard]] Ending run_child(std::span<char* const> words, const std::function<void()>& check);
/// Exits with the same status, or dies of the same signal.
[[noreturn]] void end_like(const Ending& ending);

/// A few printable lines about the run.
[[nodiscard]] std::string short_summary(const Capture& capture);
/// Why no process presented a frame, by the notes in the folder. Null if one has said why itself.
[[nodiscard]] const char* why_no_frames(const std::filesystem::path& folder);

} // namespace perfring::attach
