// The clock, memory and evidence on Windows.
#include "os/system.hpp"
#include "base/arithmetic.hpp"
#include "base/text.hpp"
#include "os/counter.hpp"
#include "os/memory.hpp"
#include "os/windows/api.hpp"
#include "os/windows/module_image.hpp"

#include <intrin.h>
#include <psapi.h>

#include <array>
#include <cerrno>
#include <cstring>
#include <thread>

namespace perfring::detail::os {
namespace {

/// All zeros on a processor that has no such leaf.
std::array<int, 4> extended_leaf([[maybe_unused]] unsigned leaf) noexcept {
    std::array<int, 4> registers{};
#if defined(__x86_64__) || defined(_M_X64)
    constexpr unsigned FIRST = 0x8000'0000;
    __cpuid(registers.data(), static_cast<int>(FIRST));
    if (static_cast<unsigned>(registers[0]) < FIRST + leaf) {
        return {};
    }
    __cpuid(registers.data(), static_cast<int>(FIRST + leaf));
#endif
    return registers;
}

std::uint64_t ns_of(FILETIME time) noexcept {
    return (std::uint64_t{time.dwHighDateTime} << 32U | time.dwLowDateTime) * 100;
}

} // namespace

std::wstring widened(std::string_view text) {
    // UTF-16 never takes more units than UTF-8 does bytes.
    std::wstring wide(text.size(), L'\0');
    const auto size = static_cast<int>(text.size());
    // NOLINTNEXTLINE(bugprone-suspicious-stringview-data-usage): its size is given
    wide.resize(to_unsigned(MultiByteToWideChar(CP_UTF8, 0, text.data(), size, wide.data(), size)));
    return wide;
}

std::string_view narrowed(std::wstring_view wide, std::span<char> storage) noexcept {
    wide = wide.substr(0, storage.size() / 3);
    return {storage.data(),
            to_unsigned(WideCharToMultiByte(CP_UTF8, 0, wide.data(), static_cast<int>(wide.size()),
                                            storage.data(), static_cast<int>(storage.size()),
                                            nullptr, nullptr))};
}

std::string narrowed(std::wstring_view wide) {
    std::string text(3 * wide.size(), '\0');
    text.resize(narrowed(wide, text).size());
    return text;
}

bool counter_is_trustworthy() noexcept {
    constexpr int INVARIANT = 1 << 8;
    static const bool trustworthy = (extended_leaf(7)[3] & INVARIANT) != 0;
    return trustworthy;
}

std::uint64_t raw_ns() noexcept {
    LARGE_INTEGER ticks{};
    LARGE_INTEGER rate{};
    QueryPerformanceCounter(&ticks);
    QueryPerformanceFrequency(&rate);
    return ticks_to_ns(to_unsigned(ticks.QuadPart), to_unsigned(rate.QuadPart));
}

Machine describe_machine() {
    Machine machine{.cores = std::thread::hardware_concurrency(), .system = "Windows"};
    // GetVersionEx tells a program only of the versions that its manifest names.
    OSVERSIONINFOW version{};
    version.dwOSVersionInfoSize = sizeof version;
    auto* const get_version =
        system_function<LONG WINAPI(OSVERSIONINFOW*)>(L"ntdll.dll", "RtlGetVersion");
    if (get_version != nullptr && get_version(&version) == 0) {
        machine.system += Line(' ', version.dwMajorVersion, '.', version.dwMinorVersion, '.',
                               version.dwBuildNumber)
                              .view();
    }
    MEMORYSTATUSEX memory{};
    memory.dwLength = sizeof memory;
    machine.memory_bytes = GlobalMemoryStatusEx(&memory) != 0 ? memory.ullTotalPhys : 0;
    std::array<char, 49> brand{};
    for (unsigned part = 0; part < 3; ++part) {
        std::memcpy(&brand[std::size_t{16} * part], extended_leaf(2 + part).data(), 16);
    }
    machine.cpu = brand.data();
    machine.cpu.erase(machine.cpu.find_last_not_of(' ') + 1)
        .erase(0, machine.cpu.find_first_not_of(' '));
    return machine;
}

std::string program_build_id() {
    return ModuleImage(reinterpret_cast<std::uintptr_t>(GetModuleHandleW(nullptr))).pdb_record().id;
}

std::string program_name() {
    std::wstring path(32'768, L'\0');
    path.resize(GetModuleFileNameW(nullptr, path.data(), static_cast<DWORD>(path.size())));
    path.erase(0, path.find_last_of(L"/\\") + 1);
    return narrowed(std::wstring_view(path).substr(0, path.rfind(L'.')));
}

std::string environment(const char* name) {
    const wchar_t* const value = _wgetenv(widened(name).c_str());
    return value != nullptr ? narrowed(value) : "";
}

std::string settings_folder() {
    return environment("APPDATA");
}

std::string_view thread_name(std::span<char> storage) noexcept {
    const KeptLastError kept;
    auto* const describe = system_function<HRESULT WINAPI(HANDLE, wchar_t**)>(
        L"kernelbase.dll", "GetThreadDescription");
    wchar_t* wide = nullptr;
    if (describe == nullptr || FAILED(describe(GetCurrentThread(), &wide))) {
        return {};
    }
    const std::string_view name = narrowed(wide, storage);
    LocalFree(wide);
    return name;
}

std::optional<std::uint64_t> exact_cpu_ns(HANDLE thread) noexcept {
    // The cycles are those of the CPU's counter.
    ULONG64 cycles = 0;
    if (!counter_is_trustworthy() || QueryThreadCycleTime(thread, &cycles) == 0) {
        return std::nullopt;
    }
    return ticks_to_ns(cycles, counter_rate());
}

std::optional<std::uint64_t> cpu_ns_of(HANDLE thread) noexcept {
    if (const std::optional<std::uint64_t> ns = exact_cpu_ns(thread)) {
        return ns;
    }
    std::array<FILETIME, 4> times{};
    if (GetThreadTimes(thread, times.data(), &times[1], &times[2], &times[3]) == 0) {
        return std::nullopt;
    }
    return ns_of(times[2]) + ns_of(times[3]);
}

std::optional<std::uint64_t> thread_cpu_ns() noexcept {
    return cpu_ns_of(GetCurrentThread());
}

ThreadActivity ActivityReader::read() noexcept {
    const KeptLastError kept;
    ThreadActivity activity{.cpu_ns = thread_cpu_ns()};
    // Windows counts faults only for the whole process, and minor and major ones together.
    PROCESS_MEMORY_COUNTERS memory{};
    if (GetProcessMemoryInfo(GetCurrentProcess(), &memory, sizeof memory) != 0 &&
        memory.PageFaultCount != 0) {
        activity.minor_faults = memory.PageFaultCount;
    }
    return activity;
}

char32_t lower_case(char32_t letter) noexcept {
    auto wide = static_cast<wchar_t>(letter);
    return wide == letter && CharLowerBuffW(&wide, 1) == 1 ? wide : letter;
}

void* map_pages(std::size_t bytes) noexcept {
    return VirtualAlloc(nullptr, bytes, MEM_RESERVE | MEM_COMMIT, PAGE_READWRITE);
}

void unmap_pages(void* pages, std::size_t) noexcept {
    VirtualFree(pages, 0, MEM_RELEASE);
}

int lock_pages(void* pages, std::size_t bytes) noexcept {
    return VirtualLock(pages, bytes) != 0 ? 0 : ENOMEM;
}

std::uint64_t resident_bytes() noexcept {
    PROCESS_MEMORY_COUNTERS counters{};
    // Under this name it is in kernel32, so a game has nothing more to link.
    return K32GetProcessMemoryInfo(GetCurrentProcess(), &counters, sizeof counters) != 0
               ? counters.WorkingSetSize
               : 0;
}

int bind_pages(void*, std::size_t, int) noexcept {
    return ENOSYS;
}

} // namespace perfring::detail::os
