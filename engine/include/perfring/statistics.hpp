// Latency from many threads, for work that is not tied to frames: an audio callback, a round trip.
// It needs no Profiler.
#pragma once

#include <perfring/outcome.hpp>

#include <chrono>
#include <cstdint>
#include <iosfwd>
#include <string_view>

namespace perfring {

namespace detail {
struct LatencyShards;
}

/// Collects durations in a histogram that is exact below 256 ns and within 0.8% up to 137 s. Any
/// number of threads may record and read at once. Every figure is 0 while it is empty.
class LatencyStats {
public:
    /// Copies the name. If it has one, it appears in the panel and the trace, which list up to 64.
    /// It reserves 512 KiB of address space, of which each thread that records touches 32 KiB.
    explicit LatencyStats(std::string_view name = {}) noexcept;
    ~LatencyStats();
    LatencyStats(const LatencyStats&) = delete;
    LatencyStats& operator=(const LatencyStats&) = delete;

    /// Takes no lock, allocates nothing and makes no system call. A negative time counts as 0.
    void record(std::chrono::nanoseconds time) noexcept;
    /// Empties it. No thread may be recording at the time.
    void reset() noexcept;

    [[nodiscard]] std::string_view name() const noexcept { return name_; }
    [[nodiscard]] std::uint64_t count() const noexcept;
    /// The latest time. After threads race, it may be any one's latest for the next 127 records.
    [[nodiscard]] std::chrono::nanoseconds last() const noexcept;
    // The parentheses keep the macros of windows.h away.
    [[nodiscard]] std::chrono::nanoseconds(min)() const noexcept;
    [[nodiscard]] std::chrono::nanoseconds(max)() const noexcept;
    [[nodiscard]] std::chrono::duration<double, std::nano> mean() const noexcept;
    /// The count over the summed time, in operations a second.
    [[nodiscard]] double throughput() const noexcept;
    /// By nearest rank. `percent` is 0 to 100, to four decimals. Always within min() and max().
    [[nodiscard]] std::chrono::nanoseconds percentile(double percent) const noexcept;

    /// Locks the histogram in memory, so that record() never takes a page fault.
    Outcome mlock();
    /// Keeps the histogram on one NUMA node.
    Outcome mbind(int node);

private:
    std::string_view name_;
    detail::LatencyShards* shards_ = nullptr; // null if there was no memory; then nothing counts
};

/// A LatencyStats that can time things. Use it as Monotonic::Stats or Rdtsc::Stats.
template <class Clock>
class ClockedStats : public LatencyStats {
public:
    struct Start {
        std::uint64_t ticks = 0;
    };

    explicit ClockedStats(std::string_view name = {}) noexcept : LatencyStats(name) {
        // Calibrates the clock now, if it needs that, and not inside the first timing.
        static_cast<void>(Clock::between(0, Clock::now()));
    }

    [[nodiscard]] Start start() const noexcept { return {Clock::now()}; }
    void stop(Start start) noexcept { record(Clock::between(start.ticks, Clock::now())); }
};

/// The steady clock.
struct Monotonic {
    using Stats = ClockedStats<Monotonic>;
    static std::uint64_t now() noexcept;
    static std::chrono::nanoseconds between(std::uint64_t from, std::uint64_t to) noexcept;
};

/// The steady clock without the system's corrections to its rate, where there is one.
struct MonotonicRaw {
    using Stats = ClockedStats<MonotonicRaw>;
    static std::uint64_t now() noexcept;
    static std::chrono::nanoseconds between(std::uint64_t from, std::uint64_t to) noexcept;
};

/// The CPU's counter on x86-64 and AArch64, calibrated once. Where that is unfit, the steady clock.
struct Rdtsc {
    using Stats = ClockedStats<Rdtsc>;
    static std::uint64_t now() noexcept;
    static std::chrono::nanoseconds between(std::uint64_t from, std::uint64_t to) noexcept;
};

/// Records a scope's duration in a ClockedStats, however the scope is left.
template <class Stats>
class ScopedStats {
public:
    explicit ScopedStats(Stats& stats) noexcept : stats_(stats), start_(stats.start()) {}
    ~ScopedStats() { stats_.stop(start_); }
    ScopedStats(const ScopedStats&) = delete;
    ScopedStats& operator=(const ScopedStats&) = delete;

private:
    Stats& stats_;
    typename Stats::Start start_;
};

/// Writes the figures as a table row, with no line break, the same in any locale.
std::ostream& operator<<(std::ostream& out, const LatencyStats& stats);
/// Writes the column headings for those rows.
std::ostream& stats_header(std::ostream& out);

/// These set the units of later rows on this stream. The defaults are nsec and ops.
std::ostream& nsec(std::ostream& out);
std::ostream& usec(std::ostream& out);
std::ostream& msec(std::ostream& out);
std::ostream& sec(std::ostream& out);
std::ostream& ops(std::ostream& out);
std::ostream& kops(std::ostream& out);
std::ostream& mops(std::ostream& out);
std::ostream& gops(std::ostream& out);

} // namespace perfring
