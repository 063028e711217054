#pragma once

#include <cstdint>
#include <string_view>

namespace perfring::detail {

/// A graphics backend's timer. It sets `this_thread().gpu` on the thread that has its context.
class GpuSpanSink {
public:
    GpuSpanSink(const GpuSpanSink&) = delete;
    GpuSpanSink& operator=(const GpuSpanSink&) = delete;

    /// From Profiler::begin_frame(), while recording.
    virtual void begin_frame(std::uint64_t frame) noexcept = 0;
    /// `name` lasts as long as the program. Returns what end_pass() wants, or 0 for no call.
    virtual std::uint64_t begin_pass(std::string_view name) noexcept = 0;
    virtual void end_pass(std::uint64_t token) noexcept = 0;

protected:
    GpuSpanSink() = default;
    ~GpuSpanSink() = default;
};

} // namespace perfring::detail
