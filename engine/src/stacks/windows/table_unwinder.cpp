#include "base/arithmetic.hpp"
#include "os/counter.hpp"
#include "os/process.hpp"
#include "stacks/call_instructions.hpp"
#include "stacks/unwinder.hpp"
#include "stacks/windows/dbghelp.hpp"
#include "stacks/windows/fault_guard.hpp"
#include "stacks/windows/image_tables.hpp"
#include "stacks/windows/loaded_modules.hpp"
#include "stacks/windows/thread_handle.hpp"

#include <bit>
#include <deque>

namespace perfring::detail::stacks {
namespace {

constexpr std::size_t MAX_CALLS = 256;
/// The modules are checked for having been unloaded no more often than this.
constexpr std::uint64_t MODULES_LAST_NS = 20 * NS_PER_MS;

ReadCode reader_of(os::ModuleImage& image) {
    return
        [&image](std::uint64_t offset, std::span<char> into) { return image.read(offset, into); };
}

/// The Unwinder for Windows. It has dbghelp walk a snapshot by the tables that exceptions use, and
/// gives it only copies to read. Its handle with dbghelp is `this`.
class TableUnwinder final : public Unwinder, NonCopyable {
public:
    ~TableUnwinder() override;

    std::vector<CodeAddress> unwind(const Snapshot& snapshot) override;
    CodeAddress locate(std::uint64_t address, std::uint64_t at_ns) override;

private:
    /// dbghelp's callbacks. None of them throws.
    static BOOL CALLBACK read(HANDLE self, DWORD64 address, void* into, DWORD size,
                              DWORD* done) noexcept;
    static BOOL CALLBACK on_event(HANDLE self, ULONG action, ULONG64 data, ULONG64) noexcept;
    static void* CALLBACK find_entry(HANDLE self, DWORD64 address) noexcept;
    static DWORD64 CALLBACK find_base(HANDLE self, DWORD64 address) noexcept;

    void catch_up(std::uint64_t at_ns);
    /// Code with no tables is taken to have no frame, which may give any number as its caller.
    bool follows_call(std::uint64_t address);
    /// The address that is running, and then one inside each call in progress.
    std::vector<std::uint64_t> walk(const Snapshot& snapshot);

