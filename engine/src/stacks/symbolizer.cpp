#include "stacks/symbolizer.hpp"

#include "analysis/mechanism.hpp"
#include "base/patterns.hpp"
#include "stacks/names.hpp"

#include <algorithm>
#include <cstdlib>
#include <cstring>

#if !defined(_MSC_VER)
#include <cxxabi.h>
#endif

namespace perfring::detail::stacks {
namespace {

constexpr std::size_t MOST_CACHED_OFFSETS = 8192;

/// Besides the standard library and Dear ImGui, a Windows program has its C runtime's start-up
/// code.
constexpr std::string_view LIBRARY_FUNCTIONS =
    "std::* __gnu_cxx::* ImGui::* ImGui_Impl* ImDrawList::* ImFont::* ImFontAtlas* *CRTStartup "
    "__scrt_* invoke_main";
constexpr std::string_view LIBRARY_SOURCES =
    "/usr/include/* /usr/lib* */include/c++/* *mingw-w64-crt/* */VC/Tools/MSVC/* */vctools/* "
    "*minkernel/crts/*";

/// Microsoft's tools give names that are demangled already.
std::string demangled(std::string symbol) {
#if !defined(_MSC_VER)
    const std::unique_ptr<char, void (*)(void*)> name(
        symbol.starts_with("_Z") ? abi::__cxa_demangle(symbol.c_str(), nullptr, nullptr, nullptr)
                                 : nullptr,
        std::free);
    symbol = name ? name.get() : symbol;
#endif
    return symbol;
}

/// Marks perfring's own functions as a library's, with whatever was inlined into them, and finds
/// the well-known libraries that are compiled into the game.
void mark_library_code(std::vector<Location>& locations) noexcept {
    bool is_inside = false;
    for (Location& location : locations) {
        const std::string_view name = location.node.function;
        is_inside |= name.starts_with("perfring::detail::") || name.starts_with("operator new") ||
                     name.starts_with("operator delete");
        location.node.kind = is_inside ? StackKind::library : location.node.kind;
        location.is_bundled =
            location.node.kind == StackKind::game && is_bundled_library(location.node);
    }
}

} // namespace

void Symbolizer::set_function(StackNode& node, const char* symbol) {
    if (symbol == nullptr) {
        return;
    }
    // Without its version.
    node.function =
        keep_stack_name(short_function_name(demangled({symbol, std::strcspn(symbol, "@")})));
    node.kind = matches_any(LIBRARY_FUNCTIONS, node.function) ? StackKind::library : node.kind;
}

void Symbolizer::set_source(StackNode& node, const char* file, std::uint64_t line) {
    std::string path = file != nullptr ? file : "";
    if (path.empty() || line == 0) {
        return;
    }
    std::ranges::replace(path, '\\', '/');
    node.file = keep_stack_name(std::string_view(path).substr(path.rfind('/') + 1));
    node.line = static_cast<std::uint32_t>(line);
    node.kind = matches_any(LIBRARY_SOURCES, path) ? StackKind::library : node.kind;
}

Locations Symbolizer::locations_at(std::uint64_t offset) {
    if (const auto cached = locations_.find(offset); cached != locations_.end()) {
        return cached->second;
    }
    std::vector<Location> found = look_up(offset);
    mark_library_code(found);
    if (locations_.size() == MOST_CACHED_OFFSETS) {
        locations_.clear();
    }
    return locations_[offset] = std::make_shared<const std::vector<Location>>(std::move(found));
}

std::string_view Symbolizer::function_behind(std::uint64_t pointer_offset) {
    const auto known = pointers_.find(pointer_offset);
    return known != pointers_.end() ? known->second
                                    : pointers_[pointer_offset] = look_up_pointer(pointer_offset);
}

} // namespace perfring::detail::stacks
