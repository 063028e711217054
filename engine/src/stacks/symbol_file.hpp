#pragma once

#include "stacks/symbolizer.hpp"

#include <filesystem>
#include <span>
#include <string>

namespace perfring::detail::stacks {

enum class SymbolDetail : std::uint8_t { none, names, lines };

/// A binary or a debug file, in the format of this system. Each system's folder implements it.
struct SymbolFile {
    /// The result has no build id if it is any other kind of file.
    [[nodiscard]] static SymbolFile identify(const std::filesystem::path& path);
    /// Reads the files of the node's module, which are given with the most detailed first. Null if
    /// they are damaged.
    [[nodiscard]] static std::shared_ptr<Symbolizer> load(std::span<const SymbolFile> files,
                                                          const StackNode& node);

    std::filesystem::path path{};
    std::string build_id{};
    SymbolDetail detail = SymbolDetail::none;
};

} // namespace perfring::detail::stacks
