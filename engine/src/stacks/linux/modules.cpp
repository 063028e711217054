#include "stacks/linux/modules.hpp"

#include "os/process.hpp"
#include "stacks/linux/dwarf_symbolizer.hpp"

#include <algorithm>
#include <new>

namespace perfring::detail::stacks {
namespace {

int give_elf(Dwfl_Module*, void** user, const char*, Dwarf_Addr, char**, Elf** elf) {
    *elf = static_cast<Module*>(*user)->file.hand_over_elf();
    return -1;
}

/// This replaces libdw's own search for debug files, which would ask servers on the network.
int give_debug_file(Dwfl_Module* handle, void** user, const char*, Dwarf_Addr, const char*,
                    const char* link, GElf_Word, char**) {
    const Module& module = *static_cast<const Module*>(*user);
    // If libdw has the debug file already, it wants a shared (dwz) file, which it finds by itself.
    Dwarf_Addr debug_bias = 0;
    dwfl_module_info(handle, nullptr, nullptr, nullptr, &debug_bias, nullptr, nullptr, nullptr);
    if (module.file.is_library() || debug_bias != UINT64_MAX) {
        return -1;
    }
    return module.file.open_debug_file(link).release();
}

constexpr Dwfl_Callbacks FINDERS = {give_elf, give_debug_file, nullptr, nullptr};

} // namespace

Modules::Modules() : dwfl_(dwfl_begin(&FINDERS)) {
    if (dwfl_ == nullptr) {
        throw std::bad_alloc();
    }
}

Modules::~Modules() {
    if (have_lost_their_files()) {
        os::keep_for_ever(dwfl_);
    } else {
        dwfl_end(dwfl_);
    }
}

void Modules::tell_libdw(Module& module) noexcept {
    if (module.file.elf() == nullptr) {
        return;
    }
    module.handle = dwfl_report_module(dwfl_, module.file.mapping().path.c_str(), module.file.low,
                                       module.file.high);
    void** user = nullptr;
    if (dwfl_module_info(module.handle, &user, nullptr, nullptr, nullptr, nullptr, nullptr,
                         nullptr) != nullptr) {
        *user = &module;
    }
}

void Modules::refresh() {
    const std::optional<std::string> maps = os::read_whole_file("/proc/thread-self/maps");
    if (!maps) {
        return;
    }
    mappings_ = parse_code_mappings(*maps);
    const auto gone = std::ranges::partition(
        modules_, [&](const auto& module) { return module->file.is_among(mappings_); });
    if (gone.empty()) {
        return;
    }
    // libdw drops whatever is not reported again.
    dwfl_report_begin(dwfl_);
    std::for_each(modules_.begin(), gone.begin(), [&](auto& module) { tell_libdw(*module); });
    dwfl_report_end(dwfl_, nullptr, nullptr);
    modules_.erase(gone.begin(), gone.end());
}

const CodeMapping* Modules::mapping_at(std::uint64_t address) const noexcept {
    const auto found = std::ranges::upper_bound(mappings_, address, {}, &CodeMapping::end);
    return found != mappings_.end() && found->start <= address ? &*found : nullptr;
}

Module* Modules::at(std::uint64_t address) {
    const CodeMapping* const mapping = mapping_at(address);
    if (mapping == nullptr) {
        return nullptr;
    }
    for (const std::unique_ptr<Module>& module : modules_) {
        if (module->file.low <= address && address < module->file.high) {
            return module.get();
        }
    }
    Module& module = *modules_.emplace_back(new Module{ModuleFile(*mapping)});
    dwfl_report_begin_add(dwfl_);
    tell_libdw(module);
    dwfl_report_end(dwfl_, nullptr, nullptr);
    if (Dwarf_Addr bias = 0;
        module.handle != nullptr && dwfl_module_getelf(module.handle, &bias) == nullptr) {
        // libdw could not use the file, and has called elf_end() on it.
        module.file.forget_elf();
        module.handle = nullptr;
    }
    const ModuleFile& file = module.file;
    const std::string& path = file.mapping().path;
    module.symbolizer = make_dwarf_symbolizer(
        {path.empty() ? "(generated code)" : short_file_name(path), module.handle, file.elf(),
         file.bias, file.is_library() || path.empty(), file.wants_source_lines(),
         [&file](std::uint64_t at) { return file.function_start(at); }});
    return &module;
}

} // namespace perfring::detail::stacks
