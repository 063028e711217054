#pragma once

#include <sys/types.h>

#include <span>

namespace perfring::attach {

/// A signal that was sent to the whole process group must not be passed on, or the game would get
/// it twice. Nothing in a signal says so, but an idle process in the group gets only those.
class Witness {
public:
    /// Every signal must be blocked. `words` are the program's last arguments, and end with null.
    explicit Witness(std::span<char* const> words) noexcept;
    ~Witness();
    Witness(const Witness&) = delete;
    Witness& operator=(const Witness&) = delete;

    [[nodiscard]] bool also_got(int signal) const noexcept;

private:
    pid_t process_ = -1;
    int socket_ = -1;
};

} // namespace perfring::attach
