// kill_at N PROGRAM...: kills the program as it makes its Nth system call. The exit status is 9 if
// it got that far, 0 if it ended first, and 77 if it could not be traced.
#include <sys/ptrace.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <cstdlib>

int main(int, char** arguments) {
    const pid_t child = fork();
    if (child == 0) {
        if (ptrace(PTRACE_TRACEME, 0, nullptr, nullptr) == 0) {
            execv(arguments[2], arguments + 2);
        }
        _exit(77);
    }
    int status = 0;
    // It stops on the way into each call, and on the way out.
    for (long stops = 2 * std::strtol(arguments[1], nullptr, 10);
         waitpid(child, &status, 0) == child && WIFSTOPPED(status); --stops) {
        if (stops <= 1) {
            kill(child, SIGKILL);
            waitpid(child, nullptr, 0);
            return 9;
        }
        ptrace(PTRACE_SYSCALL, child, nullptr, nullptr);
    }
    return WEXITSTATUS(status) == 77 ? 77 : 0;
}
