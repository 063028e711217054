#include "stacks/symbol_archive.hpp"

#include "base/labels.hpp"
#include "base/non_copyable.hpp"
#include "base/text.hpp"
#include "stacks/linux/dwarf_symbolizer.hpp"
#include "stacks/linux/module_file.hpp"

#include <gelf.h>

#include <algorithm>
#include <filesystem>
#include <map>
#include <mutex>
#include <set>

namespace perfring::detail::stacks {
namespace {

enum class SymbolDetail : std::uint8_t { none, names, lines };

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

class ElfArchive final : public SymbolArchive, NonCopyable {
public:
    void add_file(const std::filesystem::path& path);

    Locations locations_of(const StackNode& node) override;
    std::vector<std::string> misses() override;

private:
    struct Build {
        std::filesystem::path path{};
        SymbolDetail detail = SymbolDetail::none;
        /// These are made when it is first asked for.
        std::unique_ptr<Dwfl, void (*)(Dwfl*)> dwfl{nullptr, dwfl_end};
        std::unique_ptr<Symbolizer> symbolizer{};
    };

    static void load(Build& build, const StackNode& node);
    [[nodiscard]] std::string why_missing(const std::string& module, const std::string& id) const;

    std::mutex mutex_;
    bool has_too_many_names_ = false;
    std::map<std::string, Build, std::less<>> builds_;     // by id
    std::set<std::pair<std::string, std::string>> missed_; // each a module and an id
};

void ElfArchive::add_file(const std::filesystem::path& path) {
    const os::OwnedFile file(path.c_str(), os::OwnedFile::Mode::read_without_waiting);
    const ElfHandle elf(elf_begin(file.descriptor(), ELF_C_READ, nullptr), elf_end);
    const std::string id = elf_kind(elf.get()) == ELF_K_ELF ? build_id_of(elf.get()) : "";
    if (id.empty()) {
        return;
    }
    // A stripped binary and its debug file have one id.
    const SymbolDetail detail = symbol_detail_of(elf.get());
    if (Build& build = builds_[id]; build.path.empty() || detail > build.detail) {
        build.path = path;
        build.detail = detail;
    }
}

void ElfArchive::load(Build& build, const StackNode& node) {
    build.dwfl.reset(dwfl_begin(&NO_FINDERS));
    // At the addresses that the file itself gives, which is what a stack's offsets are.
    Dwfl_Module* const handle =
        dwfl_report_elf(build.dwfl.get(), "", build.path.c_str(), -1, 0, true);
    dwfl_report_end(build.dwfl.get(), nullptr, nullptr);
    Dwarf_Addr bias = 0;
    if (Elf* const elf = dwfl_module_getelf(handle, &bias)) {
        build.symbolizer =
            make_dwarf_symbolizer({node.module, handle, elf, bias, node.kind != StackKind::game});
    }
}

Locations ElfArchive::locations_of(const StackNode& node) {
    const std::scoped_lock lock(mutex_);
    const auto found = builds_.find(node.build_id);
    if (found != builds_.end() && found->second.detail != SymbolDetail::none &&
        !found->second.dwfl) {
        load(found->second, node);
    }
    if (found != builds_.end() && found->second.symbolizer) {
        const Locations locations = found->second.symbolizer->locations_at(node.offset);
        const bool has_overflowed = std::ranges::any_of(*locations, [](const Location& location) {
            return location.node.function == OVERFLOW_NAME;
        });
        has_too_many_names_ |= has_overflowed;
        return has_overflowed ? nullptr : locations;
    }
    if (node.kind == StackKind::game) {
        missed_.emplace(node.module, node.build_id);
    }
    return nullptr;
}

std::string ElfArchive::why_missing(const std::string& module, const std::string& id) const {
    if (id.empty()) {
        return "it has no build id; link it with -Wl,--build-id";
    }
    if (const auto own = builds_.find(id); own != builds_.end()) {
        return Line(Printable{own->second.path.filename().string()},
                    " is that build, but is stripped or damaged")
            .c_str();
    }
    for (const auto& [other_id, build] : builds_) {
        if (const std::string name = build.path.filename().string(); name.starts_with(module)) {
            return Line(Printable{name}, " is another build, ", other_id, ", and was not used")
                .c_str();
        }
    }
    return "no file has that id";
}

std::vector<std::string> ElfArchive::misses() {
    const std::scoped_lock lock(mutex_);
    std::vector<std::string> lines;
    if (has_too_many_names_) {
        lines.emplace_back(
            "the stacks have more functions than perfring can name, so some keep their offsets");
    }
    for (const auto& [module, id] : missed_) {
        lines.emplace_back(Line("no symbols for ", Printable{utf8_prefix(module, 200)},
                                id.empty() ? "" : ", build id ", Printable{utf8_prefix(id, 200)},
                                ": ", why_missing(module, id)));
    }
    return lines;
}

} // namespace

std::unique_ptr<SymbolArchive> SymbolArchive::open(const std::vector<std::string>& folders) {
    namespace fs = std::filesystem;
    elf_version(EV_CURRENT);
    auto archive = std::make_unique<ElfArchive>();
    for (const std::string& folder : folders) {
        std::error_code failed;
        if (fs::is_regular_file(folder, failed)) {
            archive->add_file(folder);
            continue;
        }
        const fs::recursive_directory_iterator files(
            folder, fs::directory_options::skip_permission_denied, failed);
        if (failed) {
            throw std::runtime_error("cannot read the symbols in " + folder + ": " +
                                     failed.message());
        }
        for (const fs::directory_entry& file : files) {
            if (file.is_regular_file(failed)) {
                archive->add_file(file.path());
            }
        }
    }
    return archive;
}

} // namespace perfring::detail::stacks
