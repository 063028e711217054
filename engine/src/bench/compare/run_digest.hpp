#pragma once

#include <perfring/capture.hpp>

#include "bench/compare/run_metric.hpp"
#include "report/suspects.hpp"

#include <array>
#include <map>
#include <vector>

namespace perfring::detail {

/// The little that a comparison needs of a run. Each Capture is reduced to one and then freed.
struct RunDigest {
    using ByName = std::map<std::string, double>;

    RunDigest() = default;
    explicit RunDigest(const Capture& capture);

    /// Over the whole run, even if its first frames are no longer in memory.
    [[nodiscard]] std::optional<double> figure(const RunMetric& metric) const;
    /// The same for `count` of the values(), from `first` on.
    [[nodiscard]] double block_figure(const RunMetric& metric, std::size_t first,
                                      std::size_t count) const;
    /// One for each frame in memory, in order. For stutter it is the milliseconds that a hitch
    /// lost, at its worst frame, and for hitches it is 1 there.
    [[nodiscard]] const std::vector<double>& values(const RunMetric& metric) const noexcept {
        return series[static_cast<std::size_t>(metric.series)];
    }

    RunDetails details{};
    std::array<std::vector<double>, RunMetric::SERIES_COUNT> series{};
    std::array<TimeStats, 3> whole{}; ///< for each series of times
    Stutter stutter{};
    std::uint64_t hitch_count = 0;
    ByName span_ms{};     ///< self time per frame, without waits
    ByName function_ms{}; ///< likewise
    ByName tag_bytes{};   ///< live at the end
    ByName tag_allocs{};  ///< per frame
    ByName site_bytes{};  ///< these two are estimates
    ByName site_allocs{};
    ByName hitches{}; ///< how many each span had
    /// The groups of hitches, and the same with each span's groups taken as one.
    std::vector<SuspectTotal> groups{};
    std::vector<SuspectTotal> span_groups{};

private:
    void add_frames(const Capture& capture);
    void add_spans(const Capture& capture);
    void add_heap(const Capture& capture);
    void add_groups(const Capture& capture);
};

} // namespace perfring::detail
