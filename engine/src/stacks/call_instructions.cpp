#include "stacks/call_instructions.hpp"

#include <array>

namespace perfring::detail::stacks {
namespace {

using Code = std::array<unsigned char, 8>;

Code code_at(std::uint64_t address, const ReadCode& read) {
    Code code{};
    read(address, {reinterpret_cast<char*>(code.data()), code.size()});
    return code;
}

/// The address that an instruction refers to by its last four bytes.
std::uint64_t relative_target(std::uint64_t instruction_end, const ReadCode& read) {
    std::int32_t distance = 0;
    read(instruction_end - sizeof distance, {reinterpret_cast<char*>(&distance), sizeof distance});
    return instruction_end + static_cast<std::uint64_t>(std::int64_t{distance});
}

/// The pointer that an import's stub jumps through, or 0 if the code is no stub. A stub may start
/// with endbr64 and bnd.
std::uint64_t pointer_of_stub(std::uint64_t address, const ReadCode& read) {
    const Code code = code_at(address, read);
    std::size_t at = code[0] == 0xF3 ? 4 : 0;
    at += code[at] == 0xF2 ? 1U : 0U;
    return code[at] == 0xFF && code[at + 1] == 0x25 ? relative_target(address + at + 6, read) : 0;
}

} // namespace

std::optional<std::uint64_t> callee_before(std::uint64_t return_address, const ReadCode& read) {
    const Code code = code_at(return_address - sizeof(Code), read);
    if (code[3] == 0xE8) {
        const std::uint64_t callee = relative_target(return_address, read);
        return pointer_of_stub(callee, read) != 0 ? 0 : callee;
    }
    // A call through a pointer is FF /2, and has one of these lengths.
    for (const std::size_t length : {2U, 3U, 4U, 6U, 7U}) {
        if (code[code.size() - length] == 0xFF &&
            (code[code.size() - length + 1] & 0x38U) == 0x10) {
            return 0;
        }
    }
    return std::nullopt;
}

std::uint64_t pointer_called_before(std::uint64_t return_address, const ReadCode& read) {
    const Code code = code_at(return_address - sizeof(Code), read);
    if (code[2] == 0xFF && code[3] == 0x15) {
        return relative_target(return_address, read);
    }
    return code[3] == 0xE8 ? pointer_of_stub(relative_target(return_address, read), read) : 0;
}

} // namespace perfring::detail::stacks
