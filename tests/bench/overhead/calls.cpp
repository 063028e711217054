// What one call costs, when the caches are warm: a span, an allocation, a latency sample.
#include <perfring/perfring.hpp>

#include "helper.hpp"
#include "measures.hpp"
#include "os/counter.hpp"
#include "table.hpp"
#include "work.hpp"

#include <algorithm>
#include <atomic>
#include <barrier>
#include <cstdlib>
#include <random>
#include <thread>

namespace overhead {
namespace {

/// A second thread, which does the same work at the same moment.
class Pair {
public:
    Pair() : thread_([this] { follow(); }) {}
    ~Pair() {
        work_ = nullptr;
        turn_.arrive_and_wait();
        thread_.join();
    }
    Pair(const Pair&) = delete;
    Pair& operator=(const Pair&) = delete;

    /// The mean of the two threads' times.
    double time_ns(const std::function<void()>& work) {
        work_ = &work;
        turn_.arrive_and_wait();
        const double own_ns = time_together();
        turn_.arrive_and_wait();
        return (own_ns + other_ns_) / 2;
    }

private:
    double time_together() {
        // Waking takes longer than the work, so each spins until both are running.
        for (const unsigned both = (ready_++ | 1U) + 1; ready_ < both;) {
        }
        return overhead::time_ns(*work_);
    }
    void follow() {
        for (turn_.arrive_and_wait(); work_ != nullptr; turn_.arrive_and_wait()) {
            other_ns_ = time_together();
            turn_.arrive_and_wait();
        }
    }

    const std::function<void()>* work_ = nullptr;
    double other_ns_ = 0;
    std::atomic<unsigned> ready_ = 0;
    std::barrier<> turn_{2};
    std::thread thread_;
};

[[gnu::noinline]] void read_counter_twice_a_span() {
    for (int span = 0; span < SPANS; ++span) {
        const std::uint64_t begin = perfring::detail::os::read_counter();
        const std::uint64_t end = perfring::detail::os::read_counter();
        asm volatile("" : : "r"(begin), "r"(end));
    }
}

[[gnu::noinline]] void record_spans() {
    OVERHEAD_SPANS(PERFRING_SPAN, SPANS)
}

/// churn()'s sizes, of which 250,000 are live at a time. They are replaced in no order, so that few
/// are in any cache.
template <class Allocate, class Release>
class LargeHeap {
public:
    LargeHeap(Allocate allocate, Release release) : allocate_(allocate), release_(release) {
        for (void*& block : blocks_) {
            block = allocate_(next_size());
        }
    }
    ~LargeHeap() { std::ranges::for_each(blocks_, release_); }
    LargeHeap(const LargeHeap&) = delete;
    LargeHeap& operator=(const LargeHeap&) = delete;

    [[gnu::noinline]] void churn() {
        for (int step = 0; step < 20'000; ++step) {
            void*& block = blocks_[random_() % blocks_.size()];
            release_(block);
            block = allocate_(next_size());
        }
    }

private:
    std::size_t next_size() { return 16 + random_() % 497; }

