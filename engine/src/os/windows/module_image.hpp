#pragma once

#include "os/windows/api.hpp"

#include <array>
#include <map>

namespace perfring::detail::os {

/// Reads as far as there is memory to read, and returns how many bytes that was. It cannot fault.
std::size_t read_memory(std::uint64_t address, std::span<char> into) noexcept;

/// What the linker left in a module to say which PDB is its own.
struct PdbRecord {
    std::string id{};   ///< see pdb_id(); empty if there is no record
    std::string path{}; ///< on the machine that linked it
};
/// The GUID and the age in hexadecimal, as a symbol server files a PDB, but in lower case.
std::string pdb_id(const GUID& guid, std::uint32_t age);

/// A program or a DLL, as the loader has laid it out in memory. It reads copies and takes none of
/// the loader's locks, so it is safe even if the module is unloaded meanwhile.
class ModuleImage {
public:
    explicit ModuleImage(std::uint64_t base);

    [[nodiscard]] std::uint64_t base() const noexcept { return base_; }
    /// 0 if there is no module at that address.
    [[nodiscard]] std::uint32_t size() const noexcept {
        return headers_.OptionalHeader.SizeOfImage;
    }
    /// False once it has been unloaded, even if another build has taken its place.
    [[nodiscard]] bool is_still_loaded() const noexcept;
    /// `index` is an IMAGE_DIRECTORY_ENTRY constant.
    [[nodiscard]] IMAGE_DATA_DIRECTORY directory(std::size_t index) const noexcept {
        return headers_.OptionalHeader.DataDirectory[index];
    }
    [[nodiscard]] PdbRecord pdb_record();

    /// Returns how many bytes there were. Pages are cached, so it is for parts that never change.
    std::size_t read(std::uint64_t offset, std::span<char> into);
    /// All zeros if it cannot be read.
    template <class Value>
    [[nodiscard]] Value at(std::uint64_t offset) {
        Value value{};
        return read(offset, {reinterpret_cast<char*>(&value), sizeof value}) == sizeof value
                   ? value
                   : Value{};
    }
    [[nodiscard]] std::string text_at(std::uint64_t offset);

private:
    using Page = std::array<char, 4096>;

    std::uint64_t base_;
    IMAGE_NT_HEADERS headers_{};
    std::uint64_t headers_offset_ = 0;
    std::map<std::uint64_t, Page> pages_; // by number
};

} // namespace perfring::detail::os
