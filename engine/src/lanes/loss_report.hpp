#pragma once

#include <perfring/diagnostic.hpp>

#include "base/diagnostics.hpp"
#include "lanes/collector.hpp"

#include <cstdint>

namespace perfring::detail {

/// Totals what recording had to drop or repair, and sends a diagnostic that names the limit or the
/// mistake behind it. The frame thread calls it after each Collector::collect().
class LossReport {
public:
    LossReport(Diagnostics& diagnostics, SharedState& shared) noexcept;

    /// Call after a collect() that was not a frame. Only misuse of spans is reported.
    void after_discard() noexcept;
    /// Call after Collector::finish(). Returns the lost spans that its record does not yet count.
    [[nodiscard]] std::uint64_t after_frame(Collector& collector) noexcept;
    void clock_fault(std::uint64_t count) noexcept;

    [[nodiscard]] const Losses& losses() const noexcept { return losses_; }

private:
    struct Taken {
        std::uint64_t count = 0;
        Printable name{};
    };

    [[nodiscard]] Taken take(Fault fault) noexcept;
    /// Reports a diagnostic unless `count` is 0. Returns `count`.
    template <class... Parts>
    std::uint64_t report(std::uint64_t count, std::string_view id, const Parts&... text) noexcept {
        if (count != 0) {
            diagnostics_.say(id, text...);
        }
        return count;
    }
    void report_misuse() noexcept;
    void report_heap() noexcept;
    void value_dropped(std::uint64_t count, std::string_view name) noexcept;

    Diagnostics& diagnostics_;
    SharedState& shared_;
    Losses losses_{};
    std::uint64_t names_seen_;
};

} // namespace perfring::detail