    Allocate allocate_;
    Release release_;
    std::minstd_rand random_{1};
    std::vector<void*> blocks_ = std::vector<void*>(250'000);
};

/// It listens on every interface, so it runs where there is no network.
constexpr const char* TRACY = "TRACY_ONLY_LOCALHOST=1 TRACY_ONLY_IPV4=1 TRACY_NO_SYS_TRACE=1 "
                              "unshare --map-root-user --net '" OVERHEAD_TRACY "' 2>/dev/null";

void measure_beside_tracy(const Work& reads, const Work& on_thread, const Work& collected) {
    Helper tracy(TRACY);
    const bool has_tracy = tracy.try_to_ask().has_value();
    // With no viewer Tracy keeps every span, which bounds the rounds.
    auto ns = sample(500, {{"reads", reads},
                           {"thread", on_thread},
                           {"all", collected},
                           {"tracy thread", [&] { return has_tracy ? tracy.ask('r') : 0; }},
                           {"tracy all", [&] { return has_tracy ? tracy.ask('c') : 0; }}});
    row("Two counter reads, in ns", scaled(ns["reads"], 1.0 / SPANS));
    row("Span on its thread, in such pairs", ratio(ns["thread"], ns["reads"]), 1.10);
    row("Span with collection and analysis, all threads' CPU time", ratio(ns["all"], ns["reads"]),
        1.6);
    if (has_tracy) {
        row("Tracy's on its thread", ratio(ns["tracy thread"], ns["reads"]));
        row("Tracy's, all threads' CPU time", ratio(ns["tracy all"], ns["reads"]));
        row("Span with collection, as a share of Tracy's", ratio(ns["all"], ns["tracy all"]), 0.5);
    } else {
        skip("Span with collection, as a share of Tracy's", "it needs Tracy, and unshare");
    }
}

} // namespace

void measure_spans() {
    perfring::Profiler profiler({.max_spans = std::size_t{2} * SPANS, .stacks = false});
    profiler.begin_frame();
    const auto end_frame = [&](std::size_t spans) {
        profiler.end_frame();
        require(profiler.ring()[profiler.ring().size() - 1].spans.size() == spans,
                "spans were dropped");
    };
    const Work reads = [] { return time_ns(read_counter_twice_a_span); };
    const Work on_thread = [&] {
        const double ns = time_ns(record_spans);
        end_frame(SPANS);
        return ns;
    };
    measure_beside_tracy(reads, on_thread, [&] {
        return time_ns(
            [&] {
                record_spans();
                end_frame(SPANS);
            },
            CLOCK_PROCESS_CPUTIME_ID);
    });

    Pair pair;
    auto ns =
        sample(1000, {{"one", on_thread},
                      {"two",
                       [&] {
                           const double both_ns = pair.time_ns(record_spans);
                           end_frame(std::size_t{2} * SPANS);
                           return both_ns;
                       }},
                      {"reads", reads},
                      {"two reads", [&] { return pair.time_ns(read_counter_twice_a_span); }}});
    row("Span on each of two busy threads, against one", ratio(ns["two"], ns["one"]), 1.15);
    row("Bare counter reads, likewise", ratio(ns["two reads"], ns["reads"]));

    profiler.set_debug_tools(false);
    ns = sample(1000, {{"reads", reads}, {"off", [] { return time_ns(record_spans); }}});
    row("Span with debug tools off, in pairs of counter reads", ratio(ns["off"], ns["reads"]),
        0.07);
}

void measure_allocations() {
    const perfring::Profiler profiler({.stacks = false});
    const auto counted_new = [](std::size_t size) { return ::operator new(size); };
    const auto counted_delete = [](void* block) { ::operator delete(block); };
    const auto plain_malloc = [](std::size_t size) { return std::malloc(size); };
    const auto plain_free = [](void* block) { std::free(block); };
    const auto counted = [&] { churn(counted_new, counted_delete); };
    const auto plain = [&] { churn(plain_malloc, plain_free); };
    Pair pair;
    auto ns = sample(500, {{"counted", [&] { return time_ns(counted); }},
                           {"plain", [&] { return time_ns(plain); }},
                           {"two counted", [&] { return pair.time_ns(counted); }},
                           {"two plain", [&] { return pair.time_ns(plain); }}});
    std::uint64_t allocs = 0;
    for (const perfring::TagRow& tag : profiler.heap_snapshot().tags) {
        allocs += tag.allocs;
    }
    require(allocs >= std::uint64_t{500} * 3 * 20'000, "allocations were not counted");
    row("Counted new and delete, against malloc and free", ratio(ns["counted"], ns["plain"]), 1.7);
    row("The same on two threads", ratio(ns["two counted"], ns["two plain"]), 1.7);

    LargeHeap counted_heap(counted_new, counted_delete);
    LargeHeap plain_heap(plain_malloc, plain_free);
    ns = sample(200, {{"counted", [&] { return time_ns([&] { counted_heap.churn(); }); }},
                      {"plain", [&] { return time_ns([&] { plain_heap.churn(); }); }}});
    row("The same with 250,000 live blocks", ratio(ns["counted"], ns["plain"]), 1.15);
}

void measure_stats() {
    const std::vector<std::int64_t> times = latencies_ns();
    perfring::Monotonic::Stats stats;
    const auto record = [&] {
        for (const std::int64_t ns : times) {
            stats.record(std::chrono::nanoseconds(ns));
        }
    };
    Helper hdr("'" OVERHEAD_HDR "'");
    const bool has_hdr = hdr.try_to_ask().has_value();
    Pair pair;
    auto ns = sample(500, {{"one", [&] { return time_ns(record); }},
                           {"two", [&] { return pair.time_ns(record); }},
                           {"hdr", [&] { return has_hdr ? hdr.ask() : 0; }}});
    require(stats.count() == times.size() * 3 * 550, "samples were lost");
    if (has_hdr) {
        row("Stats::record, against HdrHistogram_c's plain record", ratio(ns["one"], ns["hdr"]), 1);
    } else {
        skip("Stats::record, against HdrHistogram_c's plain record", "it needs HdrHistogram_c");
    }
    row("Stats::record on two threads, against one", ratio(ns["two"], ns["one"]), 1.3);
}

} // namespace overhead
