#pragma once

#include <cstdint>
#include <string_view>
#include <utility>
#include <vector>

namespace perfring::detail::stacks {

/// Windows does not say cheaply whether a thread is blocked. But a blocked thread stands in the few
/// instructions that make its system call, and this knows where those are.
class BlockingCalls {
public:
    /// It takes the loader's lock.
    BlockingCalls();

    /// Such as "NtReadFile". Empty if the address is in no call that can block.
    [[nodiscard]] std::string_view call_at(std::uint64_t address) const noexcept;

private:
    std::vector<std::pair<std::uint64_t, const char*>> stubs_;
};

} // namespace perfring::detail::stacks
