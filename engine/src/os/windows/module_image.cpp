#include "os/windows/module_image.hpp"

#include <algorithm>
#include <bit>
#include <cstdio>
#include <cstring>

namespace perfring::detail::os {
namespace {

constexpr std::size_t MOST_PAGES = 512;
constexpr std::size_t MOST_DEBUG_ENTRIES = 64;

/// The start of a debug entry of the type CodeView. The PDB's path follows.
struct CodeViewEntry {
    std::array<char, 4> signature;
    GUID guid;
    std::uint32_t age;
};

template <class Value>
Value value_at(std::uint64_t address) noexcept {
    Value value{};
    read_memory(address, {reinterpret_cast<char*>(&value), sizeof value});
    return value;
}

} // namespace

std::size_t read_memory(std::uint64_t address, std::span<char> into) noexcept {
    SIZE_T size = 0;
    ReadProcessMemory(GetCurrentProcess(),
                      std::bit_cast<void*>(static_cast<std::uintptr_t>(address)), into.data(),
                      into.size(), &size);
    return size;
}

std::string pdb_id(const GUID& guid, std::uint32_t age) {
    std::uint64_t last = 0;
    for (const unsigned char byte : guid.Data4) {
        last = last << 8U | byte;
    }
    std::array<char, 48> id{};
    std::snprintf(id.data(), id.size(), "%08lx%04x%04x%016llx%x", guid.Data1, unsigned{guid.Data2},
                  unsigned{guid.Data3}, last, age);
    return id.data();
}

ModuleImage::ModuleImage(std::uint64_t base)
    : base_(base),
      headers_offset_(static_cast<std::uint32_t>(value_at<IMAGE_DOS_HEADER>(base).e_lfanew)) {
    const auto headers = value_at<IMAGE_NT_HEADERS>(base + headers_offset_);
    if (headers.Signature == IMAGE_NT_SIGNATURE &&
        headers.OptionalHeader.Magic == IMAGE_NT_OPTIONAL_HDR_MAGIC) {
        headers_ = headers;
    }
}

bool ModuleImage::is_still_loaded() const noexcept {
    const auto now = value_at<IMAGE_NT_HEADERS>(base_ + headers_offset_);
    // NOLINTNEXTLINE(bugprone-suspicious-memory-comparison): it is a file's layout, with no padding
    return std::memcmp(&now, &headers_, sizeof now) == 0;
}

PdbRecord ModuleImage::pdb_record() {
    const IMAGE_DATA_DIRECTORY debug = directory(IMAGE_DIRECTORY_ENTRY_DEBUG);
    const std::size_t count =
        std::min(debug.Size / sizeof(IMAGE_DEBUG_DIRECTORY), MOST_DEBUG_ENTRIES);
    for (std::size_t index = 0; index < count; ++index) {
        const auto entry =
            at<IMAGE_DEBUG_DIRECTORY>(debug.VirtualAddress + index * sizeof(IMAGE_DEBUG_DIRECTORY));
        const auto record = at<CodeViewEntry>(entry.AddressOfRawData);
        if (entry.Type == IMAGE_DEBUG_TYPE_CODEVIEW &&
            record.signature == std::array{'R', 'S', 'D', 'S'}) {
            return {pdb_id(record.guid, record.age),
                    text_at(entry.AddressOfRawData + sizeof record)};
        }
    }
    return {};
}

std::size_t ModuleImage::read(std::uint64_t offset, std::span<char> into) {
    std::size_t done = 0;
    while (done < into.size() && offset + done < size()) {
        if (pages_.size() == MOST_PAGES) {
            pages_.clear();
        }
        const std::uint64_t number = (offset + done) / sizeof(Page);
        const auto [page, is_new] = pages_.try_emplace(number);
        if (is_new && read_memory(base_ + number * sizeof(Page), page->second) != sizeof(Page)) {
            pages_.erase(page);
            break;
        }
        const auto start = static_cast<std::size_t>((offset + done) % sizeof(Page));
        const std::size_t part = std::min(into.size() - done, sizeof(Page) - start);
        std::memcpy(&into[done], &page->second[start], part);
        done += part;
    }
    return done;
}

std::string ModuleImage::text_at(std::uint64_t offset) {
    std::array<char, 1024> text{};
    read(offset, std::span(text).first(text.size() - 1));
    return text.data();
}

} // namespace perfring::detail::os
