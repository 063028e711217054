#pragma once

#include "base/diagnostics.hpp"
#include "os/windows/api.hpp"

#include <dbghelp.h>

#include <mutex>

namespace perfring::detail::stacks {

/// perfring's own copy of dbghelp.dll, which walks stacks and reads symbols.
///
/// dbghelp is single-threaded, and its options are global. The game's crash reporter may call it at
/// any moment, under no lock of ours. So perfring loads a copy of the file under another name,
/// which shares nothing with the game's. Hold `mutex` around every call.
class DbgHelp {
public:
    enum class Trouble : std::uint8_t { none, not_loaded, crashed };

    /// The first call loads it. Null if that failed.
    [[nodiscard]] static DbgHelp* get();
    /// Any thread. These two never wait.
    static void note_trouble(Trouble trouble) noexcept;
    static void report(Diagnostics& diagnostics) noexcept;

private:
    explicit DbgHelp(HMODULE module) noexcept : module_(module) {}

    template <class Function>
    Function* find(const char* name) const noexcept {
        return os::function_in<Function>(module_, name);
    }

    HMODULE module_;

public:
    std::mutex mutex;

// NOLINTNEXTLINE(bugprone-macro-parentheses): it declares the member
#define PERFRING_DECLARED(member, name) decltype(&name) const member = find<decltype(name)>(#name)
    PERFRING_DECLARED(set_options, SymSetOptions);
    PERFRING_DECLARED(initialize, SymInitializeW);
    PERFRING_DECLARED(clean_up, SymCleanup);
    PERFRING_DECLARED(register_callback, SymRegisterCallback64);
    PERFRING_DECLARED(load_module, SymLoadModuleExW);
    PERFRING_DECLARED(module_info, SymGetModuleInfoW64);
    PERFRING_DECLARED(symbol_at, SymFromAddrW);
    PERFRING_DECLARED(line_at, SymGetLineFromAddrW64);
    PERFRING_DECLARED(walk, StackWalk64);
#undef PERFRING_DECLARED

    // These are for inlined calls. They are null before Windows 8, and MinGW does not declare them.
    using CountInlined = DWORD WINAPI(HANDLE session, DWORD64 address);
    using FirstInlined = BOOL WINAPI(HANDLE session, DWORD64 start, DWORD start_context,
                                     DWORD64 start_return, DWORD64 address, DWORD* context,
                                     DWORD* index);
    using InlinedSymbol = BOOL WINAPI(HANDLE session, DWORD64 address, ULONG context, DWORD64* into,
                                      SYMBOL_INFOW* symbol);
    using InlinedLine = BOOL WINAPI(HANDLE session, DWORD64 address, ULONG context, DWORD64 base,
                                    DWORD* into, IMAGEHLP_LINEW64* line);
    CountInlined* const count_inlined = find<CountInlined>("SymAddrIncludeInlineTrace");
    FirstInlined* const first_inlined = find<FirstInlined>("SymQueryInlineTrace");
    InlinedSymbol* const inlined_symbol = find<InlinedSymbol>("SymFromInlineContextW");
    InlinedLine* const inlined_line = find<InlinedLine>("SymGetLineFromInlineContextW");
};

} // namespace perfring::detail::stacks
