#include "stacks/windows/pdb_symbolizer.hpp"

#include "stacks/names.hpp"
#include "stacks/windows/dbghelp.hpp"
#include "stacks/windows/fault_guard.hpp"
#include "stacks/windows/image_tables.hpp"

namespace perfring::detail::stacks {
namespace {

/// Each module has a session of its own with dbghelp, in which it is at this address.
constexpr DWORD64 SESSION_BASE = 0x1'8000'0000;
/// A PDB by itself does not say how large its module is.
constexpr DWORD LARGEST_MODULE_BYTES = 0x7FFF'0000;
/// A function with no frame has no entry to say where it ends. Such functions are short.
constexpr DWORD64 LONGEST_FRAMELESS_BYTES = 32;

/// What dbghelp fills in. The name runs on past the end of its structure.
struct FoundSymbol {
    FoundSymbol() noexcept {
        info.SizeOfStruct = sizeof info;
        info.MaxNameLen = MAX_SYM_NAME;
    }
    [[nodiscard]] std::string name() const {
        return os::narrowed(static_cast<const wchar_t*>(info.Name));
    }

    SYMBOL_INFOW info{};
    std::array<wchar_t, MAX_SYM_NAME> more_name{};
    DWORD64 into = 0;
};

struct FoundLine {
    FoundLine() noexcept { info.SizeOfStruct = sizeof info; }

    IMAGEHLP_LINEW64 info{};
    DWORD into = 0;
};

class PdbSymbolizer final : public Symbolizer, NonCopyable {
public:
    explicit PdbSymbolizer(PdbModule module);
    ~PdbSymbolizer() override;

    [[nodiscard]] bool has_lines() const noexcept { return !has_failed_ && info_.LineNumbers != 0; }

private:
    std::vector<Location> look_up(std::uint64_t offset) override;
    std::string_view look_up_pointer(std::uint64_t pointer_offset) override;
    /// Calls dbghelp about this session. Once that has crashed, or read the wrong build, every call
    /// fails.
    template <class Result, class... Parameters>
    Result call(Result(WINAPI* function)(HANDLE, Parameters...),
                std::type_identity_t<Parameters>... arguments) {
        Result result{};
        if (!has_failed_ && !survives([&] { result = function(this, arguments...); })) {
            has_failed_ = true;
            DbgHelp::note_trouble(DbgHelp::Trouble::crashed);
        }
        return result;
    }
    static void set_line(StackNode& node, const FoundLine& line);
    void add_inlined(std::vector<Location>& locations, DWORD64 address);

