#include "stacks/linux/module_file.hpp"

#include "base/arithmetic.hpp"
#include "base/text.hpp"
#include "os/code_kind.hpp"
#include "stacks/linux/process_memory.hpp"

#include <elfutils/libdwelf.h>
#include <gelf.h>
#include <sys/mman.h>
#include <sys/sendfile.h>

#include <algorithm>
#include <array>
#include <cstring>
#include <filesystem>
#include <tuple>
#include <utility>

namespace perfring::detail::stacks {
namespace {

/// This path still opens after a build has replaced the program.
constexpr const char* PROGRAM = "/proc/thread-self/exe";

bool is_the_program(const std::string& path) {
    std::error_code unknown;
    const std::string program = std::filesystem::read_symlink(PROGRAM, unknown).string();
    return !path.empty() && (program == path || program == path + " (deleted)");
}

/// The result no longer needs the descriptor.
Elf* map_elf(const os::OwnedFile& file) noexcept {
    Elf* const elf = elf_begin(file.descriptor(), ELF_C_READ_MMAP, nullptr);
    if (elf != nullptr) {
        elf_cntl(elf, ELF_C_FDREAD);
    }
    return elf;
}

os::OwnedFile open_to_read(const char* path) noexcept {
    return {path, os::OwnedFile::Mode::read_without_waiting};
}

/// Copies a file to one that is only in memory. On failure the result is not open.
os::OwnedFile copy_to_memory(const os::OwnedFile& file) noexcept {
    const std::uint64_t size = file.size().value_or(UINT64_MAX);
    if (size > to_unsigned(ModuleFile::MAX_COPIED_BYTES)) {
        return {};
    }
    os::OwnedFile copy(memfd_create("perfring", MFD_CLOEXEC));
    off_t start = 0;
    if (sendfile(copy.descriptor(), file.descriptor(), &start, size) !=
        signed_difference(size, 0)) {
        return {};
    }
    return copy;
}

} // namespace

std::string build_id_of(Elf* elf) {
    const void* bytes = nullptr;
    const ssize_t size = elf != nullptr ? dwelf_elf_gnu_build_id(elf, &bytes) : 0;
    return hexadecimal({static_cast<const char*>(bytes), to_unsigned(size)});
}

Elf* open_program_elf() noexcept {
    elf_version(EV_CURRENT);
    return map_elf(open_to_read(PROGRAM));
}

ModuleFile::ModuleFile(CodeMapping mapping) : mapping_(std::move(mapping)) {
    const bool is_program = is_the_program(mapping_.path);
    is_library_ = !is_program && os::code_kind_of(mapping_.path) != os::CodeKind::game;
    elf_ = open_elf(is_program);
    owned_elf_.reset(elf_);
    if (!read_segments()) {
        owned_elf_.reset();
        forget_elf();
        bias = mapping_.start - mapping_.file_offset;
        low = mapping_.start;
        high = mapping_.end;
    }
}

Elf* ModuleFile::open_elf(bool is_program) {
    if (is_program) {
        return open_program_elf();
    }
    if (mapping_.path == "[vdso]") {
        image_.resize(mapping_.end - mapping_.start);
        return elf_memory(image_.data(), read_memory(mapping_.start, image_));
    }
    if (mapping_.deleted || !mapping_.path.starts_with('/') ||
        stat(mapping_.path.c_str(), &status_) != 0 || !S_ISREG(status_.st_mode)) {
        return nullptr;
    }
    if (os::is_system_module(mapping_.path)) {
        return map_elf(open_to_read(mapping_.path.c_str()));
    }
    // A plug-in is not mapped, since reading a mapping of an overwritten file crashes.
    plug_in_ = open_to_read(mapping_.path.c_str());
    return elf_begin(plug_in_.descriptor(), ELF_C_READ, nullptr);
}

bool ModuleFile::read_segments() noexcept {
    std::size_t count = 0;
    if (elf_ == nullptr || elf_getphdrnum(elf_, &count) != 0) {
        return false;
    }
    bool is_placed = false;
    for (int index = 0; to_unsigned(index) < count; ++index) {
        GElf_Phdr segment{};
        gelf_getphdr(elf_, index, &segment);
        if (segment.p_type == PT_LOAD) {
            low = high == 0 ? segment.p_vaddr & (0 - segment.p_align) : low;
            high = segment.p_vaddr + segment.p_memsz;
        }
        if (segment.p_type == PT_LOAD && (segment.p_flags & PF_X) != 0 && !is_placed &&
            mapping_.file_offset < segment.p_offset + segment.p_filesz) {
            bias = mapping_.start - mapping_.file_offset + segment.p_offset - segment.p_vaddr;
            is_placed = true;
        }
        // Version 1, in the encodings that every linker uses, and then two words before the table.
        constexpr std::string_view HEADER = "\x01\x1B\x03\x3B";
        constexpr std::size_t TABLE_AT = 12;
        const Elf_Data* const data =
            segment.p_type == PT_GNU_EH_FRAME && segment.p_filesz >= TABLE_AT
                ? elf_getdata_rawchunk(elf_, signed_difference(segment.p_offset, 0),
                                       segment.p_filesz, ELF_T_WORD)
                : nullptr;
        if (data != nullptr && std::memcmp(data->d_buf, HEADER.data(), HEADER.size()) == 0) {
            const auto* const words = static_cast<const std::uint32_t*>(data->d_buf);
            functions_ = {
                reinterpret_cast<const FunctionEntry*>(words + 3),
                std::min<std::size_t>(words[2], (data->d_size - TABLE_AT) / sizeof(FunctionEntry))};
            functions_origin_ = segment.p_vaddr;
        }
    }
    low += bias;
    high += bias;
    return is_placed && low <= mapping_.start && mapping_.start < high;
}

bool ModuleFile::is_among(std::span<const CodeMapping> mappings) const noexcept {
    const auto key = [](const CodeMapping& mapping) {
        return std::tie(mapping.start, mapping.file_offset, mapping.inode, mapping.path);
    };
    const auto version = [](const struct stat& file) {
        return std::tie(file.st_size, file.st_mtim.tv_sec, file.st_mtim.tv_nsec);
    };
    struct stat now = status_;
    if (plug_in_) {
        fstat(plug_in_.descriptor(), &now);
    }
    return version(now) == version(status_) &&
           std::ranges::any_of(mappings,
                               [&](const CodeMapping& each) { return key(each) == key(mapping_); });
}

std::uint64_t ModuleFile::function_start(std::uint64_t address) const noexcept {
    const std::uint64_t origin = bias + functions_origin_;
    const auto next = std::ranges::upper_bound(
        functions_, signed_difference(address, origin), {},
        [](const FunctionEntry& entry) { return std::int64_t{entry.start}; });
    return next != functions_.begin()
               ? origin + static_cast<std::uint64_t>(std::int64_t{next[-1].start})
               : 0;
}

os::OwnedFile ModuleFile::open_debug_file(const char* link) const {
    const std::string id = build_id_of(elf_);
    const std::string folder = mapping_.path.substr(0, mapping_.path.rfind('/') + 1);
    std::vector<std::string> paths;
    if (link != nullptr) {
        paths = {folder + link, folder + ".debug/" + link};
    }
    if (id.size() > 2) {
        paths.push_back("/usr/lib/debug/.build-id/" + id.substr(0, 2) + '/' + id.substr(2) +
                        ".debug");
    }
    for (const std::string& path : paths) {
        os::OwnedFile file = path != mapping_.path ? open_to_read(path.c_str()) : os::OwnedFile();
        if (!file) {
            continue;
        }
        // One that is left from an older build would give wrong names.
        const ElfHandle candidate(elf_begin(file.descriptor(), ELF_C_READ, nullptr), elf_end);
        const bool matches = !id.empty() && build_id_of(candidate.get()) == id;
        // libdw maps the file, and a plug-in's may be overwritten, so it is given a copy.
        if (matches && plug_in_) {
            file = copy_to_memory(file);
        }
        if (matches && file) {
            return file;
        }
    }
    return {};
}

} // namespace perfring::detail::stacks
