#pragma once

#include "stacks/merge.hpp"
#include "stacks/module_file.hpp"

#include <elfutils/libdwfl.h>

#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <unordered_map>
#include <vector>

namespace perfring::detail {

/// What is at one address: a function, and then those that were inlined into it.
using Places = std::shared_ptr<const std::vector<Place>>;

/// Names the addresses of one module.
class Symbols {
public:
    /// `module` is null if it has no file. Both must outlive this.
    Symbols(const ModuleFile& file, Dwfl_Module* module);

    [[nodiscard]] Places at(std::uint64_t address);
    [[nodiscard]] std::string_view build_id() const noexcept { return blank_.build_id; }

private:
    struct Range {
        std::uint64_t end = 0;
        Dwarf_Die entry{};
    };
    /// By start.
    using Ranges = std::map<std::uint64_t, Range>;

    static void add_ranges(Ranges& ranges, Dwarf_Die& entry);
    [[nodiscard]] static std::optional<Dwarf_Die> find(const Ranges& ranges, std::uint64_t address);

    [[nodiscard]] std::optional<Dwarf_Die> unit_at(Dwarf* dwarf, std::uint64_t address);
    [[nodiscard]] std::optional<Dwarf_Die> function_at(Dwarf_Die& unit, std::uint64_t address);
    void add_source(std::vector<Place>& places, std::uint64_t address);

    const ModuleFile& file_;
    Dwfl_Module* module_;
    StackNode blank_;
    std::unordered_map<std::uint64_t, Places> known_;
    std::optional<Ranges> units_;
    std::map<Dwarf_Off, Ranges> functions_; // by unit
};

} // namespace perfring::detail
