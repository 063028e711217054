#pragma once

#include "stacks/snapshot.hpp"
#include "stacks/symbolizer.hpp"

namespace perfring::detail::stacks {

struct CodeAddress {
    Symbolizer* module = nullptr; ///< null if the code has been unloaded
    std::uint64_t offset = 0;
    /// For a call into another module: the offset of the pointer that it went through, or 0.
    std::uint64_t pointer_offset = 0;
};

/// Finds the calls in progress in a snapshot of any thread. Each system's folder implements it. A
/// snapshot should be unwound soon, while its modules are still loaded.
class Unwinder {
public:
    [[nodiscard]] static std::unique_ptr<Unwinder> make();

    virtual ~Unwinder() = default;
    /// An address inside each function, innermost first, as far as it can get. There is at least
    /// one. Their modules last until the next call.
    [[nodiscard]] virtual std::vector<CodeAddress> unwind(const Snapshot& snapshot) = 0;
    /// The module of an address that was in use at `at_ns`, on the steady clock. It lasts likewise.
    [[nodiscard]] virtual CodeAddress locate(std::uint64_t address, std::uint64_t at_ns) = 0;
};

} // namespace perfring::detail::stacks
