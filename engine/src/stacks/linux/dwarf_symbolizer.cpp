#include "stacks/linux/dwarf_symbolizer.hpp"

#include "stacks/linux/imports.hpp"
#include "stacks/linux/module_file.hpp"
#include "stacks/names.hpp"

#include <dwarf.h>

#include <map>
#include <new>

namespace perfring::detail::stacks {
namespace {

[[gnu::noreturn]] void throw_bad_alloc() {
    throw std::bad_alloc();
}

const char* symbol_of(Dwarf_Die& function) noexcept {
    Dwarf_Attribute attribute{};
    const char* const linked =
        dwarf_formstring(dwarf_attr_integrate(&function, DW_AT_linkage_name, &attribute));
    return linked != nullptr ? linked : dwarf_diename(&function);
}

Dwarf_Word number_of(Dwarf_Die& entry, unsigned name) noexcept {
    Dwarf_Attribute attribute{};
    Dwarf_Word number = 0;
    dwarf_formudata(dwarf_attr(&entry, name, &attribute), &number);
    return number;
}

/// Moves `scope` to its block or inlined call that has the address. False if there is none.
bool step_into(Dwarf_Die& scope, std::uint64_t address) noexcept {
    Dwarf_Die child{};
    for (int end = dwarf_child(&scope, &child); end == 0; end = dwarf_siblingof(&child, &child)) {
        if (dwarf_haspc(&child, address) == 1) {
            scope = child;
            return true;
        }
    }
    return false;
}

struct Range {
    std::uint64_t end = 0;
    Dwarf_Die entry{};
};
/// The address ranges of debug entries, by their starts.
using Ranges = std::map<std::uint64_t, Range>;

void add_ranges(Ranges& ranges, Dwarf_Die& entry) {
    Dwarf_Addr base = 0;
    Dwarf_Addr start = 0;
    Dwarf_Addr end = 0;
    for (std::ptrdiff_t next = 0; (next = dwarf_ranges(&entry, next, &base, &start, &end)) > 0;) {
        // A linker moves what it has thrown away to 0 or 1.
        if (start > 1 && start < end) {
            ranges.try_emplace(start, Range{end, entry});
        }
    }
}

std::optional<Dwarf_Die> entry_at(const Ranges& ranges, std::uint64_t address) {
    const auto next = ranges.upper_bound(address);
    if (next == ranges.begin() || std::prev(next)->second.end <= address) {
        return std::nullopt;
    }
    return std::prev(next)->second.entry;
}

/// Takes function names from a module's symbol table, and source lines and inlined calls from its
/// DWARF. It indexes the DWARF as it needs it.
class DwarfSymbolizer final : public Symbolizer {
public:
    explicit DwarfSymbolizer(DwarfModule module);

private:
    std::vector<Location> look_up(std::uint64_t offset) override;
    std::string_view look_up_pointer(std::uint64_t pointer_offset) override;
    std::optional<Dwarf_Die> unit_at(Dwarf* dwarf, std::uint64_t address);
    std::optional<Dwarf_Die> function_at(Dwarf_Die& unit, std::uint64_t address);
    void add_source(std::vector<Location>& locations, std::uint64_t address);

