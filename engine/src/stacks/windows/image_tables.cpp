#include "stacks/windows/image_tables.hpp"

namespace perfring::detail::stacks {

std::optional<RUNTIME_FUNCTION> unwind_entry_at(os::ModuleImage& image, std::uint64_t offset) {
    // The entries are sorted by address.
    const IMAGE_DATA_DIRECTORY table = image.directory(IMAGE_DIRECTORY_ENTRY_EXCEPTION);
    for (std::size_t low = 0, high = table.Size / sizeof(RUNTIME_FUNCTION); low < high;) {
        const std::size_t middle = (low + high) / 2;
        const auto entry =
            image.at<RUNTIME_FUNCTION>(table.VirtualAddress + middle * sizeof(RUNTIME_FUNCTION));
        if (offset < entry.BeginAddress) {
            high = middle;
        } else if (offset >= entry.EndAddress) {
            low = middle + 1;
        } else {
            return entry;
        }
    }
    return std::nullopt;
}

std::uint64_t function_start_at(os::ModuleImage& image, std::uint64_t offset) {
    struct UnwindHeader {
        std::uint8_t version_and_flags;
        std::uint8_t prologue_bytes;
        std::uint8_t code_count; ///< of two bytes each, and padded to an even number
        std::uint8_t frame_register;
    };
    constexpr int LONGEST_CHAIN = 32;
    // Microsoft's compiler splits a function into parts, each with a link to the one before.
    RUNTIME_FUNCTION entry = unwind_entry_at(image, offset).value_or(RUNTIME_FUNCTION{});
    for (int link = 0; link < LONGEST_CHAIN && entry.BeginAddress != 0; ++link) {
        const auto header = image.at<UnwindHeader>(entry.UnwindData);
        if ((header.version_and_flags >> 3U & UNW_FLAG_CHAININFO) == 0) {
            break;
        }
        const std::uint64_t code_bytes = (header.code_count + std::uint64_t{1}) / 2 * 4;
        entry = image.at<RUNTIME_FUNCTION>(entry.UnwindData + sizeof header + code_bytes);
    }
    return entry.BeginAddress;
}

std::string import_at(os::ModuleImage& image, std::uint64_t pointer_offset) {
    // Each DLL has a list of pointers, and a list of names in the same order. A zero ends both.
    const IMAGE_DATA_DIRECTORY table = image.directory(IMAGE_DIRECTORY_ENTRY_IMPORT);
    for (std::uint64_t place = 0; place < table.Size; place += sizeof(IMAGE_IMPORT_DESCRIPTOR)) {
        const auto dll = image.at<IMAGE_IMPORT_DESCRIPTOR>(table.VirtualAddress + place);
        if (dll.OriginalFirstThunk == 0) {
            break;
        }
        for (std::uint64_t into = 0;; into += sizeof(std::uint64_t)) {
            const auto name = image.at<std::uint64_t>(dll.OriginalFirstThunk + into);
            if (name == 0) {
                break;
            }
            if (dll.FirstThunk + into == pointer_offset && !IMAGE_SNAP_BY_ORDINAL64(name)) {
                return image.text_at(name + offsetof(IMAGE_IMPORT_BY_NAME, Name));
            }
        }
    }
    return {};
}

} // namespace perfring::detail::stacks
