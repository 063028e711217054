#include "stacks/system_calls.hpp"

#include <sys/syscall.h>

#include <algorithm>
#include <array>

namespace perfring::detail {

SystemCall system_call(std::int64_t number) noexcept {
    using Names = SystemCall::Names;
    static constexpr auto CALLS = std::to_array<SystemCall>({
        {SYS_read, "read", Names::descriptor},
        {SYS_write, "write", Names::descriptor},
        {SYS_pread64, "pread64", Names::descriptor},
        {SYS_pwrite64, "pwrite64", Names::descriptor},
        {SYS_readv, "readv", Names::descriptor},
        {SYS_writev, "writev", Names::descriptor},
        {SYS_preadv, "preadv", Names::descriptor},
        {SYS_pwritev, "pwritev", Names::descriptor},
        {SYS_preadv2, "preadv2", Names::descriptor},
        {SYS_pwritev2, "pwritev2", Names::descriptor},
        {SYS_fsync, "fsync", Names::descriptor},
        {SYS_fdatasync, "fdatasync", Names::descriptor},
        {SYS_syncfs, "syncfs", Names::descriptor},
        {SYS_sync_file_range, "sync_file_range", Names::descriptor},
        {SYS_flock, "flock", Names::descriptor},
        {SYS_fcntl, "fcntl", Names::descriptor},
        {SYS_ioctl, "ioctl", Names::descriptor},
        {SYS_close, "close", Names::descriptor},
        {SYS_fstat, "fstat", Names::descriptor},
        {SYS_ftruncate, "ftruncate", Names::descriptor},
        {SYS_fallocate, "fallocate", Names::descriptor},
        {SYS_fadvise64, "fadvise64", Names::descriptor},
        {SYS_readahead, "readahead", Names::descriptor},
        {SYS_lseek, "lseek", Names::descriptor},
        {SYS_getdents64, "getdents64", Names::descriptor},
        {SYS_sendfile, "sendfile", Names::descriptor},
        {SYS_copy_file_range, "copy_file_range", Names::descriptor},
        {SYS_splice, "splice", Names::descriptor},
        {SYS_connect, "connect", Names::descriptor},
        {SYS_accept, "accept", Names::descriptor},
        {SYS_accept4, "accept4", Names::descriptor},
        {SYS_recvfrom, "recvfrom", Names::descriptor},
        {SYS_recvmsg, "recvmsg", Names::descriptor},
        {SYS_recvmmsg, "recvmmsg", Names::descriptor},
        {SYS_sendto, "sendto", Names::descriptor},
        {SYS_sendmsg, "sendmsg", Names::descriptor},
        {SYS_sendmmsg, "sendmmsg", Names::descriptor},
        {SYS_open, "open", Names::first_path},
        {SYS_creat, "creat", Names::first_path},
        {SYS_stat, "stat", Names::first_path},
        {SYS_lstat, "lstat", Names::first_path},
        {SYS_access, "access", Names::first_path},
        {SYS_unlink, "unlink", Names::first_path},
        {SYS_rename, "rename", Names::first_path},
        {SYS_mkdir, "mkdir", Names::first_path},
        {SYS_truncate, "truncate", Names::first_path},
        {SYS_openat, "openat", Names::second_path},
        {SYS_newfstatat, "newfstatat", Names::second_path},
        {SYS_statx, "statx", Names::second_path},
        {SYS_unlinkat, "unlinkat", Names::second_path},
        {SYS_renameat, "renameat", Names::second_path},
        {SYS_mkdirat, "mkdirat", Names::second_path},
        {SYS_faccessat, "faccessat", Names::second_path},
        {SYS_poll, "poll", Names::polled},
        {SYS_ppoll, "ppoll", Names::polled},
        {SYS_futex, "futex"},
        {SYS_nanosleep, "nanosleep"},
        {SYS_clock_nanosleep, "clock_nanosleep"},
        {SYS_select, "select"},
        {SYS_pselect6, "pselect6"},
        {SYS_epoll_wait, "epoll_wait"},
        {SYS_epoll_pwait, "epoll_pwait"},
        {SYS_pause, "pause"},
        {SYS_rt_sigsuspend, "rt_sigsuspend"},
        {SYS_rt_sigtimedwait, "rt_sigtimedwait"},
        {SYS_wait4, "wait4"},
        {SYS_waitid, "waitid"},
        {SYS_vfork, "vfork"},
        {SYS_clone, "clone"},
        {SYS_fork, "fork"},
        {SYS_sync, "sync"},
        {SYS_msync, "msync"},
        {SYS_mmap, "mmap"},
        {SYS_munmap, "munmap"},
        {SYS_mprotect, "mprotect"},
        {SYS_madvise, "madvise"},
        {SYS_mlock, "mlock"},
        {SYS_brk, "brk"},
        {SYS_semop, "semop"},
        {SYS_semtimedop, "semtimedop"},
        {SYS_msgrcv, "msgrcv"},
        {SYS_io_getevents, "io_getevents"},
        {SYS_getrandom, "getrandom"},
        {SYS_restart_syscall, "restart_syscall"},
        {SYS_sched_setaffinity, "sched_setaffinity"},
        {SYS_membarrier, "membarrier"},
    });
    if (number < 0) {
        return {number, "page fault"};
    }
    const auto* const found = std::ranges::find(CALLS, number, &SystemCall::number);
    return found != CALLS.end() ? *found : SystemCall{number};
}

bool is_sleep_or_lock(std::string_view name) noexcept {
    return std::ranges::any_of(
        std::to_array<std::string_view>(
            {"sleep", "futex", "poll", "select", "wait", "pause", "suspend", "flock"}),
        [&](std::string_view part) { return name.find(part) != std::string_view::npos; });
}

} // namespace perfring::detail
