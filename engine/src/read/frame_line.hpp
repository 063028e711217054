#pragma once

#include "read/json_fields.hpp"
#include "read/trace_names.hpp"

#include <vector>

namespace perfring::detail {

/// Reads a trace's `frame` lines. They are nearly all of it, so each is walked once, key by key.
class FrameLine {
public:
    FrameLine(RunBuilder& run, const TraceNames& names) : run_(run), names_(names) {}

    void take(const Fields& line);
    /// They last until the next call.
    std::span<const Mark> read_marks(const Fields& line);

private:
    void read_times(const Fields& times, FrameTimes& into);
    void read_spans(Element spans);
    void read_paths(Element paths);
    void read_passes(const Fields& line);
    /// Fills `items` from an object of names and numbers.
    template <class Value, class Item>
    void read_named(Element object, std::string_view key, std::vector<Item>& items,
                    Value Item::* member);

    RunBuilder& run_;
    const TraceNames& names_;
    std::vector<PhaseTime> phases_;
    std::vector<StoredSpan> spans_;
    std::vector<PathTime> times_;
    std::vector<CounterValue> counters_;
    std::vector<Mark> marks_;
    std::vector<GpuPass> passes_;
};

} // namespace perfring::detail
