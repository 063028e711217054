#include "stacks/unwinder.hpp"

#include <dwarf.h>

#include <algorithm>
#include <array>
#include <cstring>
#include <utility>

namespace perfring::detail {
namespace {

/// libdw wants a number for the thread, and any will do.
constexpr pid_t ANY_THREAD = 1;
constexpr std::size_t MOST_GUESSES = 256;

std::optional<std::uint64_t> word_at(const Snapshot& snapshot, std::uint64_t address) noexcept {
    const std::uint64_t offset = address - snapshot.stack_address;
    std::uint64_t word = 0;
    if (offset > snapshot.stack.size() || snapshot.stack.size() - offset < sizeof word) {
        return std::nullopt;
    }
    std::memcpy(&word, &snapshot.stack[offset], sizeof word);
    return word;
}

using Code = std::array<unsigned char, 8>;

Code code_at(std::uint64_t address) noexcept {
    Code code{};
    read_memory(address, {reinterpret_cast<char*>(code.data()), code.size()});
    return code;
}

/// Whether a stub that jumps into another module starts here, with or without its prefixes.
bool is_stub(const Code& code) noexcept {
    std::size_t at = code[0] == 0xF3 ? 4 : 0;
    at += code[at] == 0xF2 ? 1U : 0U;
    return code[at] == 0xFF && code[at + 1] == 0x25;
}

/// What the instruction before a return address called: 0 if that cannot be told, and none if it
/// is no call.
std::optional<std::uint64_t> callee_before(std::uint64_t return_address) noexcept {
    const Code code = code_at(return_address - sizeof(Code));
    if (code[3] == 0xE8) {
        std::int32_t distance = 0;
        std::memcpy(&distance, &code[4], sizeof distance);
        const std::uint64_t callee =
            return_address + static_cast<std::uint64_t>(std::int64_t{distance});
        return is_stub(code_at(callee)) ? 0 : callee;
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

} // namespace

Unwinder::Unwinder(Modules& modules) noexcept : modules_(modules), program_(open_program_elf()) {
    static constexpr Dwfl_Thread_Callbacks CALLBACKS = {
        .next_thread = [](Dwfl*, void*, void**) -> pid_t { return 0; },
        .get_thread =
            [](Dwfl*, pid_t, void* walk, void** thread_user) {
                *thread_user = walk;
                return true;
            },
        .memory_read =
            [](Dwfl*, Dwarf_Addr address, Dwarf_Word* result, void* user) {
                Walk& walk = *static_cast<Walk*>(user);
                const std::optional<std::uint64_t> word = word_at(*walk.snapshot, address);
                walk.highest_read = std::max(walk.highest_read, word ? address : 0);
                *result = word.value_or(0);
                return word.has_value();
            },
        .set_initial_registers =
            [](Dwfl_Thread* thread, void* user) {
                const Walk& walk = *static_cast<const Walk*>(user);
                const auto& registers = walk.snapshot->registers;
                for (std::size_t index = 0; index < registers.size(); ++index) {
                    if (walk.snapshot->call.empty() || index == STACK_POINTER ||
                        index == PROGRAM_COUNTER) {
                        dwfl_thread_state_registers(thread, static_cast<int>(index), 1,
                                                    &registers[index]);
                    }
                }
                return !walk.frame_pointer ||
                       dwfl_thread_state_registers(thread, FRAME_POINTER, 1, &*walk.frame_pointer);
            },
        .detach = nullptr,
        .thread_detach = nullptr};
    dwfl_attach_state(modules.dwfl(), program_, ANY_THREAD, &CALLBACKS, &walk_);
}

Unwinder::~Unwinder() {
    elf_end(program_);
}

Unwinder::Walk Unwinder::walk(const Snapshot& snapshot,
                              std::optional<std::uint64_t> frame_pointer) {
    walk_ = {&snapshot, frame_pointer};
    const auto visit = [](Dwfl_Frame* frame, void* user) -> int {
        Unwinder& self = *static_cast<Unwinder*>(user);
        Dwarf_Addr address = 0;
        bool was_running = false;
        // libdw must have the module before it can say whether the address is a return address.
        if (!dwfl_frame_pc(frame, &address, nullptr) || self.modules_.at(address) == nullptr ||
            !dwfl_frame_pc(frame, &address, &was_running)) {
            return DWARF_CB_ABORT;
        }
        self.walk_.calls.push_back(was_running ? address : address - 1);
        return self.walk_.calls.size() < MAX_CALLS ? DWARF_CB_OK : DWARF_CB_ABORT;
    };
    dwfl_getthread_frames(modules_.dwfl(), ANY_THREAD, visit, this);
    if (walk_.calls.empty()) {
        walk_.calls = {snapshot.registers[PROGRAM_COUNTER]};
    }
    return std::move(walk_);
}

Unwinder::Ending Unwinder::ending_at(std::uint64_t address) {
    const Module* const module = modules_.at(address);
    Dwarf_Addr bias = 0;
    Dwarf_CFI* const table =
        module != nullptr ? dwfl_module_eh_cfi(module->known_as, &bias) : nullptr;
    Dwarf_Frame* found = nullptr;
    if (table == nullptr || dwarf_cfi_addrframe(table, address - bias, &found) != 0) {
        // Code with no tables can only be followed by its frame pointer.
        return module != nullptr ? Ending::needs_frame_pointer : Ending::lost;
    }
    const std::unique_ptr<Dwarf_Frame, void (*)(void*)> rules(found, std::free);
    std::array<Dwarf_Op, 3> room{};
    Dwarf_Op* steps = nullptr;
    std::size_t count = 0;
    if (dwarf_frame_register(found, PROGRAM_COUNTER, room.data(), &steps, &count) == 0 &&
        count == 0 && steps != nullptr) {
        return Ending::outermost;
    }
    const bool by_frame_pointer =
        dwarf_frame_cfa(found, &steps, &count) == 0 && count != 0 &&
        (steps[0].atom == DW_OP_breg6 ||
         (steps[0].atom == DW_OP_bregx && steps[0].number == FRAME_POINTER));
    return by_frame_pointer ? Ending::needs_frame_pointer : Ending::lost;
}

std::size_t Unwinder::count_wrong_calls(std::span<const std::uint64_t> calls) {
    constexpr std::size_t NEAR = 4;
    std::size_t wrong = 0;
    for (std::size_t index = 1; index < calls.size(); ++index) {
        const std::optional<std::uint64_t> callee = callee_before(calls[index] + 1);
        if (callee != 0U && callee != function_at(calls[index - 1])) {
            // If it was to the first function, all between has returned and left its traces there.
            wrong += callee == function_at(calls[0]) ? 2U : index <= NEAR ? 1U : 0U;
        }
    }
    return wrong;
}

std::uint64_t Unwinder::function_at(std::uint64_t address) {
    const Module* const module = modules_.at(address);
    return module != nullptr ? module->file.function_start(address) : 0;
}

// Of a blocked thread the system shows no frame pointer. But one points just below a return
// address, and with the right one the walk ends well and each call is to the function that it led
// to.
Unwinder::Walk Unwinder::guess_frame_pointer(Walk stuck) {
    const Snapshot& snapshot = *stuck.snapshot;
    const std::size_t known = stuck.calls.size();
    const std::uint64_t lowest =
        std::max(stuck.highest_read + 8, snapshot.registers[STACK_POINTER]);
    const std::uint64_t function = function_at(stuck.calls.back());
    // A call may seem wrong because it was to a function that ended in a jump.
    std::size_t least_doubt = 3;
    std::size_t guesses = 0;
    const auto try_guess = [&](std::uint64_t guess) {
        const std::uint64_t return_address =
            guess >= lowest ? word_at(snapshot, guess + 8).value_or(0) : 0;
        const std::optional<std::uint64_t> callee =
            modules_.is_code(return_address) ? callee_before(return_address) : std::nullopt;
        if (!callee) {
            return;
        }
        ++guesses;
        Walk tried = walk(snapshot, guess);
        if (tried.calls.size() <= known) {
            return;
        }
        std::size_t doubt = count_wrong_calls(std::span(tried.calls).subspan(known - 1));
        // A fiber's walk never ends well, but neither does one through calls that have returned.
        if (tried.calls.size() < MAX_CALLS && ending_at(tried.calls.back()) != Ending::outermost) {
            doubt += function != 0 && callee == function ? 2U : 3U;
        }
        if (doubt < least_doubt) {
            least_doubt = doubt;
            stuck = std::move(tried);
        }
    };

    // A thread mostly stays blocked from one snapshot to the next.
    if (last_guess_.first == snapshot.registers[STACK_POINTER]) {
        try_guess(last_guess_.second);
    }
    for (std::uint64_t guess = lowest;
         least_doubt != 0 && guesses < MOST_GUESSES && word_at(snapshot, guess + 8); guess += 8) {
        try_guess(guess);
    }
    last_guess_ = {snapshot.registers[STACK_POINTER], stuck.frame_pointer.value_or(0)};
    return stuck;
}

std::vector<std::uint64_t> Unwinder::unwind(const Snapshot& snapshot) {
    Walk best = walk(snapshot, std::nullopt);
    if (!snapshot.call.empty() && best.calls.size() < MAX_CALLS &&
        ending_at(best.calls.back()) == Ending::needs_frame_pointer) {
        best = guess_frame_pointer(std::move(best));
    }
    // That is _start or clone, which says nothing.
    if (best.calls.size() > 1 && ending_at(best.calls.back()) == Ending::outermost) {
        best.calls.pop_back();
    }
    return std::move(best.calls);
}

} // namespace perfring::detail
