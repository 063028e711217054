#include "lanes/loss_report.hpp"

#include "heap/ledger.hpp"
#include "heap/site_sampling.hpp"

#include <utility>

namespace perfring::detail {
namespace {

Count spans(std::uint64_t count) noexcept {
    return {count, "span", "spans"};
}

std::uint64_t take_count(std::atomic<std::uint64_t>& count) noexcept {
    return count.load(std::memory_order_relaxed) != 0 ? count.exchange(0) : 0;
}

} // namespace

LossReport::LossReport(Diagnostics& diagnostics, SharedState& shared) noexcept
    : diagnostics_(diagnostics), shared_(shared), names_seen_(names_lost.load()) {}

LossReport::Taken LossReport::take(Fault fault) noexcept {
    FaultCount& entry = shared_.faults[static_cast<std::size_t>(fault)];
    return {take_count(entry.count), {labels[entry.label.load()].name}};
}

void LossReport::report_misuse() noexcept {
    const Taken missing = take(Fault::missing_end);
    losses_.misuses += report(missing.count, "missing-end", "span \"", missing.name,
                              "\" was never ended; match each begin_span with an end_span");
    losses_.misuses += report(take(Fault::extra_end).count, "extra-end",
                              "a span was ended twice, or after the span around it; "
                              "end each once, innermost first");
    losses_.misuses += report(take(Fault::end_on_other_thread).count, "end-on-other-thread",
                              "a span was ended on another thread than it began on; "
                              "end it before a job or coroutine moves");
}

void LossReport::after_discard() noexcept {
    report_misuse();
    static_cast<void>(take(Fault::too_deep));
    static_cast<void>(take(Fault::value_dropped));
    static_cast<void>(take(Fault::no_buffer));
    take_count(spans_without_lane);
}

void LossReport::clock_fault(std::uint64_t count) noexcept {
    losses_.clock_faults += report(count, "clock-fault",
                                   "the clock stepped back, or differs between threads; the "
                                   "times were clamped. Give Config::clock a steady one");
}

void LossReport::value_dropped(std::uint64_t count, std::string_view name) noexcept {
    losses_.values +=
        report(count, "value-dropped", "\"", Printable{name}, "\" was dropped: a frame keeps ",
               MAX_COUNTERS, " finite counters, ", MAX_MARKS, " marks, ", MAX_PHASES,
               " phases and ", MAX_GPU_PASSES, " GPU passes, while its thread's buffer has room");
}

void LossReport::report_heap() noexcept {
    losses_.heap_blocks = blocks_not_counted.load(std::memory_order_relaxed);
    report(losses_.heap_blocks, "heap-undercounted",
           Count{losses_.heap_blocks, "block is", "blocks are"},
           " not in the heap's figures: there was no memory for their table");
    const SiteTable* const sites = site_table();
    losses_.site_samples = sites != nullptr ? sites->overflows() : 0;
    report(losses_.site_samples, "sites-overflow", "allocations come from over ",
           SiteTable::MOST_STACKS, " call stacks, so the site of each new one is ", OVERFLOW_NAME);
    if (const char* const why = why_malloc_is_uncounted.load(std::memory_order_relaxed)) {
        diagnostics_.say("malloc-uncounted", "malloc is not counted, since ", why);
    }
}

std::uint64_t LossReport::after_frame(Collector& collector) noexcept {
    const FrameFaults& faults = collector.faults();
    report_misuse();
    clock_fault(faults.clock);
    value_dropped(faults.values, faults.value_name);
    const Taken unwritten = take(Fault::value_dropped);
    value_dropped(unwritten.count, unwritten.name.text);

    report(faults.lane_full, "thread-buffer-full", "thread \"", Printable{faults.full_thread},
           "\" lost ", spans(faults.lane_full), "; raise Config::thread_buffer_bytes");
    report(faults.over_max_spans, "too-many-spans", "a frame left out ",
           spans(faults.over_max_spans),
           ", which still count in its totals; raise Config::max_spans");
    const std::uint64_t merged = collector.paths.take_merged_roots();
    losses_.names += merged;
    report(faults.without_path + merged, "too-many-paths", spans(faults.without_path + merged),
           " on new call paths counted as the span around, or as ", OVERFLOW_NAME,
           "; raise Config::max_paths");
    const Taken deep = take(Fault::too_deep);
    report(deep.count, "too-deep", "lost ", spans(deep.count), " nested over ", MAX_DEPTH,
           " deep, such as \"", deep.name, "\"; put the span outside the recursion");
    const std::uint64_t laneless = take_count(spans_without_lane);
    const std::uint64_t unbuffered = take(Fault::no_buffer).count;
    if (laneless != 0 && all_lanes().size() == MAX_LANES) {
        diagnostics_.say("too-many-threads", "lost ", spans(laneless), ": only ", MAX_LANES,
                         " threads can record at once");
    } else if (laneless + unbuffered != 0) {
        diagnostics_.say("no-thread-buffer", "lost ", spans(laneless + unbuffered),
                         ": there is no memory for a thread's buffer; lower "
                         "Config::thread_buffer_bytes");
    }
    const std::uint64_t uncollected = deep.count + laneless + unbuffered;
    losses_.spans += faults.lane_full + faults.over_max_spans + faults.without_path + uncollected;

    report_heap();

    const std::uint64_t names_now = names_lost.load(std::memory_order_relaxed);
    const std::uint64_t names =
        names_now - std::exchange(names_seen_, names_now) + collector.paths.take_overflows();
    losses_.names +=
        report(names, "name-overflow", "a name was cut to ", MAX_NAME_BYTES, " bytes or became ",
               OVERFLOW_NAME, "; keep numbers out of names, or raise Config::max_paths");
    return uncollected;
}

} // namespace perfring::detail
