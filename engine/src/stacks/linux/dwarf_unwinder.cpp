#include "base/arithmetic.hpp"
#include "os/counter.hpp"
#include "stacks/call_instructions.hpp"
#include "stacks/linux/modules.hpp"
#include "stacks/linux/process_memory.hpp"
#include "stacks/unwinder.hpp"

#include <dwarf.h>

#include <algorithm>
#include <cstring>
#include <utility>

namespace perfring::detail::stacks {
namespace {

/// libdw wants a number for the thread, and any will do.
constexpr pid_t ANY_THREAD = 1;
constexpr std::size_t MAX_CALLS = 256;
constexpr std::size_t MOST_GUESSES = 256;
/// Reading the list of modules takes up to a millisecond, so one reading is used for this long.
constexpr std::uint64_t MODULES_LAST_NS = 20 * NS_PER_MS;

std::optional<std::uint64_t> word_at(const Snapshot& snapshot, std::uint64_t address) noexcept {
    const std::uint64_t offset = address - snapshot.stack_address;
    std::uint64_t word = 0;
    if (offset > snapshot.stack.size() || snapshot.stack.size() - offset < sizeof word) {
        return std::nullopt;
    }
    std::memcpy(&word, &snapshot.stack[offset], sizeof word);
    return word;
}

/// One attempt to walk a stack. libdw's callbacks work on it.
struct Walk {
    const Snapshot* snapshot = nullptr;
    std::optional<std::uint64_t> frame_pointer{};
    std::vector<std::uint64_t> calls{};
    std::uint64_t highest_read = 0;
};

/// The Unwinder for Linux. It has libdw walk a snapshot by the tables that exceptions use.
class DwarfUnwinder final : public Unwinder {
public:
    std::vector<CodeAddress> unwind(const Snapshot& snapshot) override;
    CodeAddress locate(std::uint64_t address, std::uint64_t at_ns) override;

private:
    /// Why a walk went no further.
    enum class Ending : std::uint8_t { outermost, needs_frame_pointer, lost };

    void start_libdw();
    /// Brings the list of modules up to that time.
    void catch_up(std::uint64_t at_ns);
    Walk walk(const Snapshot& snapshot, std::optional<std::uint64_t> frame_pointer);
    Ending ending_at(std::uint64_t address);
    std::size_t count_wrong_calls(std::span<const std::uint64_t> calls);
    std::uint64_t function_start(std::uint64_t address);
    Walk guess_frame_pointer(Walk stuck);

