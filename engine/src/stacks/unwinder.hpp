#pragma once

#include "stacks/modules.hpp"
#include "stacks/snapshot.hpp"

#include <cstdint>
#include <optional>
#include <utility>
#include <vector>

namespace perfring::detail {

/// Finds the callers in a Snapshot, by the tables that exceptions use.
class Unwinder {
public:
    static constexpr std::size_t MAX_CALLS = 256;

    explicit Unwinder(Modules& modules) noexcept;
    ~Unwinder();
    Unwinder(const Unwinder&) = delete;
    Unwinder& operator=(const Unwinder&) = delete;

    /// An address inside each function, innermost first, as far as it gets. There is at least one.
    [[nodiscard]] std::vector<std::uint64_t> unwind(const Snapshot& snapshot);

private:
    /// What libdw's callbacks work on.
    struct Walk {
        const Snapshot* snapshot = nullptr;
        std::optional<std::uint64_t> frame_pointer{};
        std::vector<std::uint64_t> calls{};
        std::uint64_t highest_read = 0;
    };
    enum class Ending : std::uint8_t { outermost, needs_frame_pointer, lost };

    [[nodiscard]] Walk walk(const Snapshot& snapshot, std::optional<std::uint64_t> frame_pointer);
    [[nodiscard]] Ending ending_at(std::uint64_t address);
    [[nodiscard]] std::size_t count_wrong_calls(std::span<const std::uint64_t> calls);
    /// Its start, or 0.
    [[nodiscard]] std::uint64_t function_at(std::uint64_t address);
    [[nodiscard]] Walk guess_frame_pointer(Walk stuck);

    Modules& modules_;
    Elf* program_; // tells libdw the architecture
    Walk walk_;
    std::pair<std::uint64_t, std::uint64_t>
        last_guess_{}; // the stack pointer, and the frame pointer
};

} // namespace perfring::detail
