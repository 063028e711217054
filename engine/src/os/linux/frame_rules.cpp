#include "os/linux/frame_rules.hpp"

#include <algorithm>
#include <array>
#include <cstring>
#include <optional>
#include <span>
#include <string_view>

namespace perfring::detail::os {
namespace {

// DWARF's numbers for x86-64's registers
constexpr std::uint64_t RBP = 6;
constexpr std::uint64_t RSP = 7;
constexpr std::uint64_t RETURN_ADDRESS = 16;

struct TableCursor {
    const unsigned char* at = nullptr;

    template <class Number>
    Number fixed() noexcept {
        Number number{};
        std::memcpy(&number, at, sizeof number);
        at += sizeof number;
        return number;
    }
    std::uint64_t unsigned_leb() noexcept { return leb(false); }
    std::int64_t signed_leb() noexcept { return static_cast<std::int64_t>(leb(true)); }
    /// A pointer as it is stored, without its base. None for an encoding that linkers do not use.
    std::optional<std::uint64_t> encoded(std::uint8_t encoding) noexcept {
        switch (encoding & 7U) {
        case 0:
        case 4:
            return fixed<std::uint64_t>();
        case 3:
            return fixed<std::uint32_t>();
        default:
            return std::nullopt;
        }
    }
    /// Steps over a length and that many bytes.
    void skip_block() noexcept {
        const std::uint64_t size = unsigned_leb();
        at += size;
    }

private:
    std::uint64_t leb(bool is_signed) noexcept {
        std::uint64_t number = 0;
        for (unsigned shift = 0; shift < 63; shift += 7) {
            const auto byte = fixed<std::uint8_t>();
            number |= std::uint64_t{byte & 0x7FU} << shift;
            if (byte < 0x80) {
                return is_signed && byte >= 0x40 ? number | UINT64_MAX << (shift + 7) : number;
            }
        }
        return number;
    }
};

/// What the entries of many functions share (a CIE).
struct CommonEntry {
    std::uint64_t code_unit = 0;
    std::int64_t data_unit = 0;
    std::uint8_t pointer_encoding = 0;
    TableCursor instructions{};
    const unsigned char* end = nullptr;
};

std::optional<CommonEntry> read_common_entry(TableCursor cursor) noexcept {
    CommonEntry entry;
    const auto length = cursor.fixed<std::uint32_t>();
    entry.end = cursor.at + length;
    cursor.at += sizeof(std::uint32_t) + 1; // its id and version
    const std::string_view letters = reinterpret_cast<const char*>(cursor.at);
    cursor.at += letters.size() + 1;
    entry.code_unit = cursor.unsigned_leb();
    entry.data_unit = cursor.signed_leb();
    if (!letters.starts_with('z') || cursor.unsigned_leb() != RETURN_ADDRESS) {
        return std::nullopt;
    }
    entry.instructions = cursor;
    entry.instructions.skip_block();
    cursor.unsigned_leb();
    for (const char letter : letters.substr(1)) {
        const auto encoding = cursor.fixed<std::uint8_t>();
        if (letter == 'R') {
            entry.pointer_encoding = encoding;
        } else if (letter != 'L' && (letter != 'P' || !cursor.encoded(encoding))) {
            return std::nullopt; // such as 'S', for the frame of a signal
        }
    }
    return entry;
}

/// Runs a function's instructions up to an address, and follows only what a FrameRule has.
class RuleFinder {
public:
    RuleFinder(const CommonEntry& common, std::uint64_t code_bytes) noexcept
        : common_(common), code_bytes_(code_bytes) {}

    FrameRule find(TableCursor instructions, const unsigned char* end) noexcept {
        if (!run(common_.instructions, common_.end)) {
            return {};
        }
        first_row_ = row_;
        const bool fits = run(instructions, end) && row_.return_address == -8 &&
                          (row_.base == RSP || row_.base == RBP) && row_.top % 8 == 0 &&
                          row_.top > 0 && row_.top < 8 << 16 && row_.frame_pointer % 8 == 0 &&
                          row_.frame_pointer <= 0 && row_.frame_pointer / 8 > -256;
        if (!fits) {
            return {};
        }
        return {static_cast<std::uint16_t>(row_.top / 8),
                row_.base == RSP ? FrameRule::Base::stack_pointer : FrameRule::Base::frame_pointer,
                static_cast<std::uint8_t>(-row_.frame_pointer / 8)};
    }

private:
    /// In place of a saved register's offset from the top.
    static constexpr std::int64_t IN_PLACE = 0;
    static constexpr std::int64_t OUT_OF_REACH = 1;

    struct Row {
        std::uint64_t base = 0; ///< a register
        std::int64_t top = 0;
        std::int64_t frame_pointer = IN_PLACE;
        std::int64_t return_address = IN_PLACE;
    };

    /// False at an instruction that it does not know.
    bool run(TableCursor cursor, const unsigned char* end) noexcept {
        while (cursor.at < end && code_done_ <= code_bytes_) {
            const auto code = cursor.fixed<std::uint8_t>();
            // The three commonest have an operand in their low bits.
            const std::uint64_t operand = code & 0x3FU;
            if (code >= 0xC0) {
                restore(operand);
            } else if (code >= 0x80) {
                save(operand, unsigned_offset(cursor));
            } else if (code >= 0x40) {
                code_done_ += operand * common_.code_unit;
            } else if (!run_on_row(code, cursor) && !run_on_register(code, cursor)) {
                return false;
            }
        }
        return true;
    }