    PdbModule module_;
    DbgHelp* help_ = nullptr; // null if there is no session; its handle is `this`
    bool has_failed_ = false;
    IMAGEHLP_MODULEW64 info_{};
};

PdbSymbolizer::PdbSymbolizer(PdbModule module) : module_(std::move(module)) {
    DbgHelp* const help = module_.file.empty() ? nullptr : DbgHelp::get();
    if (help == nullptr) {
        return;
    }
    const std::scoped_lock lock(help->mutex);
    if (help->initialize(this, module_.pdb_folder.c_str(), FALSE) != 0) {
        help_ = help;
        info_.SizeOfStruct = sizeof info_;
        call(help_->load_module, nullptr, module_.file.c_str(), nullptr, SESSION_BASE,
             module_.image != nullptr ? module_.image->size() : LARGEST_MODULE_BYTES, nullptr, 0);
        call(help_->module_info, SESSION_BASE, &info_);
        // The module's file may have been rebuilt since it was loaded.
        has_failed_ |= info_.PdbAge != 0 && module_.image != nullptr &&
                       os::pdb_id(info_.PdbSig70, info_.PdbAge) != module_.blank.build_id;
    }
}

PdbSymbolizer::~PdbSymbolizer() {
    if (help_ != nullptr) {
        const std::scoped_lock lock(help_->mutex);
        call(help_->clean_up);
    }
}

void PdbSymbolizer::set_line(StackNode& node, const FoundLine& line) {
    // Microsoft's compiler gives code that has no line a number of this size.
    constexpr DWORD HIDDEN_LINE = 0xF00000;
    if (line.info.FileName != nullptr && line.info.LineNumber < HIDDEN_LINE) {
        set_source(node, os::narrowed(line.info.FileName).c_str(), line.info.LineNumber);
    }
}

void PdbSymbolizer::add_inlined(std::vector<Location>& locations, DWORD64 address) {
    const DWORD count = help_->count_inlined != nullptr ? call(help_->count_inlined, address) : 0;
    DWORD innermost = 0;
    DWORD index = 0;
    if (count == 0 ||
        call(help_->first_inlined, address, 0, address, address, &innermost, &index) == 0) {
        return;
    }
    // The calls have consecutive numbers, from the innermost.
    for (DWORD depth = count; depth-- > 0;) {
        const DWORD context = innermost + depth;
        FoundSymbol symbol;
        if (call(help_->inlined_symbol, address, context, &symbol.into, &symbol.info) == 0) {
            continue;
        }
        StackNode node = module_.blank;
        node.offset = address - SESSION_BASE;
        set_function(node, symbol.name().c_str());
        if (FoundLine line;
            call(help_->inlined_line, address, context, 0, &line.into, &line.info) != 0) {
            set_line(node, line);
        }
        // Wine gives the caller's line to a call that has no code of its own. Nothing then tells
        // whether it is the game's or the standard library's.
        if (const StackNode& caller = locations.back().node;
            node.line != caller.line || node.file != caller.file) {
            locations.push_back({node});
        }
    }
}

std::vector<Location> PdbSymbolizer::look_up(std::uint64_t offset) {
    const std::uint64_t start =
        module_.image != nullptr ? function_start_at(*module_.image, offset) : 0;
    std::vector<Location> locations = {{module_.blank, start}};
    locations[0].node.offset = offset;
    if (help_ == nullptr) {
        return locations;
    }
    const DWORD64 address = SESSION_BASE + offset;
    const std::scoped_lock lock(help_->mutex);
    FoundSymbol symbol;
    if (call(help_->symbol_at, address, &symbol.into, &symbol.info) == 0) {
        return locations;
    }
    FoundLine line;
    const bool has_line = call(help_->line_at, address, &line.into, &line.info) != 0;
    // Without debug information the nearest symbol is often another function's.
    if (has_line || symbol.info.Address == SESSION_BASE + start ||
        (start == 0 && symbol.into < LONGEST_FRAMELESS_BYTES)) {
        set_function(locations[0].node, symbol.name().c_str());
    }
    if (has_line) {
        set_line(locations[0].node, line);
        add_inlined(locations, address);
    }
    return locations;
}

std::string_view PdbSymbolizer::look_up_pointer(std::uint64_t pointer_offset) {
    if (const std::string name =
            module_.image != nullptr ? import_at(*module_.image, pointer_offset) : "";
        !name.empty()) {
        StackNode node;
        // A name that Microsoft's compiler has mangled would tell a reader nothing.
        set_function(node, name.starts_with('?') ? nullptr : name.c_str());
        return node.function;
    }
    if (help_ == nullptr) {
        return {};
    }
    const std::scoped_lock lock(help_->mutex);
    FoundSymbol variable;
    const bool is_found =
        call(help_->symbol_at, SESSION_BASE + pointer_offset, &variable.into, &variable.info) != 0;
    return is_found && variable.into == 0
               ? keep_stack_name(gl_function_of_variable(variable.name()))
               : "";
}

} // namespace

std::unique_ptr<Symbolizer> make_pdb_symbolizer(PdbModule module, bool needs_lines) {
    auto symbolizer = std::make_unique<PdbSymbolizer>(std::move(module));
    return !needs_lines || symbolizer->has_lines() ? std::move(symbolizer) : nullptr;
}

} // namespace perfring::detail::stacks
