#include "launcher.hpp"

#include "group_signals.hpp"

#include <fcntl.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <csignal>
#include <cstdlib>
#include <ctime>

namespace perfring::attach {
namespace {

int wait_and_forward(pid_t game, const sigset_t& all, const GroupSignals& group,
                     const std::function<void()>& check) {
    const std::time_t check_at = std::time(nullptr) + GRACE_SECONDS;
    for (bool has_checked = false;;) {
        if (!has_checked && std::time(nullptr) > check_at) {
            has_checked = true;
            check();
        }
        constexpr timespec A_WHILE{0, 250'000'000};
        siginfo_t signal{};
        if (sigtimedwait(&all, &signal, has_checked ? nullptr : &A_WHILE) < 0) {
            continue;
        }
        const bool game_has_it = signal.si_signo == SIGCHLD ||
                                 (group.also_got(signal.si_signo) && getpgid(game) == getpgrp());
        if (!game_has_it && signal.si_pid != game) {
            sigqueue(game, signal.si_signo, signal.si_value);
        }
        int status = 0;
        pid_t changed = 0;
        // This also reaps the orphans that a launcher has left behind.
        while ((changed = waitpid(-1, &status, WNOHANG | WUNTRACED)) > 0 && changed != game) {
        }
        if (changed != game) {
            continue;
        }
        if (!WIFSTOPPED(status)) {
            return status;
        }
        // A shell takes the terminal back when its own child stops. Whoever used SIGSTOP on the
        // game alone will continue it alone.
        if (WSTOPSIG(status) != SIGSTOP) {
            raise(SIGSTOP);
        }
    }
}

} // namespace

Ending run_child(std::span<char* const> words, const std::function<void()>& check) {
    std::array<int, 2> failure{};
    if (pipe2(failure.data(), O_CLOEXEC) != 0) {
        return {errno};
    }
    sigset_t all{};
    sigset_t before{};
    sigfillset(&all);
    sigprocmask(SIG_SETMASK, &all, &before);
    // While SIGCHLD is ignored there is no status to wait for.
    const sighandler_t on_child = std::signal(SIGCHLD, SIG_DFL);
    prctl(PR_SET_CHILD_SUBREAPER, 1);
    const pid_t parent = getpid();
    const pid_t game = fork();
    int error = game < 0 ? errno : 0;
    if (game == 0) {
        // SIGKILL cannot be caught and passed on, so the kernel must do that.
        prctl(PR_SET_PDEATHSIG, SIGKILL);
        std::signal(SIGCHLD, on_child);
        sigprocmask(SIG_SETMASK, &before, nullptr);
        if (getppid() == parent) {
            execvp(words[0], words.data());
        }
        error = errno;
        _exit(write(failure[1], &error, sizeof error) > 0 ? 127 : 126);
    }
    close(failure[1]);
    const bool started = game > 0 && read(failure[0], &error, sizeof error) <= 0;
    close(failure[0]);
    const int status = game > 0 ? wait_and_forward(game, all, GroupSignals(words), check) : 0;
    pid_t other = 0;
    while ((other = waitpid(-1, nullptr, WNOHANG)) > 0) {
    }

    // Discard the signals that came as the game ended, since they were meant for it.
    const timespec at_once{};
    while (sigtimedwait(&all, nullptr, &at_once) > 0) {
    }
    std::signal(SIGPIPE, SIG_IGN);
    sigprocmask(SIG_SETMASK, &before, nullptr);
    return {started ? 0 : error, status, other == 0};
}

void end_like(const Ending& ending) {
    if (ending.error != 0) {
        std::exit(ending.error == ENOENT ? 127 : 126);
    }
    if (!WIFSIGNALED(ending.status)) {
        std::exit(WEXITSTATUS(ending.status));
    }
    // A core of this program would replace the game's.
    prctl(PR_SET_DUMPABLE, 0);
    const int signal = WTERMSIG(ending.status);
    sigset_t none{};
    sigemptyset(&none);
    std::signal(signal, SIG_DFL);
    sigprocmask(SIG_SETMASK, &none, nullptr);
    raise(signal);
    std::exit(128 + signal);
}

} // namespace perfring::attach
