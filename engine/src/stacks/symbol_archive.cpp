#include "stacks/symbol_archive.hpp"

#include "base/labels.hpp"
#include "base/text.hpp"
#include "os/owned_file.hpp"
#include "stacks/symbol_file.hpp"

#include <algorithm>
#include <map>
#include <mutex>
#include <optional>
#include <set>
#include <stdexcept>

namespace perfring::detail::stacks {
namespace {

class FolderArchive final : public SymbolArchive {
public:
    void add_file(const std::filesystem::path& path);

    Locations locations_of(const StackNode& node) override;
    std::vector<std::string> misses() override;

private:
    struct Build {
        std::vector<SymbolFile> files{};                         ///< the most detailed first
        std::optional<std::shared_ptr<Symbolizer>> symbolizer{}; ///< made when first asked for
    };

    [[nodiscard]] std::string why_missing(const std::string& module, const std::string& id) const;

    std::mutex mutex_;
    bool has_too_many_names_ = false;
    std::map<std::string, Build, std::less<>> builds_;     // by id
    std::set<std::pair<std::string, std::string>> missed_; // each a module and an id
};

void FolderArchive::add_file(const std::filesystem::path& path) {
    // A stripped binary and its debug file have one id.
    if (SymbolFile file = SymbolFile::identify(path); !file.build_id.empty()) {
        std::vector<SymbolFile>& files = builds_[file.build_id].files;
        const auto place =
            std::ranges::upper_bound(files, file.detail, std::greater{}, &SymbolFile::detail);
        files.insert(place, std::move(file));
    }
}

Locations FolderArchive::locations_of(const StackNode& node) {
    const std::scoped_lock lock(mutex_);
    std::shared_ptr<Symbolizer> symbolizer;
    if (const auto found = builds_.find(node.build_id);
        found != builds_.end() && found->second.files.front().detail != SymbolDetail::none) {
        Build& build = found->second;
        symbolizer = build.symbolizer
                         ? *build.symbolizer
                         : build.symbolizer.emplace(SymbolFile::load(build.files, node));
    }
    if (symbolizer) {
        const Locations locations = symbolizer->locations_at(node.offset);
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

std::string FolderArchive::why_missing(const std::string& module, const std::string& id) const {
    if (id.empty()) {
        return "it has no build id; link it with -Wl,--build-id, or with /DEBUG in Visual Studio";
    }
    const auto name_of = [](const Build& build) {
        return os::utf8_of(build.files.front().path.filename());
    };
    if (const auto own = builds_.find(id); own != builds_.end()) {
        const std::string name = name_of(own->second);
        return Line(Printable{name}, " is that build, but ",
                    name.ends_with(".pdb") ? "cannot be read; Wine needs its binary too"
                                           : "is stripped or damaged")
            .c_str();
    }
    // "game.debug" or "game.pdb" is a file of "game" or "game.exe".
    const bool is_windows = module.ends_with(".exe") || module.ends_with(".dll");
    const std::string start = module.substr(0, module.size() - (is_windows ? 3 : 0));
    for (const auto& [other_id, build] : builds_) {
        if (const std::string name = name_of(build); name.starts_with(start)) {
            return Line(Printable{name}, " is another build, ", other_id, ", and was not used")
                .c_str();
        }
    }
    return "no file has that id";
}

std::vector<std::string> FolderArchive::misses() {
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
    auto archive = std::make_unique<FolderArchive>();
    for (const std::string& folder : folders) {
        std::error_code failed;
        const fs::path path = os::path_of(folder);
        if (fs::is_regular_file(path, failed)) {
            archive->add_file(path);
            continue;
        }
        const fs::recursive_directory_iterator files(
            path, fs::directory_options::skip_permission_denied, failed);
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
