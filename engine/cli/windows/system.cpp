#include "../system.hpp"

#include "os/counter.hpp"
#include "os/owned_file.hpp"
#include "os/system.hpp"
#include "os/windows/api.hpp"

#include <fcntl.h>
#include <io.h>

#include <cstdio>
#include <cstdlib>

namespace perfring::cli {
namespace {

namespace os = detail::os;

/// What a shell gives for a program that it cannot start.
constexpr int NOT_STARTED = 127;

/// The console outlives the program, so it gets its settings back.
class ConsoleSettings : detail::NonCopyable {
public:
    ConsoleSettings() noexcept {
        SetConsoleOutputCP(CP_UTF8);
        if (GetConsoleMode(errors_, &mode_) != 0) {
            SetConsoleMode(errors_, mode_ | ENABLE_VIRTUAL_TERMINAL_PROCESSING);
        }
    }
    ~ConsoleSettings() {
        std::fflush(nullptr);
        SetConsoleMode(errors_, mode_);
        SetConsoleOutputCP(code_page_);
    }

private:
    HANDLE errors_ = GetStdHandle(STD_ERROR_HANDLE);
    UINT code_page_ = GetConsoleOutputCP();
    DWORD mode_ = 0;
};

os::OwnedHandle open_for_child(const std::string& path, DWORD access) {
    SECURITY_ATTRIBUTES inherited{sizeof inherited, nullptr, TRUE};
    const HANDLE file =
        CreateFileW(path.empty() ? L"NUL" : os::widened(path).c_str(), access,
                    FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE, &inherited,
                    path.empty() ? OPEN_EXISTING : CREATE_ALWAYS, FILE_ATTRIBUTE_NORMAL, nullptr);
    return os::OwnedHandle(file != INVALID_HANDLE_VALUE ? file : nullptr);
}

/// Quotes a word so that the C runtime's rules give it back. Backslashes are doubled only before a
/// quote.
std::string quoted_argument(std::string_view word) {
    std::string text = "\"";
    std::size_t backslashes = 0;
    for (const char letter : word) {
        text.append(letter == '"' ? backslashes + 1 : 0, '\\') += letter;
        backslashes = letter == '\\' ? backslashes + 1 : 0;
    }
    return text.append(backslashes, '\\') += '"';
}

int run_command_line(const std::string& line, const std::string& output,
                     const std::string& errors) {
    const os::OwnedHandle input_file = open_for_child("", GENERIC_READ);
    const os::OwnedHandle output_file = open_for_child(output, GENERIC_WRITE);
    const os::OwnedHandle errors_file = open_for_child(errors, GENERIC_WRITE);
    STARTUPINFOW start{};
    start.cb = sizeof start;
    start.dwFlags = STARTF_USESTDHANDLES;
    start.hStdInput = input_file.get();
    start.hStdOutput = output_file.get();
    start.hStdError = errors_file.get();
    PROCESS_INFORMATION child{};
    // The call may write to the command line.
    std::wstring wide = os::widened(line);
    if (!output_file || !errors_file ||
        CreateProcessW(nullptr, wide.data(), nullptr, nullptr, TRUE, 0, nullptr, nullptr, &start,
                       &child) == 0) {
        return NOT_STARTED;
    }
    const os::OwnedHandle thread(child.hThread);
    const os::OwnedHandle process(child.hProcess);
    DWORD status = NOT_STARTED;
    WaitForSingleObject(process.get(), INFINITE);
    GetExitCodeProcess(process.get(), &status);
    return static_cast<int>(status);
}

} // namespace

void prepare_console() noexcept {
    static const ConsoleSettings settings;
    static_cast<void>(_setmode(_fileno(stdout), _O_BINARY));
}

bool is_error_stream_a_terminal() noexcept {
    // _isatty says yes to NUL too, and an old console would show the escape codes.
    DWORD mode = 0;
    return GetConsoleMode(GetStdHandle(STD_ERROR_HANDLE), &mode) != 0 &&
           (mode & ENABLE_VIRTUAL_TERMINAL_PROCESSING) != 0;
}

std::uint64_t process_id() noexcept {
    return GetCurrentProcessId();
}

void set_environment(const char* name, const std::string& value) {
    SetEnvironmentVariableW(os::widened(name).c_str(), os::widened(value).c_str());
}

std::string make_temporary_folder() {
    // Each user has a folder for temporary files of their own.
    for (;;) {
        const std::filesystem::path folder = std::filesystem::temp_directory_path() /
                                             ("perfring-" + std::to_string(os::steady_ns()));
        if (std::filesystem::create_directory(folder)) {
            return os::utf8_of(folder);
        }
    }
}

int run_program(const std::vector<std::string>& words, const std::string& output,
                const std::string& errors) {
    std::string line;
    for (const std::string& word : words) {
        line.append(line.empty() ? "" : " ").append(quoted_argument(word));
    }
    return run_command_line(line, output, errors);
}

int run_in_shell(const std::string& command, const std::string& errors) {
    const std::string shell = os::environment("ComSpec");
    // With /s it takes off the outer quotes and nothing else, and /d skips the user's start-up
    // script.
    return run_command_line(quoted_argument(shell.empty() ? "cmd.exe" : shell) + " /d /s /c \"" +
                                command + '"',
                            "", errors);
}

} // namespace perfring::cli
