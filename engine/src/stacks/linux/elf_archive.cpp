#include "os/owned_file.hpp"
#include "stacks/linux/dwarf_symbolizer.hpp"
#include "stacks/linux/module_file.hpp"
#include "stacks/symbol_file.hpp"

#include <gelf.h>

namespace perfring::detail::stacks {
namespace {

SymbolDetail symbol_detail_of(Elf* elf) noexcept {
    SymbolDetail detail = SymbolDetail::none;
    std::size_t names = 0;
    elf_getshdrstrndx(elf, &names);
    for (Elf_Scn* section = nullptr; (section = elf_nextscn(elf, section)) != nullptr;) {
        GElf_Shdr header{};
        gelf_getshdr(section, &header);
        const char* const name = elf_strptr(elf, names, header.sh_name);
        if (name != nullptr && std::string_view(name).ends_with("debug_info") &&
            header.sh_type != SHT_NOBITS) {
            return SymbolDetail::lines;
        }
        detail = header.sh_type == SHT_SYMTAB ? SymbolDetail::names : detail;
    }
    return detail;
}

/// libdw's own search would ask servers on the network.
int find_no_debug_file(Dwfl_Module*, void**, const char*, Dwarf_Addr, const char*, const char*,
                       GElf_Word, char**) {
    return -1;
}

constexpr Dwfl_Callbacks NO_FINDERS = {nullptr, find_no_debug_file, nullptr, nullptr};

/// A symbolizer, with the file that it reads.
struct ArchivedElf {
    std::unique_ptr<Dwfl, void (*)(Dwfl*)> dwfl{dwfl_begin(&NO_FINDERS), dwfl_end};
    std::unique_ptr<Symbolizer> symbolizer{};
};

} // namespace

SymbolFile SymbolFile::identify(const std::filesystem::path& path) {
    elf_version(EV_CURRENT);
    const os::OwnedFile file(path.c_str(), os::OwnedFile::Mode::read_without_waiting);
    const ElfHandle elf(elf_begin(file.descriptor(), ELF_C_READ, nullptr), elf_end);
    if (elf_kind(elf.get()) != ELF_K_ELF) {
        return {};
    }
    return {path, build_id_of(elf.get()), symbol_detail_of(elf.get())};
}

std::shared_ptr<Symbolizer> SymbolFile::load(std::span<const SymbolFile> files,
                                             const StackNode& node) {
    const auto loaded = std::make_shared<ArchivedElf>();
    // At the addresses that the file itself gives, which is what a stack's offsets are.
    Dwfl_Module* const handle =
        dwfl_report_elf(loaded->dwfl.get(), "", files.front().path.c_str(), -1, 0, true);
    dwfl_report_end(loaded->dwfl.get(), nullptr, nullptr);
    Dwarf_Addr bias = 0;
    if (Elf* const elf = dwfl_module_getelf(handle, &bias)) {
        loaded->symbolizer =
            make_dwarf_symbolizer({node.module, handle, elf, bias, node.kind != StackKind::game});
    }
    return {loaded, loaded->symbolizer.get()};
}

} // namespace perfring::detail::stacks