    LoadedModules modules_;
    std::uint64_t refreshed_at_ns_ = 0;
    DbgHelp* help_ = nullptr; // null until the first walk
    // For the walk in progress.
    const Snapshot* snapshot_ = nullptr;
    std::deque<RUNTIME_FUNCTION> entries_;
    std::unique_ptr<Symbolizer> generated_code_ =
        make_pdb_symbolizer({.blank = {.module = "(generated code)", .kind = StackKind::library}});
};

TableUnwinder::~TableUnwinder() {
    if (help_ != nullptr) {
        const std::scoped_lock lock(help_->mutex);
        help_->clean_up(this);
    }
}

BOOL TableUnwinder::read(HANDLE self, DWORD64 address, void* into, DWORD size,
                         DWORD* done) noexcept {
    auto& unwinder = *static_cast<TableUnwinder*>(self);
    const Snapshot& snapshot = *unwinder.snapshot_;
    const std::span bytes(static_cast<char*>(into), size);
    std::size_t count = 0;
    if (const std::uint64_t offset = address - snapshot.stack_address;
        offset < snapshot.stack.size()) {
        count = std::string_view(snapshot.stack.data(), snapshot.stack.size())
                    .copy(bytes.data(), size, offset);
    } else {
        static_cast<void>(os::try_allocating([&] {
            LoadedModules::Module* const module = unwinder.modules_.at(address);
            count =
                module != nullptr ? module->image.read(address - module->image.base(), bytes) : 0;
        }));
    }
    if (done != nullptr) {
        *done = static_cast<DWORD>(count);
    }
    return count == size || (done != nullptr && count != 0) ? TRUE : FALSE;
}

BOOL TableUnwinder::on_event(HANDLE self, ULONG action, ULONG64 data, ULONG64) noexcept {
    if (action != CBA_READ_MEMORY || static_cast<TableUnwinder*>(self)->snapshot_ == nullptr) {
        return FALSE;
    }
    const auto& asked = *std::bit_cast<const IMAGEHLP_CBA_READ_MEMORY*>(data);
    return read(self, asked.addr, asked.buf, asked.bytes, asked.bytesread);
}

void* TableUnwinder::find_entry(HANDLE self, DWORD64 address) noexcept {
    auto& unwinder = *static_cast<TableUnwinder*>(self);
    RUNTIME_FUNCTION* found = nullptr;
    static_cast<void>(os::try_allocating([&] {
        LoadedModules::Module* const module = unwinder.modules_.at(address);
        const std::optional<RUNTIME_FUNCTION> entry =
            module != nullptr ? unwind_entry_at(module->image, address - module->image.base())
                              : std::nullopt;
        found = entry ? &unwinder.entries_.emplace_back(*entry) : nullptr;
    }));
    return found;
}

DWORD64 TableUnwinder::find_base(HANDLE self, DWORD64 address) noexcept {
    const LoadedModules::Module* module = nullptr;
    static_cast<void>(os::try_allocating(
        [&] { module = static_cast<TableUnwinder*>(self)->modules_.at(address); }));
    return module != nullptr ? module->image.base() : 0;
}

bool TableUnwinder::follows_call(std::uint64_t address) {
    LoadedModules::Module* const module = modules_.at(address);
    if (module == nullptr) {
        return false;
    }
    // A window procedure is called from inside a system call.
    constexpr std::uint16_t SYSCALL = 0x050F;
    const std::uint64_t offset = address - module->image.base();
    return callee_before(offset, reader_of(module->image)) ||
           module->image.at<std::uint16_t>(offset - sizeof SYSCALL) == SYSCALL;
}

std::vector<std::uint64_t> TableUnwinder::walk(const Snapshot& snapshot) {
    std::vector calls = {snapshot.registers[PROGRAM_COUNTER]};
    DbgHelp* const help = DbgHelp::get();
    if (help == nullptr) {
        return calls;
    }
    const std::scoped_lock lock(help->mutex);
    if (help_ == nullptr && help->initialize(this, L"", FALSE) != 0) {
        help_ = help;
        help->register_callback(this, on_event, 0);
    }
    CONTEXT context{};
    context.ContextFlags = CONTEXT_PARTS;
    for (std::size_t index = 0; index < CONTEXT_REGISTERS.size(); ++index) {
        context.*CONTEXT_REGISTERS[index] = snapshot.registers[index];
    }
    snapshot_ = &snapshot;
    entries_.clear();
    // dbghelp does not start outside every module. Wine's way into a system call is there.
    if (modules_.at(context.Rip) == nullptr) {
        if (read(this, context.Rsp, &context.Rip, sizeof context.Rip, nullptr) == 0 ||
            !follows_call(context.Rip)) {
            snapshot_ = nullptr;
            return calls;
        }
        context.Rsp += sizeof context.Rip;
        calls.push_back(context.Rip - 1);
    }
    STACKFRAME64 frame{};
    frame.AddrPC = {context.Rip, 0, AddrModeFlat};
    frame.AddrStack = {context.Rsp, 0, AddrModeFlat};
    frame.AddrFrame = {context.Rbp, 0, AddrModeFlat};
    // Each step gives one function, and the address that it will return to.
    const auto take_steps = [&] {
        while (calls.size() < MAX_CALLS &&
               help->walk(IMAGE_FILE_MACHINE_AMD64, this, this, &frame, &context, read, find_entry,
                          find_base, nullptr) != 0 &&
               follows_call(frame.AddrReturn.Offset)) {
            calls.push_back(frame.AddrReturn.Offset - 1);
        }
    };
    // If it crashes, the calls that it found before are still good.
    static_cast<void>(survives(take_steps));
    snapshot_ = nullptr;
    return calls;
}

void TableUnwinder::catch_up(std::uint64_t at_ns) {
    if (at_ns > refreshed_at_ns_) {
        refreshed_at_ns_ = os::steady_ns();
        modules_.refresh();
    }
}

CodeAddress TableUnwinder::locate(std::uint64_t address, std::uint64_t at_ns) {
    catch_up(at_ns);
    if (LoadedModules::Module* const module = modules_.at(address)) {
        return {module->symbolizer(), address - module->image.base()};
    }
    MEMORY_BASIC_INFORMATION memory{};
    VirtualQuery(std::bit_cast<void*>(address), &memory, sizeof memory);
    constexpr DWORD EXECUTABLE = PAGE_EXECUTE | PAGE_EXECUTE_READ | PAGE_EXECUTE_READWRITE;
    const bool is_generated = memory.Type != MEM_IMAGE && (memory.Protect & EXECUTABLE) != 0;
    return is_generated ? CodeAddress{generated_code_.get(), address} : CodeAddress{};
}

std::vector<CodeAddress> TableUnwinder::unwind(const Snapshot& snapshot) {
    catch_up(std::max(snapshot.frame_start_ns, excess(snapshot.at_ns, MODULES_LAST_NS)));
    std::vector<CodeAddress> addresses;
    const LoadedModules::Module* callee = nullptr;
    const std::vector<std::uint64_t> calls = walk(snapshot);
    // The stub that a blocked thread stands in has its system call's name, and would repeat it.
    const bool is_in_stub = !snapshot.call.empty() && calls.size() > 1;
    for (const std::uint64_t address : std::span(calls).subspan(is_in_stub ? 1 : 0)) {
        LoadedModules::Module* const module = modules_.at(address);
        CodeAddress& call = addresses.emplace_back(locate(address, 0));
        if (module != nullptr && callee != nullptr && callee != module) {
            call.pointer_offset = pointer_called_before(call.offset + 1, reader_of(module->image));
        }
        callee = module;
    }
    return addresses;
}

} // namespace

std::unique_ptr<Unwinder> Unwinder::make() {
    return std::make_unique<TableUnwinder>();
}

} // namespace perfring::detail::stacks
