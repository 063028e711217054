// The files that --symbols can use on Windows: PDBs, programs and DLLs.
#include "stacks/names.hpp"
#include "stacks/symbol_file.hpp"
#include "stacks/windows/pdb_symbolizer.hpp"

#include <algorithm>
#include <bit>
#include <fstream>

namespace perfring::detail::stacks {
namespace {

/// A PDB is a list of streams, each stored in blocks that lie anywhere in the file. dbghelp would
/// read all of one to tell its id, and an archive may have thousands.
class PdbFile {
public:
    explicit PdbFile(const std::filesystem::path& path) : file_(path, std::ios::binary) {}

    /// Empty if it is no PDB.
    [[nodiscard]] std::string id();

private:
    struct Header {
        std::array<char, 32> signature;
        std::uint32_t block_bytes;
        std::array<std::uint32_t, 4> not_needed;
        std::uint32_t directory_map; ///< the block that lists the directory's blocks
    };

    template <class Value>
    Value at(std::uint64_t block, std::uint64_t offset) {
        Value value{};
        file_.seekg(static_cast<std::streamoff>(block * header_.block_bytes + offset));
        file_.read(reinterpret_cast<char*>(&value), sizeof value);
        return value;
    }
    /// The directory has the number of streams, each one's size, and then each one's blocks.
    std::uint32_t directory_word(std::uint64_t index) {
        const std::uint64_t words = header_.block_bytes / 4;
        return at<std::uint32_t>(at<std::uint32_t>(header_.directory_map, index / words * 4),
                                 index % words * 4);
    }
    std::uint32_t first_block_of(std::uint32_t stream);

    std::ifstream file_;
    Header header_{};
};

std::uint32_t PdbFile::first_block_of(std::uint32_t stream) {
    std::uint64_t index = std::uint64_t{1} + directory_word(0);
    for (std::uint32_t earlier = 0; earlier < stream; ++earlier) {
        const std::uint64_t bytes = directory_word(1 + earlier);
        index += bytes == UINT32_MAX ? 0 : (bytes + header_.block_bytes - 1) / header_.block_bytes;
    }
    return directory_word(index);
}

std::string PdbFile::id() {
    header_ = at<Header>(0, 0);
    const std::string_view signature(header_.signature.data(), header_.signature.size());
    if (!signature.starts_with("Microsoft C/C++ MSF 7.00") || header_.block_bytes < 512) {
        return {};
    }
    // The first stream has an age too, but tools that add to a PDB raise that one.
    const auto guid = at<GUID>(first_block_of(1), 12);
    const auto age = at<std::uint32_t>(first_block_of(3), 8);
    return file_ ? os::pdb_id(guid, age) : "";
}

std::string id_of_binary(const std::filesystem::path& path) {
    if (std::array<char, 2> start{}; !std::ifstream(path, std::ios::binary).read(start.data(), 2) ||
                                     start != std::array{'M', 'Z'}) {
        return {};
    }
    // That lays it out without running any of it, and marks the handle in its lowest bits.
    const std::unique_ptr<std::remove_pointer_t<HMODULE>, decltype(&FreeLibrary)> mapped(
        LoadLibraryExW(path.c_str(), nullptr, LOAD_LIBRARY_AS_IMAGE_RESOURCE), FreeLibrary);
    return os::ModuleImage(std::bit_cast<std::uint64_t>(mapped.get()) / 4 * 4).pdb_record().id;
}

} // namespace

SymbolFile SymbolFile::identify(const std::filesystem::path& path) {
    const std::filesystem::path whole = std::filesystem::absolute(path).make_preferred();
    if (std::string id = PdbFile(whole).id(); !id.empty()) {
        return {whole, std::move(id), SymbolDetail::lines};
    }
    return {whole, id_of_binary(whole), SymbolDetail::names};
}

std::shared_ptr<Symbolizer> SymbolFile::load(std::span<const SymbolFile> files,
                                             const StackNode& node) {
    const StackNode blank{.module = keep_stack_name(node.module),
                          .build_id = keep_stack_name(node.build_id),
                          .kind =
                              node.kind == StackKind::game ? StackKind::game : StackKind::library};
    // Wine reads a PDB only through its binary, which may also have DWARF of its own.
    for (const SymbolFile& file : files) {
        if (std::unique_ptr<Symbolizer> symbolizer =
                make_pdb_symbolizer({blank, file.path, files.front().path.parent_path()}, true)) {
            return symbolizer;
        }
    }
    return nullptr;
}

} // namespace perfring::detail::stacks
