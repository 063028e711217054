#include <perfring/statistics.hpp>

#include "base/arithmetic.hpp"
#include "base/hints.hpp"
#include "base/labels.hpp"
#include "base/text.hpp"
#include "latency/registry.hpp"
#include "latency/shards.hpp"
#include "os/counter.hpp"
#include "os/memory.hpp"
#include "os/system.hpp"
#include "os/thread_state.hpp"

#include <algorithm>
#include <bit>
#include <cerrno>
#include <cstring>
#include <functional>

namespace perfring {
namespace detail {
namespace {

using Shard = LatencyShards::Shard;
constexpr std::uint8_t SHARED = LatencyShards::SHARED;

/// A bit for each shard index that a thread has taken.
constinit std::atomic<std::uint32_t> shards_taken = 0;

void give_shard_back(void*) {
    shards_taken &= ~(1U << (this_thread().latency_shard - 1U));
    this_thread().latency_shard = SHARED + 1;
}

void take_latency_shard() noexcept {
    static constinit os::ThreadExitHook exit_hook(give_shard_back);
    std::uint32_t taken = shards_taken.load();
    const auto first_free = [&] { return static_cast<std::uint8_t>(std::countr_one(taken)); };
    while (first_free() < SHARED &&
           !shards_taken.compare_exchange_weak(taken, taken | 1U << first_free())) {
    }
    this_thread().latency_shard = first_free() + 1;
    if (first_free() < SHARED) {
        exit_hook.arm(&shards_taken);
    }
}

/// Points `newest` at this shard. Racing threads would pass its cache line back and forth, which
/// costs more than recording. Their samples have no order anyway, so they back off for a while.
[[PERFRING_NOINLINE]] void become_newest(LatencyShards& all, std::uint8_t index) noexcept {
    Shard& shard = all.shards[index];
    const std::uint64_t now_ns = os::steady_ns();
    shard.is_racing = now_ns - shard.claimed_ns < (shard.is_racing ? 50'000U : 1000U);
    if (shard.is_racing) {
        shard.records_to_wait = 127;
    } else {
        shard.claimed_ns = now_ns;
        all.newest.store(index, std::memory_order_relaxed);
    }
}

void record_alone(LatencyShards& all, std::uint8_t index, std::uint64_t ns) noexcept {
    Shard& shard = all.shards[index];
    shard.histogram.record(ns);
    shard.last_ns.store(ns, std::memory_order_relaxed);
    if (shard.records_to_wait != 0) {
        --shard.records_to_wait;
    } else if (all.newest.load(std::memory_order_relaxed) != index) {
        become_newest(all, index);
    }
}

[[PERFRING_NOINLINE]] void record_slowly(LatencyShards& all, std::uint64_t ns) noexcept {
    if (this_thread().latency_shard == 0) {
        take_latency_shard();
    }
    if (this_thread().latency_shard <= SHARED) {
        record_alone(all, this_thread().latency_shard - 1, ns);
        return;
    }
    all.shards[SHARED].histogram.record_shared(ns);
    all.shards[SHARED].last_ns.store(ns, std::memory_order_relaxed);
    all.newest.store(SHARED, std::memory_order_relaxed);
}

/// Combines one figure over all the shards that have samples. 0 if none has.
template <class Combine>
std::uint64_t fold(const LatencyShards* all, std::uint64_t (Histogram::*figure)() const noexcept,
                   Combine combine) noexcept {
    std::optional<std::uint64_t> result;
    for (std::size_t index = 0; all != nullptr && index < all->shards.size(); ++index) {
        if (const Histogram& histogram = all->shards[index].histogram; histogram.count() != 0) {
            result = result ? combine(*result, (histogram.*figure)()) : (histogram.*figure)();
        }
    }
    return result.value_or(0);
}

std::chrono::nanoseconds as_time(std::uint64_t ns) noexcept {
    return std::chrono::nanoseconds(static_cast<std::int64_t>(ns));
}

Outcome outcome_of(int error, std::string_view what, std::string_view cure) {
    return {error == 0 ? ""
                       : Line("cannot ", what, ": ", std::strerror(error), "; ", cure).c_str()};
}

bool counter_is_fit() noexcept {
    static const bool fit = os::counter_is_trustworthy();
    return fit;
}

} // namespace
} // namespace detail

using namespace detail;

LatencyStats::LatencyStats(std::string_view name) noexcept
    : name_(name.empty() ? ""
                         : labels[intern_name(name, SiteKind::counter, NamePool::dynamic)].name),
      shards_(static_cast<LatencyShards*>(os::map_pages(sizeof(LatencyShards)))) {
    if (shards_ != nullptr && !name_.empty()) {
        register_stats(name_, shards_);
    }
}

LatencyStats::~LatencyStats() {
    if (shards_ != nullptr) {
        if (!name_.empty()) {
            unregister_stats(shards_);
        }
        os::unmap_pages(shards_, sizeof(LatencyShards));
    }
}

void LatencyStats::record(std::chrono::nanoseconds time) noexcept {
    const auto ns = static_cast<std::uint64_t>(std::max<std::int64_t>(time.count(), 0));
    const auto index = static_cast<std::uint8_t>(this_thread().latency_shard - 1);
    if (shards_ != nullptr) [[likely]] {
        index < SHARED ? record_alone(*shards_, index, ns) : record_slowly(*shards_, ns);
    }
}

void LatencyStats::reset() noexcept {
    for (std::size_t index = 0; shards_ != nullptr && index < shards_->shards.size(); ++index) {
        if (Shard& shard = shards_->shards[index]; shard.histogram.count() != 0) {
            shard.histogram.clear();
            shard.last_ns.store(0);
            shard.records_to_wait = 0;
        }
    }
}

std::uint64_t LatencyStats::count() const noexcept {
    return fold(shards_, &Histogram::count, std::plus{});
}

std::chrono::nanoseconds LatencyStats::last() const noexcept {
    return as_time(shards_ != nullptr ? shards_->shards[shards_->newest.load()].last_ns.load() : 0);
}

std::chrono::nanoseconds LatencyStats::min() const noexcept {
    return as_time(fold(shards_, &Histogram::min, std::ranges::min));
}

std::chrono::nanoseconds LatencyStats::max() const noexcept {
    return as_time(fold(shards_, &Histogram::max, std::ranges::max));
}

std::chrono::duration<double, std::nano> LatencyStats::mean() const noexcept {
    const auto samples = static_cast<double>(count());
    const auto total_ns = static_cast<double>(fold(shards_, &Histogram::total, std::plus{}));
    return std::chrono::duration<double, std::nano>(samples != 0 ? total_ns / samples : 0);
}

double LatencyStats::throughput() const noexcept {
    const double mean_ns = mean().count();
    return mean_ns > 0 ? 1e9 / mean_ns : 0;
}

std::chrono::nanoseconds LatencyStats::percentile(double percent) const noexcept {
    Histogram sum;
    if (shards_ != nullptr) {
        shards_->add_up(sum);
    }
    const std::uint64_t part =
        percent > 0 ? to_unsigned(std::llround(std::min(percent, 100.0) * 1e4)) : 0;
    return as_time(sum.at_rank(nearest_rank_ppm(sum.count(), part)));
}

Outcome LatencyStats::mlock() {
    return outcome_of(shards_ != nullptr ? os::lock_pages(shards_, sizeof(LatencyShards)) : ENOMEM,
                      "lock the histogram in memory", "it needs 512 KiB of \"ulimit -l\"");
}

Outcome LatencyStats::mbind(int node) {
    return outcome_of(shards_ != nullptr ? os::bind_pages(shards_, sizeof(LatencyShards), node)
                                         : ENOMEM,
                      Line("bind the histogram to node ", Fixed{static_cast<double>(node), 0}),
                      "it needs Linux, and a node that exists");
}

std::uint64_t Monotonic::now() noexcept {
    return os::steady_ns();
}

std::chrono::nanoseconds Monotonic::between(std::uint64_t from, std::uint64_t to) noexcept {
    return as_time(excess(to, from));
}

std::uint64_t MonotonicRaw::now() noexcept {
    return os::raw_ns();
}

std::chrono::nanoseconds MonotonicRaw::between(std::uint64_t from, std::uint64_t to) noexcept {
    return Monotonic::between(from, to);
}

std::uint64_t Rdtsc::now() noexcept {
    return counter_is_fit() ? os::read_counter() : os::steady_ns();
}

std::chrono::nanoseconds Rdtsc::between(std::uint64_t from, std::uint64_t to) noexcept {
    return as_time(
        ticks_to_ns(excess(to, from), counter_is_fit() ? os::counter_rate() : NS_PER_SECOND));
}

} // namespace perfring
