// What held the heap and what grew, by tag and by site: for `perfring heap`, the page and
// `compare`.
#pragma once

#include <perfring/capture.hpp>

#include "report/report_table.hpp"

#include <string>
#include <vector>

namespace perfring::detail {

/// A site over a stretch of a run. Its figures are estimates.
struct SiteFigures {
    SiteRow row{}; ///< at the stretch's end; its rate is of the whole stretch, where that is known
    std::optional<std::int64_t> change_bytes{};
};

/// The part of a run between two of its snapshots, which may be the same one.
class HeapStretch {
public:
    /// Each end is the last snapshot by that frame, or else the first. The capture must have one.
    explicit HeapStretch(const Capture& capture, std::uint64_t from_frame = 0,
                         std::uint64_t to_frame = UINT64_MAX) noexcept;

    [[nodiscard]] const HeapSnapshot& from() const noexcept { return snapshots_.front(); }
    [[nodiscard]] const HeapSnapshot& to() const noexcept { return snapshots_.back(); }
    /// The frame that the sites' changes are since, or 0 if they have none.
    [[nodiscard]] std::uint64_t sites_since() const noexcept;
    /// By live bytes. A site that is listed only at the start has none left.
    [[nodiscard]] std::vector<SiteFigures> sites() const;

private:
    [[nodiscard]] const HeapSnapshot* first_with_sites() const noexcept;

    std::span<const HeapSnapshot> snapshots_;
};

/// "spawn_debris (debris.cpp:41)", printable.
[[nodiscard]] std::string site_name(const SiteRow& site);
/// The sites that hold, allocate or grew most.
[[nodiscard]] ReportTable sites_table(const HeapStretch& stretch);

[[nodiscard]] std::string heap_report(const Capture& capture, const HeapStretch& stretch);
[[nodiscard]] std::string heap_json(const Capture& capture, const HeapStretch& stretch);

} // namespace perfring::detail
