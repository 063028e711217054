#include "read/frame_line.hpp"

#include "trace/vocabulary.hpp"

#include <algorithm>

namespace perfring::detail {
namespace {

HeapCounts read_heap(const Fields& heap) {
    HeapCounts counts;
    heap.walk([&](Key key, Element value) {
        if (key == "live_bytes") {
            counts.live_bytes = as<std::uint64_t>(value, key.text);
        } else if (key == "peak_bytes") {
            counts.peak_bytes = as<std::uint64_t>(value, key.text);
        } else if (key == "allocs") {
            counts.allocs = as<std::uint64_t>(value, key.text);
        } else if (key == "profiler_bytes") {
            counts.profiler_bytes = as<std::uint64_t>(value, key.text);
        } else if (key == "frame_thread_allocs") {
            counts.frame_thread_allocs = as<std::uint64_t>(value, key.text);
        }
    });
    return counts;
}

} // namespace

template <class Value, class Item>
void FrameLine::read_named(Element object, std::string_view key, std::vector<Item>& items,
                           Value Item::* member) {
    std::size_t count = 0;
    for (const simdjson::dom::key_value_pair field : as<simdjson::dom::object>(object, key)) {
        Item& item = count < items.size() ? items[count] : items.emplace_back();
        // The last frame mostly had the same names in the same places.
        item.name = item.name == field.key ? item.name : run_.keep(field.key);
        item.*member = as<Value>(field.value, key);
        ++count;
    }
    items.resize(count);
}

void FrameLine::read_times(const Fields& times, FrameTimes& into) {
    std::optional<std::uint64_t> frame_ns;
    std::optional<std::uint64_t> busy_ns;
    simdjson::dom::array shares;
    bool has_shares = false;
    times.walk([&](Key key, Element value) {
        if (key == "frame_ns") {
            frame_ns = as<std::uint64_t>(value, key.text);
        } else if (key == "busy_ns") {
            busy_ns = as<std::uint64_t>(value, key.text);
        } else if (key == "gpu_ns") {
            into.gpu_ns = as<std::uint64_t>(value, key.text);
        } else if (key == "phases") {
            read_named(value, key.text, phases_, &PhaseTime::ns);
            into.phases = phases_;
        } else if (key == "phases_busy_ns") {
            shares = as<simdjson::dom::array>(value, key.text);
            has_shares = true;
        }
    });
    if (!frame_ns) {
        refuse_missing("frame_ns");
    }
    into.frame_ns = *frame_ns;
    into.busy_ns = busy_ns.value_or(*frame_ns);
    for (PhaseTime& phase : phases_) {
        phase.busy_ns = phase.ns;
    }
    if (has_shares) {
        auto share = shares.begin();
        for (std::size_t index = 0; index < phases_.size() && share != shares.end(); ++share) {
            phases_[index++].busy_ns = as<std::uint64_t>(*share, "phases_busy_ns");
        }
    }
}

void FrameLine::read_spans(Element spans) {
    for (const Element item : as<simdjson::dom::array>(spans, "spans")) {
        const auto [id, thread, start_ns, ns, flags] = row_of<5>(item, "spans");
        const std::uint32_t path = names_.path(id);
        run_.meet_thread(thread);
        spans_.push_back({start_ns, start_ns + ns, path, static_cast<std::uint16_t>(thread),
                          static_cast<std::uint8_t>(run_.depth_of(path)),
                          static_cast<std::uint8_t>(flags)});
    }
}

void FrameLine::read_paths(Element paths) {
    for (const Element item : as<simdjson::dom::array>(paths, "paths")) {
        const auto [id, calls, total_ns, self_ns, allocs] = row_of<5>(item, "paths");
        times_.push_back({names_.path(id), narrow(calls), total_ns, self_ns, allocs});
    }
    if (!std::ranges::is_sorted(times_, {}, &PathTime::path)) {
        std::ranges::sort(times_, {}, &PathTime::path);
    }
    if (std::ranges::adjacent_find(times_, {}, &PathTime::path) != times_.end()) {
        throw Damage("\"paths\" has a path twice");
    }
}

void FrameLine::read_passes(const Fields& line) {
    passes_.clear();
    line.each("gpu_passes", [&](const Fields& pass) {
        passes_.push_back({run_.keep(pass.text("name")), pass.number("start_ns"), pass.number("ns"),
                           narrow(pass.number("depth"))});
    });
}

std::span<const Mark> FrameLine::read_marks(const Fields& line) {
    marks_.clear();
    line.each("marks", [&](const Fields& mark) {
        run_.meet_thread(mark.number("thread"));
        marks_.push_back(
            {run_.keep(mark.text("name")), mark.number("at_ns"), narrow(mark.number("thread"))});
    });
    return marks_;
}

void FrameLine::take(const Fields& line) {
    FrameRecord frame{.has_detail = false};
    bool has_number = false;
    bool has_times = false;
    bool is_context = false;
    spans_.clear();
    times_.clear();
    line.walk([&](Key key, Element value) {
        const auto number = [&] { return as<std::uint64_t>(value, key.text); };
        if (key == "frame") {
            frame.frame = number();
            has_number = true;
        } else if (key == "start_ns") {
            frame.start_ns = number();
        } else if (key == "times") {
            frame.times = {};
            read_times(Fields(value, key.text), frame.times);
            has_times = true;
        } else if (key == "spans_dropped") {
            frame.spans_dropped = number();
        } else if (key == "heap") {
            frame.heap = read_heap(Fields(value, key.text));
        } else if (key == "status") {
            frame.status = choice_of<FrameStatus>(as<std::string_view>(value, key.text), STATUSES);
        } else if (key == "budget_ns") {
            frame.budget_ns = number();
        } else if (key == "typical_ns") {
            frame.typical_ns = number();
        } else if (key == "profiler_ns") {
            frame.profiler_ns = number();
        } else if (key == "counters") {
            read_named(value, key.text, counters_, &CounterValue::value);
            frame.counters = counters_;
        } else if (key == "budget_inferred") {
            frame.budget_inferred = as<bool>(value, key.text);
        } else if (key == "section") {
            frame.section = names_.section(number());
        } else if (key == "gpu_passes") {
            read_passes(line);
            frame.gpu_passes = passes_;
        } else if (key == "spans") {
            read_spans(value);
            frame.has_detail = true;
        } else if (key == "paths") {
            read_paths(value);
        } else if (key == "marks") {
            frame.marks = read_marks(line);
        } else if (key == "context") {
            is_context = as<bool>(value, key.text);
        }
    });
    if (!has_number || !has_times) {
        refuse_missing(has_number ? "times" : "frame");
    }
    frame.paths = std::span(times_).first(frame.has_detail ? times_.size() : 0);
    if (is_context) {
        run_.add_context(frame, spans_);
    } else {
        run_.add_frame(frame, spans_);
    }
}

} // namespace perfring::detail
