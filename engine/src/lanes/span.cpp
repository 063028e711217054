// The hot path: no lock, no allocation and no system call. Anything unusual goes to LaneWriter.
#include <perfring/span.hpp>

#include "base/hints.hpp"
#include "lanes/gpu_span_sink.hpp"
#include "lanes/lane_writer.hpp"
#include "lanes/thread_names.hpp"
#include "os/counter.hpp"

#include <functional>
#include <utility>

namespace perfring::detail {
namespace {

// Kept out of line, so that the fast path needs no stack frame.
[[PERFRING_NOINLINE]] std::uint64_t open_slowly(std::uint32_t site, bool scoped) noexcept {
    return LaneWriter().open(site, scoped);
}

[[PERFRING_NOINLINE]] void close_slowly(std::uint64_t token) noexcept {
    LaneWriter().close(token);
}

bool is_past_limit(const Lane& lane, const Event* at) noexcept {
    return std::greater_equal{}(at, lane.limit.load(std::memory_order_relaxed));
}

[[PERFRING_ALWAYS_INLINE]] inline std::uint64_t open(std::uint32_t site) noexcept {
    ThreadState& thread = this_thread();
    Lane* const lane = thread.lane;
    if (lane == nullptr) [[unlikely]] {
        return open_slowly(site, true);
    }
    Event* const at = lane->next.load(std::memory_order_relaxed);
    if (is_past_limit(*lane, at) || lane->top == &lane->stack.back()) [[unlikely]] {
        return open_slowly(site, true);
    }
    const std::uint64_t token = ++lane->last_token;
    lane->push(thread, token, site);
    lane->write_at(at, {os::read_counter(), thread.allocs, EventType::begin, label_of(site)});
    return token;
}

[[PERFRING_NOINLINE]] std::uint64_t open_new_site(Site& site) noexcept {
    return open(describe_site(site));
}

} // namespace

std::uint64_t open_site(Site& site) noexcept {
    const std::uint32_t id = known_id(site);
    return id != 0 ? open(id) : open_new_site(site);
}

std::uint64_t open_special_site(Site& site) noexcept {
    return open_slowly(site_id(site), true);
}

std::uint64_t open_named(Text name, bool scoped) noexcept {
    const LabelId label = intern_name({name.data, name.size}, SiteKind::span, NamePool::dynamic);
    const std::uint32_t site = pack_site(label);
    return scoped ? open(site) : open_slowly(site, false);
}

void close(std::uint64_t token) noexcept {
    ThreadState& thread = this_thread();
    Lane* const lane = thread.lane;
    if (lane == nullptr) [[unlikely]] {
        close_slowly(token);
        return;
    }
    Event* const at = lane->next.load(std::memory_order_relaxed);
    if (is_past_limit(*lane, at) || lane->top->token != token) [[unlikely]] {
        close_slowly(token);
        return;
    }
    const std::uint64_t ticks = os::read_counter();
    lane->pop(thread);
    lane->write_at(at, {ticks, thread.allocs, EventType::end, 0});
}

void write_counter(Site& site, double value) noexcept {
    LaneWriter().counter(label_of(site_id(site)), value);
}

void write_mark(Site& site) noexcept {
    LaneWriter().mark(label_of(site_id(site)));
}

void write_text(Text text) noexcept {
    LaneWriter().text({text.data, text.size});
}

void set_thread_name(Text name) noexcept {
    const LabelId label = intern_name({name.data, name.size}, SiteKind::mark, NamePool::thread);
    if (std::exchange(this_thread().name, label) == label) {
        return;
    }
    remember_thread_name(label);
    if (this_thread().lane != nullptr) {
        LaneWriter().rename();
    }
}

std::uint64_t open_gpu_site(Site& site) noexcept {
    const BorrowedGpuSink sink;
    return sink ? sink->begin_pass(labels[label_of(site_id(site))].name) : 0;
}

void close_gpu(std::uint64_t token) noexcept {
    if (const BorrowedGpuSink sink; sink) {
        sink->end_pass(token);
    }
}

} // namespace perfring::detail
