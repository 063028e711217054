#include "stacks/linux/imports.hpp"

#include <gelf.h>

namespace perfring::detail::stacks {

std::map<std::uint64_t, const char*> read_imports(Elf* elf) {
    std::map<std::uint64_t, const char*> imports;
    for (Elf_Scn* section = nullptr; (section = elf_nextscn(elf, section)) != nullptr;) {
        GElf_Shdr header{};
        GElf_Shdr symbols_header{};
        if (gelf_getshdr(section, &header) == nullptr || header.sh_type != SHT_RELA ||
            gelf_getshdr(elf_getscn(elf, header.sh_link), &symbols_header) == nullptr) {
            continue;
        }
        Elf_Data* const relocations = elf_getdata(section, nullptr);
        Elf_Data* const symbols = elf_getdata(elf_getscn(elf, header.sh_link), nullptr);
        GElf_Rela relocation{};
        for (int index = 0; gelf_getrela(relocations, index, &relocation) != nullptr; ++index) {
            const std::uint64_t type = GELF_R_TYPE(relocation.r_info);
            const auto number = static_cast<int>(GELF_R_SYM(relocation.r_info));
            if (GElf_Sym symbol{}; (type == R_X86_64_JUMP_SLOT || type == R_X86_64_GLOB_DAT) &&
                                   gelf_getsym(symbols, number, &symbol) != nullptr) {
                imports[relocation.r_offset] =
                    elf_strptr(elf, symbols_header.sh_link, symbol.st_name);
            }
        }
    }
    return imports;
}

} // namespace perfring::detail::stacks
