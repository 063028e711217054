#include "stacks/windows/dbghelp.hpp"

#include <array>
#include <atomic>

namespace perfring::detail::stacks {
namespace {

constinit std::atomic<DbgHelp::Trouble> last_trouble = DbgHelp::Trouble::none;

/// A loaded DLL cannot be deleted, so the copies have a few fixed names. Each run overwrites the
/// first that no other game is using.
HMODULE load_copy() {
    constexpr int MOST_COPIES = 32;
    std::array<wchar_t, MAX_PATH + 1> system{};
    std::array<wchar_t, MAX_PATH + 1> temporary{};
    if (GetSystemDirectoryW(system.data(), MAX_PATH) == 0 ||
        GetTempPathW(MAX_PATH + 1, temporary.data()) == 0) {
        return nullptr;
    }
    const std::wstring original = system.data() + std::wstring(L"\\dbghelp.dll");
    for (int number = 1; number <= MOST_COPIES; ++number) {
        const std::wstring copy =
            temporary.data() + (L"perfring-dbghelp-" + std::to_wstring(number)) + L".dll";
        if (CopyFileW(original.c_str(), copy.c_str(), FALSE) == 0) {
            continue;
        }
        // It fails if another game has begun to overwrite the file.
        if (const HMODULE module =
                LoadLibraryExW(copy.c_str(), nullptr, LOAD_LIBRARY_SEARCH_SYSTEM32)) {
            return module;
        }
    }
    return nullptr;
}

} // namespace

DbgHelp* DbgHelp::get() {
    // It is never freed, since a thread may be using it when the game exits.
    static DbgHelp* const loaded = []() -> DbgHelp* {
        DWORD mode = 0;
        SetThreadErrorMode(SEM_FAILCRITICALERRORS, &mode);
        const HMODULE module = load_copy();
        SetThreadErrorMode(mode, nullptr);
        if (module == nullptr) {
            note_trouble(Trouble::not_loaded);
            return nullptr;
        }
        auto* const help = new DbgHelp(module);
        // Without _NT_SYMBOL_PATH it never asks a symbol server.
        help->set_options(SYMOPT_UNDNAME | SYMOPT_LOAD_LINES | SYMOPT_IGNORE_NT_SYMPATH |
                          SYMOPT_FAIL_CRITICAL_ERRORS | SYMOPT_NO_PROMPTS);
        return help;
    }();
    return loaded;
}

void DbgHelp::note_trouble(Trouble trouble) noexcept {
    last_trouble.store(trouble);
}

void DbgHelp::report(Diagnostics& diagnostics) noexcept {
    if (last_trouble.load() == Trouble::not_loaded) {
        diagnostics.say("no-names",
                        "stacks have no callers and no names, since dbghelp.dll could not be "
                        "copied to the folder for temporary files and loaded from there");
    } else if (last_trouble.load() == Trouble::crashed) {
        diagnostics.say("no-names",
                        "a module's functions have no names, since dbghelp.dll failed on its "
                        "debug information; under Wine, a PDB is safer than DWARF");
    }
}

} // namespace perfring::detail::stacks