    bool run_on_row(std::uint8_t code, TableCursor& cursor) noexcept {
        switch (code) {
        case 0x00: // nop
            return true;
        case 0x02: // advance_loc1, 2 and 4
            code_done_ += cursor.fixed<std::uint8_t>() * common_.code_unit;
            return true;
        case 0x03:
            code_done_ += cursor.fixed<std::uint16_t>() * common_.code_unit;
            return true;
        case 0x04:
            code_done_ += cursor.fixed<std::uint32_t>() * common_.code_unit;
            return true;
        case 0x0A: // remember_state
            remembered_[depth_ % remembered_.size()] = row_;
            return ++depth_ <= remembered_.size();
        case 0x0B: // restore_state
            row_ = remembered_[--depth_ % remembered_.size()];
            return depth_ < remembered_.size();
        case 0x0C: // def_cfa
            row_.base = cursor.unsigned_leb();
            [[fallthrough]];
        case 0x0E: // def_cfa_offset
            row_.top = static_cast<std::int64_t>(cursor.unsigned_leb());
            return true;
        case 0x0D: // def_cfa_register
            row_.base = cursor.unsigned_leb();
            return true;
        case 0x0F: // def_cfa_expression
            cursor.skip_block();
            row_.base = RETURN_ADDRESS;
            return true;
        case 0x2E: // GNU_args_size
            cursor.unsigned_leb();
            return true;
        default:
            return false;
        }
    }

    bool run_on_register(std::uint8_t code, TableCursor& cursor) noexcept {
        const std::uint64_t which = cursor.unsigned_leb();
        switch (code) {
        case 0x05: // offset_extended
            save(which, unsigned_offset(cursor));
            return true;
        case 0x11: // offset_extended_sf
            save(which, cursor.signed_leb() * common_.data_unit);
            return true;
        case 0x06: // restore_extended
            restore(which);
            return true;
        case 0x08: // same_value
            save(which, IN_PLACE);
            return true;
        case 0x07: // undefined
            break;
        case 0x09: // register
            cursor.unsigned_leb();
            break;
        case 0x10: // expression
        case 0x16: // val_expression
            cursor.skip_block();
            break;
        default:
            return false;
        }
        save(which, OUT_OF_REACH);
        return true;
    }

    std::int64_t unsigned_offset(TableCursor& cursor) const noexcept {
        return static_cast<std::int64_t>(cursor.unsigned_leb()) * common_.data_unit;
    }
    void save(std::uint64_t which, std::int64_t offset) noexcept {
        row_.frame_pointer = which == RBP ? offset : row_.frame_pointer;
        row_.return_address = which == RETURN_ADDRESS ? offset : row_.return_address;
    }
    void restore(std::uint64_t which) noexcept {
        save(which, which == RBP ? first_row_.frame_pointer : first_row_.return_address);
    }

    const CommonEntry& common_;
    std::uint64_t code_bytes_; // from the function's start to the address
    std::uint64_t code_done_ = 0;
    Row row_;
    Row first_row_;
    std::array<Row, 4> remembered_{};
    std::size_t depth_ = 0;
};

/// Both are relative to the start of the index.
struct IndexEntry {
    std::int32_t function;
    std::int32_t description;
};

} // namespace

FrameRule frame_rule_at(const void* index, std::uintptr_t address) noexcept {
    // Version 1, with the encodings that every linker uses: all of its numbers have four bytes.
    constexpr std::array<unsigned char, 4> USUAL_START = {1, 0x1B, 0x03, 0x3B};
    const auto* const origin = static_cast<const unsigned char*>(index);
    if (origin == nullptr || !std::ranges::equal(USUAL_START, std::span(origin, 4))) {
        return {};
    }
    TableCursor cursor{origin + 8};
    const auto count = cursor.fixed<std::uint32_t>();
    const std::span entries(reinterpret_cast<const IndexEntry*>(cursor.at), count);
    const auto offset =
        static_cast<std::int64_t>(address - reinterpret_cast<std::uintptr_t>(index));
    const auto next = std::ranges::upper_bound(entries, offset, {}, &IndexEntry::function);
    if (next == entries.begin()) {
        return {};
    }
    const auto code_bytes = static_cast<std::uint64_t>(offset - next[-1].function);

    cursor = {origin + next[-1].description};
    const auto length = cursor.fixed<std::uint32_t>();
    const unsigned char* const body = cursor.at;
    const std::optional<CommonEntry> common =
        length != UINT32_MAX ? read_common_entry({body - cursor.fixed<std::uint32_t>()})
                             : std::nullopt;
    // The function's start, which the index gave too, and then its size
    if (!common || !cursor.encoded(common->pointer_encoding) ||
        cursor.encoded(common->pointer_encoding) <= code_bytes) {
        return {};
    }
    cursor.skip_block();
    return RuleFinder(*common, code_bytes).find(cursor, body + length);
}

} // namespace perfring::detail::os
