#include "analysis/stutter.hpp"

#include "base/arithmetic.hpp"
#include "model/hitch_record.hpp"
#include "model/origin.hpp"

namespace perfring::detail {

std::uint64_t stutter_ns(const Hitch& hitch) noexcept {
    return is_stutter(hitch) && !is_perfrings_own(hitch.origin) ? hitch.lost_ns : 0;
}

std::uint64_t startup_ns(const Hitch& hitch) noexcept {
    return hitch.kind == HitchKind::startup ? hitch.lost_ns + hitch.typical_ns * hitch.frame_count
                                            : 0;
}

Stutter stutter_from_groups(const RunSummary& summary) noexcept {
    Stutter stutter{.play_ns = summary.frame.total_ns};
    for (const HitchGroup& group : summary.hitch_groups) {
        stutter.lost_ns += is_perfrings_own(group.origin) ? 0 : group.lost_ns;
    }
    for (const SectionSummary& section : summary.sections) {
        stutter.play_ns = excess(stutter.play_ns, section.expect_slow ? section.frame.total_ns : 0);
    }
    return stutter;
}

void StutterTally::add(const Hitch& hitch) noexcept {
    lost_ns_[hitch.section] += stutter_ns(hitch);
    startup_ns_[hitch.section] += startup_ns(hitch);
}

void StutterTally::write(RunSummary& summary) const noexcept {
    summary.stutter = {};
    for (std::size_t index = 0; index < summary.sections.size(); ++index) {
        SectionSummary& section = summary.sections[index];
        if (!section.expect_slow) {
            section.stutter = {lost_ns_[index], excess(section.frame.total_ns, startup_ns_[index])};
            summary.stutter.lost_ns += section.stutter.lost_ns;
            summary.stutter.play_ns += section.stutter.play_ns;
        }
    }
}

} // namespace perfring::detail
