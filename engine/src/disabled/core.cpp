// perfring::disabled: the same functions, doing nothing, so that a game needs no #if.
#include <perfring/perfring.h>
#include <perfring/profiler.hpp>
#include <perfring/report.hpp>

// NOLINTBEGIN(performance-unnecessary-value-param)
namespace perfring {
namespace detail {

struct CaptureData {};

} // namespace detail

// clang-format off
SpanEvent SpanRange::operator[](std::size_t) const noexcept { return {}; }

std::size_t PerfRing::size() const noexcept { return capacity_; }
std::uint64_t PerfRing::next_seq() const noexcept { return store_ != nullptr ? capacity_ : 0; }
PerfRing::Since PerfRing::since(std::uint64_t) const noexcept { return {}; }
const FrameRecord& PerfRing::operator[](std::size_t) const noexcept {
    static constexpr FrameRecord NONE{};
    return NONE;
}

Capture::Capture() noexcept = default;
Capture::~Capture() = default;
Capture::Capture(Capture&&) noexcept = default;
Capture& Capture::operator=(Capture&&) noexcept = default;
std::span<const FrameRecord> Capture::frames() const noexcept { return {}; }
std::span<const Hitch> Capture::hitches() const noexcept { return {}; }
const FrameRecord* Capture::find_frame(std::uint64_t) const noexcept { return nullptr; }
std::span<const PathInfo> Capture::paths() const noexcept { return {}; }
std::string Capture::path_text(std::uint32_t) const { return {}; }
std::span<const std::string_view> Capture::threads() const noexcept { return {}; }
std::span<const HeapSnapshot> Capture::heap_snapshots() const noexcept { return {}; }
std::span<const LatencySummary> Capture::latencies() const noexcept { return {}; }
const Hang* Capture::hang() const noexcept { return nullptr; }
const RunDetails& Capture::details() const noexcept {
    static const RunDetails none;
    return none;
}
const RunSummary& Capture::summary() const noexcept {
    static const RunSummary none;
    return none;
}

Profiler::Profiler() = default;
Profiler::Profiler(const Config&) {}
Profiler::~Profiler() {}
void Profiler::begin_frame() noexcept {}
void Profiler::end_frame() {}
void Profiler::discard_frame() noexcept {}
void Profiler::begin_section(std::string_view, bool) noexcept {}
void Profiler::set_debug_tools(bool) noexcept {}
bool Profiler::debug_tools() const noexcept { return false; }
void Profiler::set_budget_ms(double) noexcept {}
Capture Profiler::capture() const { return {}; }
void Profiler::capture(Capture&, CaptureDetail) const {}
HeapSnapshot Profiler::heap_snapshot() const { return {}; }
void Profiler::on_hitch(std::function<void(const Hitch&)>) {}
std::uint64_t Profiler::current_frame() const noexcept { return 1; }
void Profiler::set_gpu_time(std::uint64_t, std::uint64_t, std::span<const GpuPass>) noexcept {}
void Profiler::set_display(std::string_view, std::uint32_t, std::uint32_t) noexcept {}
void Profiler::set_game_time(double) noexcept {}
void Profiler::set_state(std::string_view, std::string_view) noexcept {}
void Profiler::flush() {}
const PerfRing& Profiler::ring() const noexcept {
    static constexpr PerfRing NONE;
    return NONE;
}

Outcome configure_saving(Profiler&, const SaveSettings&) { return {}; }
Outcome save_report(Profiler&, Screenshot) { return {"perfring is compiled out"}; }
SaveStatus save_status(Profiler&) { return {}; }
std::string png_of(const Capture&) { return {}; }
std::string svg_of(const Capture&) { return {}; }
std::string html_of(const Capture&) { return {}; }
std::string markdown_of(const Capture&) { return {}; }
std::string trace_of(const Capture&) { return {}; }

} // namespace perfring

perfring_span perfring_begin(const char*) { return 0; }
perfring_span perfring_begin_kind(int, const char*) { return 0; }
void perfring_end(perfring_span) {}
void perfring_counter(const char*, double) {}
void perfring_mark(const char*) {}
void perfring_text(const char*) {}
void perfring_name_thread(const char*) {}
void perfring_track_allocation(const void*, size_t) {}
void perfring_track_free(const void*) {}
// clang-format on
// NOLINTEND(performance-unnecessary-value-param)
