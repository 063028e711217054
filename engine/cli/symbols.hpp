#pragma once

#include <perfring/capture.hpp>

#include "stacks/symbol_archive.hpp"

namespace perfring::cli {

/// What --symbols names. With no folders, it does nothing.
class Symbols {
public:
    /// Throws std::runtime_error if a folder cannot be read, or this build cannot read symbols.
    explicit Symbols(const std::vector<std::string>& folders);

    /// Any thread.
    void name(Capture& capture) const;
    /// A line for each build that it was asked for and lacks.
    [[nodiscard]] std::vector<std::string> misses() const;

private:
    std::unique_ptr<detail::stacks::SymbolArchive> archive_;
};

} // namespace perfring::cli