    std::unique_ptr<Modules> modules_;
    std::uint64_t refreshed_at_ns_ = 0;
    ElfHandle program_{nullptr, elf_end}; // tells libdw the architecture
    Walk walk_;
    std::pair<std::uint64_t, std::uint64_t> last_guess_; // a stack pointer, and its frame pointer
};

void DwarfUnwinder::start_libdw() {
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
    modules_.reset();
    program_.reset(open_program_elf());
    modules_ = std::make_unique<Modules>();
    dwfl_attach_state(modules_->dwfl(), program_.get(), ANY_THREAD, &CALLBACKS, &walk_);
}

Walk DwarfUnwinder::walk(const Snapshot& snapshot, std::optional<std::uint64_t> frame_pointer) {
    walk_ = {&snapshot, frame_pointer};
    const auto visit = [](Dwfl_Frame* frame, void* user) -> int {
        auto& self = *static_cast<DwarfUnwinder*>(user);
        Dwarf_Addr address = 0;
        bool was_running = false;
        // libdw must have the module before it can say whether the address is a return address.
        if (!dwfl_frame_pc(frame, &address, nullptr) || self.modules_->at(address) == nullptr ||
            !dwfl_frame_pc(frame, &address, &was_running)) {
            return DWARF_CB_ABORT;
        }
        self.walk_.calls.push_back(was_running ? address : address - 1);
        return self.walk_.calls.size() < MAX_CALLS ? DWARF_CB_OK : DWARF_CB_ABORT;
    };
    dwfl_getthread_frames(modules_->dwfl(), ANY_THREAD, visit, this);
    if (walk_.calls.empty()) {
        walk_.calls = {snapshot.registers[PROGRAM_COUNTER]};
    }
    return std::move(walk_);
}

DwarfUnwinder::Ending DwarfUnwinder::ending_at(std::uint64_t address) {
    const Module* const module = modules_->at(address);
    Dwarf_Addr bias = 0;
    Dwarf_CFI* const table =
        module != nullptr ? dwfl_module_eh_cfi(module->handle, &bias) : nullptr;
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

/// Counts the callers whose call instruction is not to the function that the walk came from.
std::size_t DwarfUnwinder::count_wrong_calls(std::span<const std::uint64_t> calls) {
    constexpr std::size_t NEAR = 4;
    std::size_t wrong = 0;
    for (std::size_t index = 1; index < calls.size(); ++index) {
        const std::optional<std::uint64_t> callee = callee_before(calls[index] + 1, read_memory);
        if (callee != 0U && callee != function_start(calls[index - 1])) {
            // A call to the innermost function suggests that the frames between them are stale.
            wrong += callee == function_start(calls[0]) ? 2U : index <= NEAR ? 1U : 0U;
        }
    }
    return wrong;
}

std::uint64_t DwarfUnwinder::function_start(std::uint64_t address) {
    const Module* const module = modules_->at(address);
    return module != nullptr ? module->file.function_start(address) : 0;
}

/// Linux does not show a blocked thread's frame pointer, so this tries each stack slot that is just
/// below a return address. The best guess reaches the outermost function with no wrong calls.
Walk DwarfUnwinder::guess_frame_pointer(Walk stuck) {
    const Snapshot& snapshot = *stuck.snapshot;
    const std::size_t known = stuck.calls.size();
    const std::uint64_t lowest =
        std::max(stuck.highest_read + 8, snapshot.registers[STACK_POINTER]);
    const std::uint64_t function = function_start(stuck.calls.back());
    // A call may seem wrong because it was to a function that ended in a jump.
    std::size_t least_doubt = 3;
    std::size_t guesses = 0;
    const auto try_guess = [&](std::uint64_t guess) {
        const std::uint64_t return_address =
            guess >= lowest ? word_at(snapshot, guess + 8).value_or(0) : 0;
        const std::optional<std::uint64_t> callee = modules_->is_code(return_address)
                                                        ? callee_before(return_address, read_memory)
                                                        : std::nullopt;
        if (!callee) {
            return;
        }
        ++guesses;
        Walk tried = walk(snapshot, guess);
        if (tried.calls.size() <= known) {
            return;
        }
        std::size_t doubt = count_wrong_calls(std::span(tried.calls).subspan(known - 1));
        // A walk through stale frames stops short of the outermost function, but so does a fiber's.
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

void DwarfUnwinder::catch_up(std::uint64_t at_ns) {
    if (!modules_ || modules_->have_lost_their_files()) {
        start_libdw();
        refreshed_at_ns_ = 0;
    }
    if (at_ns > refreshed_at_ns_) {
        refreshed_at_ns_ = os::steady_ns();
        modules_->refresh();
    }
}

CodeAddress DwarfUnwinder::locate(std::uint64_t address, std::uint64_t at_ns) {
    catch_up(at_ns);
    const Module* const module = modules_->at(address);
    return module != nullptr ? CodeAddress{module->symbolizer.get(), address - module->file.bias}
                             : CodeAddress{};
}

std::vector<CodeAddress> DwarfUnwinder::unwind(const Snapshot& snapshot) {
    const bool is_known = modules_ && modules_->is_code(snapshot.registers[PROGRAM_COUNTER]);
    catch_up(is_known ? std::max(snapshot.frame_start_ns, excess(snapshot.at_ns, MODULES_LAST_NS))
                      : UINT64_MAX);
    Walk best = walk(snapshot, std::nullopt);
    if (!snapshot.call.empty() && best.calls.size() < MAX_CALLS &&
        ending_at(best.calls.back()) == Ending::needs_frame_pointer) {
        best = guess_frame_pointer(std::move(best));
    }
    // The outermost function is _start or clone, which tells a reader nothing.
    if (best.calls.size() > 1 && ending_at(best.calls.back()) == Ending::outermost) {
        best.calls.pop_back();
    }
    std::vector<CodeAddress> addresses;
    const Module* callee = nullptr;
    for (const std::uint64_t address : best.calls) {
        const Module* const module = modules_->at(address);
        CodeAddress& call = addresses.emplace_back();
        if (module != nullptr) {
            const bool leaves_module = callee != nullptr && callee != module;
            const std::uint64_t pointer =
                leaves_module ? pointer_called_before(address + 1, read_memory) : 0;
            call = {module->symbolizer.get(), address - module->file.bias,
                    excess(pointer, module->file.bias)};
        }
        callee = module;
    }
    return addresses;
}

} // namespace

std::unique_ptr<Unwinder> Unwinder::make() {
    return std::make_unique<DwarfUnwinder>();
}

} // namespace perfring::detail::stacks
