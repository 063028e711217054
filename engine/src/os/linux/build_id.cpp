// Reads the build id from the program's own headers in memory, so it needs no file and no lock.
#include "os/system.hpp"

#include "base/text.hpp"

#include <link.h>
#include <sys/auxv.h>

#include <algorithm>
#include <cstring>

namespace perfring::detail::os {
namespace {

using Segment = ElfW(Phdr);

std::string build_id_among(std::string_view notes, std::size_t alignment) {
    const auto aligned = [&](std::size_t size) {
        return (size + alignment - 1) & ~(alignment - 1);
    };
    ElfW(Nhdr) note{};
    while (notes.size() >= sizeof note) {
        std::memcpy(&note, notes.data(), sizeof note);
        const std::size_t start = std::min(aligned(sizeof note + note.n_namesz), notes.size());
        if (note.n_type == NT_GNU_BUILD_ID && notes.substr(sizeof note).starts_with("GNU")) {
            return hexadecimal(notes.substr(start, note.n_descsz));
        }
        notes.remove_prefix(std::min(start + aligned(note.n_descsz), notes.size()));
    }
    return {};
}

} // namespace

std::string program_build_id() {
    const std::uintptr_t headers = getauxval(AT_PHDR);
    // NOLINTBEGIN(performance-no-int-to-ptr): the kernel and the headers give addresses as numbers
    const std::span segments(reinterpret_cast<const Segment*>(headers), getauxval(AT_PHNUM));
    // Only the headers' own entry says where the program was loaded. A static one may have none.
    const auto own = std::ranges::find(segments, std::uint32_t{PT_PHDR}, &Segment::p_type);
    for (const Segment& segment : segments) {
        if (segment.p_type == PT_NOTE && own != segments.end()) {
            const auto* const notes =
                reinterpret_cast<const char*>(headers - own->p_vaddr + segment.p_vaddr);
            if (std::string id =
                    build_id_among({notes, segment.p_memsz}, segment.p_align == 8 ? 8 : 4);
                !id.empty()) {
                return id;
            }
        }
    }
    // NOLINTEND(performance-no-int-to-ptr)
    return {};
}

} // namespace perfring::detail::os
