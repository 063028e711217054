#include "stacks/windows/loaded_modules.hpp"

#include "os/code_kind.hpp"
#include "stacks/names.hpp"

#include <psapi.h>

#include <bit>

namespace perfring::detail::stacks {
namespace {

std::wstring in_lower_case(std::wstring text) {
    CharLowerBuffW(text.data(), static_cast<DWORD>(text.size()));
    return text;
}

bool is_in_windows_folder(const std::wstring& path) {
    std::array<wchar_t, MAX_PATH> folder{};
    GetSystemWindowsDirectoryW(folder.data(), MAX_PATH);
    return in_lower_case(path).starts_with(in_lower_case(folder.data()) + L'\\');
}

PdbModule describe_module(os::ModuleImage& image) {
    const auto handle = std::bit_cast<HMODULE>(image.base());
    std::wstring path(32'768, L'\0');
    path.resize(K32GetModuleFileNameExW(GetCurrentProcess(), handle, path.data(),
                                        static_cast<DWORD>(path.size())));
    const std::wstring folder = path.substr(0, path.find_last_of(L"/\\") + 1);
    const std::wstring name = path.substr(folder.size());
    // A library's name has whatever case it was first asked for in.
    const std::string lower_name = os::narrowed(in_lower_case(name));
    const bool is_library =
        handle != GetModuleHandleW(nullptr) &&
        (is_in_windows_folder(path) || os::code_kind_of(lower_name) != os::CodeKind::game);

    const os::PdbRecord pdb = image.pdb_record();
    const std::wstring beside =
        folder + os::widened(pdb.path.substr(pdb.path.find_last_of("/\\") + 1));
    // Searching a game's whole folder for a PDB that was not shipped would take long.
    const bool has_pdb_beside =
        beside != folder && GetFileAttributesW(beside.c_str()) != INVALID_FILE_ATTRIBUTES;
    return {.blank = {.module = keep_stack_name(is_library ? lower_name : os::narrowed(name)),
                      .build_id = keep_stack_name(pdb.id),
                      .kind = is_library ? StackKind::library : StackKind::game},
            .file = path.c_str(),
            .pdb_folder = has_pdb_beside ? folder : L"",
            .image = &image};
}

} // namespace

void LoadedModules::refresh() {
    modules_.remove_if([](const Module& module) { return !module.image.is_still_loaded(); });
}

LoadedModules::Module* LoadedModules::at(std::uint64_t address) {
    for (Module& module : modules_) {
        if (address - module.image.base() < module.image.size()) {
            return &module;
        }
    }
    MEMORY_BASIC_INFORMATION memory{};
    if (VirtualQuery(std::bit_cast<void*>(address), &memory, sizeof memory) == 0 ||
        memory.Type != MEM_IMAGE) {
        return nullptr;
    }
    // It joins the others only once it is whole.
    std::list<Module> found;
    Module& module = found.emplace_back(
        Module{os::ModuleImage(std::bit_cast<std::uint64_t>(memory.AllocationBase))});
    module.description = describe_module(module.image);
    if (address - module.image.base() >= module.image.size() || module.description.file.empty()) {
        return nullptr;
    }
    modules_.splice(modules_.end(), found);
    return &module;
}

} // namespace perfring::detail::stacks
