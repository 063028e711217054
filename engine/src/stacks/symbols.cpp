#include "stacks/symbols.hpp"

#include "stacks/function_name.hpp"
#include "stacks/name_pool.hpp"

#include <cxxabi.h>
#include <dwarf.h>

#include <cstdlib>
#include <cstring>
#include <new>
#include <string>

namespace perfring::detail {
namespace {

constexpr std::size_t MOST_KNOWN_ADDRESSES = 8192;

[[gnu::noreturn]] void throw_bad_alloc() {
    throw std::bad_alloc();
}

void set_function(StackNode& node, const char* symbol) {
    if (symbol == nullptr) {
        return;
    }
    const std::string bare(symbol, std::strcspn(symbol, "@")); // without its version
    const std::unique_ptr<char, void (*)(void*)> demangled(
        bare.starts_with("_Z") ? abi::__cxa_demangle(bare.c_str(), nullptr, nullptr, nullptr)
                               : nullptr,
        std::free);
    node.function = keep_stack_name(short_function_name(demangled ? demangled.get() : bare));
    if (node.function.starts_with("std::") || node.function.starts_with("__gnu_cxx::")) {
        node.kind = StackKind::library;
    }
}

void set_source(StackNode& node, const char* file, std::uint64_t line) {
    const std::string_view path = file != nullptr ? file : "";
    if (path.empty() || line == 0) {
        return;
    }
    node.file = keep_stack_name(path.substr(path.rfind('/') + 1));
    node.line = static_cast<std::uint32_t>(line);
    if (path.starts_with("/usr/include/") || path.starts_with("/usr/lib") ||
        path.find("/include/c++/") != std::string_view::npos) {
        node.kind = StackKind::library;
    }
}

/// These are linked into the game and are not its code, nor is what was inlined into them.
void mark_runtime(std::vector<Place>& places) noexcept {
    bool is_inside = false;
    for (Place& place : places) {
        for (const std::string_view start :
             {"perfring::detail::", "operator new", "operator delete"}) {
            is_inside |= place.node.function.starts_with(start);
        }
        place.node.kind = is_inside ? StackKind::library : place.node.kind;
    }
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

/// Moves to the block or inlined call, within a scope, that has the address. False if there is
/// none.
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

} // namespace

Symbols::Symbols(const ModuleFile& file, Dwfl_Module* module) : file_(file), module_(module) {
    const std::string& path = file.mapping().path;
    blank_.module = keep_stack_name(path.empty() ? "(generated code)" : short_file_name(path));
    blank_.kind = file.is_library() || path.empty() ? StackKind::library : StackKind::game;
    const unsigned char* bytes = nullptr;
    GElf_Addr unused = 0;
    const int size = module != nullptr ? dwfl_module_build_id(module, &bytes, &unused) : 0;
    std::string digits;
    for (int index = 0; index < size; ++index) {
        constexpr std::string_view DIGITS = "0123456789abcdef";
        digits += {DIGITS[bytes[index] / 16], DIGITS[bytes[index] % 16]};
    }
    blank_.build_id = keep_stack_name(digits);
}

void Symbols::add_ranges(Ranges& ranges, Dwarf_Die& entry) {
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

std::optional<Dwarf_Die> Symbols::find(const Ranges& ranges, std::uint64_t address) {
    const auto next = ranges.upper_bound(address);
    if (next == ranges.begin() || std::prev(next)->second.end <= address) {
        return std::nullopt;
    }
    return std::prev(next)->second.entry;
}

std::optional<Dwarf_Die> Symbols::unit_at(Dwarf* dwarf, std::uint64_t address) {
    // libdw's own index needs a section that Clang does not write.
    if (!units_) {
        // Its own answer to running out of memory is to end the process.
        dwarf_new_oom_handler(dwarf, throw_bad_alloc);
        Ranges units;
        Dwarf_Die entry{};
        for (Dwarf_CU* unit = nullptr;
             dwarf_get_units(dwarf, unit, &unit, nullptr, nullptr, &entry, nullptr) == 0;) {
            add_ranges(units, entry);
        }
        units_ = std::move(units);
    }
    return find(*units_, address);
}

std::optional<Dwarf_Die> Symbols::function_at(Dwarf_Die& unit, std::uint64_t address) {
    const auto [functions, is_new] = functions_.try_emplace(dwarf_dieoffset(&unit));
    if (is_new) {
        const auto add = [](Dwarf_Die* function, void* ranges) -> int {
            add_ranges(*static_cast<Ranges*>(ranges), *function);
            return DWARF_CB_OK;
        };
        dwarf_getfuncs(&unit, add, &functions->second, 0);
    }
    return find(functions->second, address);
}

void Symbols::add_source(std::vector<Place>& places, std::uint64_t address) {
    Dwarf_Addr bias = 0;
    Dwarf* const dwarf = dwfl_module_getdwarf(module_, &bias);
    address -= bias;
    std::optional<Dwarf_Die> unit = dwarf != nullptr ? unit_at(dwarf, address) : std::nullopt;
    if (!unit) {
        return;
    }
    Dwarf_Files* files = nullptr;
    dwarf_getsrcfiles(&*unit, &files, nullptr);
    std::optional<Dwarf_Die> scope = function_at(*unit, address);
    if (scope && places[0].node.function.empty()) {
        set_function(places[0].node, symbol_of(*scope));
    }
    while (scope && step_into(*scope, address)) {
        if (dwarf_tag(&*scope) == DW_TAG_inlined_subroutine) {
            set_source(places.back().node,
                       dwarf_filesrc(files, number_of(*scope, DW_AT_call_file), nullptr, nullptr),
                       number_of(*scope, DW_AT_call_line));
            Place inlined{blank_};
            inlined.node.offset = places[0].node.offset;
            set_function(inlined.node, symbol_of(*scope));
            places.push_back(inlined);
        }
    }
    int number = 0;
    if (Dwarf_Line* const line = dwarf_getsrc_die(&*unit, address);
        dwarf_lineno(line, &number) == 0) {
        set_source(places.back().node, dwarf_linesrc(line, nullptr, nullptr),
                   static_cast<std::uint64_t>(number));
    }
}

Places Symbols::at(std::uint64_t address) {
    if (const auto known = known_.find(address); known != known_.end()) {
        return known->second;
    }
    const std::uint64_t start = file_.function_start(address);
    std::vector<Place> places = {{blank_, start != 0 ? start - file_.bias : 0}};
    places[0].node.offset = address - file_.bias;
    if (module_ != nullptr) {
        GElf_Off into = 0;
        GElf_Sym symbol{};
        const char* const name =
            dwfl_module_addrinfo(module_, address, &into, &symbol, nullptr, nullptr, nullptr);
        // In a stripped module the nearest symbol is often another function's.
        set_function(places[0].node, into < symbol.st_size ? name : nullptr);
        if (file_.wants_source()) {
            add_source(places, address);
        }
        mark_runtime(places);
    }
    if (known_.size() == MOST_KNOWN_ADDRESSES) {
        known_.clear();
    }
    return known_[address] = std::make_shared<const std::vector<Place>>(std::move(places));
}

} // namespace perfring::detail