    DwarfModule module_;
    StackNode blank_; // has the fields that all of the module's nodes share
    std::optional<std::map<std::uint64_t, const char*>> imports_;
    std::optional<Ranges> units_;
    std::map<Dwarf_Off, Ranges> functions_; // by compilation unit
};

DwarfSymbolizer::DwarfSymbolizer(DwarfModule module) : module_(std::move(module)) {
    blank_.module = keep_stack_name(module_.name);
    blank_.kind = module_.is_library ? StackKind::library : StackKind::game;
    blank_.build_id = keep_stack_name(build_id_of(module_.elf));
}

std::optional<Dwarf_Die> DwarfSymbolizer::unit_at(Dwarf* dwarf, std::uint64_t address) {
    // libdw's own index needs a section that Clang does not write.
    if (!units_) {
        // By default, libdw ends the process when it runs out of memory.
        dwarf_new_oom_handler(dwarf, throw_bad_alloc);
        Ranges units;
        Dwarf_Die entry{};
        for (Dwarf_CU* unit = nullptr;
             dwarf_get_units(dwarf, unit, &unit, nullptr, nullptr, &entry, nullptr) == 0;) {
            add_ranges(units, entry);
        }
        units_ = std::move(units);
    }
    return entry_at(*units_, address);
}

std::optional<Dwarf_Die> DwarfSymbolizer::function_at(Dwarf_Die& unit, std::uint64_t address) {
    const auto [functions, is_new] = functions_.try_emplace(dwarf_dieoffset(&unit));
    if (is_new) {
        const auto add = [](Dwarf_Die* function, void* ranges) -> int {
            add_ranges(*static_cast<Ranges*>(ranges), *function);
            return DWARF_CB_OK;
        };
        dwarf_getfuncs(&unit, add, &functions->second, 0);
    }
    return entry_at(functions->second, address);
}

void DwarfSymbolizer::add_source(std::vector<Location>& locations, std::uint64_t address) {
    Dwarf_Addr bias = 0;
    Dwarf* const dwarf = dwfl_module_getdwarf(module_.handle, &bias);
    address -= bias;
    std::optional<Dwarf_Die> unit = dwarf != nullptr ? unit_at(dwarf, address) : std::nullopt;
    if (!unit) {
        return;
    }
    Dwarf_Files* files = nullptr;
    dwarf_getsrcfiles(&*unit, &files, nullptr);
    std::optional<Dwarf_Die> scope = function_at(*unit, address);
    if (scope && locations[0].node.function.empty()) {
        set_function(locations[0].node, symbol_of(*scope));
    }
    while (scope && step_into(*scope, address)) {
        if (dwarf_tag(&*scope) == DW_TAG_inlined_subroutine) {
            set_source(locations.back().node,
                       dwarf_filesrc(files, number_of(*scope, DW_AT_call_file), nullptr, nullptr),
                       number_of(*scope, DW_AT_call_line));
            Location inlined{blank_};
            inlined.node.offset = locations[0].node.offset;
            set_function(inlined.node, symbol_of(*scope));
            locations.push_back(inlined);
        }
    }
    int number = 0;
    if (Dwarf_Line* const line = dwarf_getsrc_die(&*unit, address);
        dwarf_lineno(line, &number) == 0) {
        set_source(locations.back().node, dwarf_linesrc(line, nullptr, nullptr),
                   static_cast<std::uint64_t>(number));
    }
}

std::vector<Location> DwarfSymbolizer::look_up(std::uint64_t offset) {
    const std::uint64_t address = module_.bias + offset;
    const std::uint64_t start = module_.function_start ? module_.function_start(address) : 0;
    std::vector<Location> locations = {{blank_, start != 0 ? start - module_.bias : 0}};
    locations[0].node.offset = offset;
    if (module_.handle != nullptr) {
        GElf_Off into = 0;
        GElf_Sym symbol{};
        const char* const name = dwfl_module_addrinfo(module_.handle, address, &into, &symbol,
                                                      nullptr, nullptr, nullptr);
        // In a stripped module the nearest symbol is often another function's.
        set_function(locations[0].node, into < symbol.st_size ? name : nullptr);
        if (module_.wants_source_lines) {
            add_source(locations, address);
        }
    }
    return locations;
}

std::string_view DwarfSymbolizer::look_up_pointer(std::uint64_t pointer_offset) {
    if (!imports_) {
        imports_ = read_imports(module_.elf);
    }
    StackNode node;
    GElf_Off into = 0;
    GElf_Sym symbol{};
    if (const auto import = imports_->find(pointer_offset); import != imports_->end()) {
        set_function(node, import->second);
    } else if (const char* const variable =
                   dwfl_module_addrinfo(module_.handle, module_.bias + pointer_offset, &into,
                                        &symbol, nullptr, nullptr, nullptr);
               variable != nullptr && into == 0) {
        node.function = keep_stack_name(gl_function_of_variable(variable));
    }
    return node.function;
}

} // namespace

std::unique_ptr<Symbolizer> make_dwarf_symbolizer(DwarfModule module) {
    return std::make_unique<DwarfSymbolizer>(std::move(module));
}

} // namespace perfring::detail::stacks
