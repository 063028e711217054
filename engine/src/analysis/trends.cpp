#include "analysis/trends.hpp"

#include <algorithm>
#include <utility>

namespace perfring::detail {
namespace {

bool is_games_work(const PathInfo& path) noexcept {
    return !path.idle && path.kind != SpanKind::join && path.kind != SpanKind::profiler;
}

/// The one of `others` that rises at about the rate of `trend`, or null if none or several do.
const Trend* only_match(const Trend& trend, const Trends& others) noexcept {
    const auto matches = [&](const Trend& other) {
        return slope_of(other) > slope_of(trend) / 2 && slope_of(other) < slope_of(trend) * 2;
    };
    return std::ranges::count_if(others.items(), matches) == 1
               ? &*std::ranges::find_if(others.items(), matches)
               : nullptr;
}

const Trend* partner_of(const Trend& trend, const Trends& own, const Trends& others) noexcept {
    const Trend* const partner = only_match(trend, others);
    return partner != nullptr && only_match(*partner, own) == &trend ? partner : nullptr;
}

} // namespace

void SpanTrends::clear_interval() noexcept {
    std::ranges::fill(totals_ns_, 0);
    frames_ = interval_ns_ = 0;
}

bool SpanTrends::add(const FrameRecord& frame, std::span<const PathInfo> paths) noexcept {
    if (std::exchange(section_, frame.section) != frame.section) {
        watch_.restart();
        clear_interval();
    }
    if (frame.status == FrameStatus::pause || frame.status == FrameStatus::expected_slow) {
        return false;
    }
    interval_ns_ += frame.times.frame_ns;
    // One long hitch would outweigh seconds of healthy frames.
    if (frame.status != FrameStatus::hitch) {
        ++frames_;
        totals_ns_[UNTRACKED_PATH] += frame.paths.empty() ? frame.times.busy_ns : 0;
        for (const PathTime& time : frame.paths) {
            totals_ns_[time.path] += is_games_work(paths[time.path]) ? time.self_ns : 0;
        }
    }
    if (interval_ns_ < RiseWatch::INTERVAL_NS || frames_ == 0) {
        return false;
    }
    watch_.add_interval(std::span(totals_ns_).first(paths.size()), frames_, interval_ns_);
    clear_interval();
    return true;
}

Trends SpanTrends::trends() const noexcept {
    Trends trends;
    for (const RiseWatch::Rises rises = watch_.rises();
         const RiseWatch::Rise& rise : rises.items()) {
        trends.add({.path = rise.id,
                    .from_ns = rise.from_ns,
                    .to_ns = rise.to_ns,
                    .over_ns = rise.over_ns});
    }
    return trends;
}

Trends merge_trends(const Trends& spans, const Trends& functions) noexcept {
    Trends merged;
    for (const Trend& span : spans.items()) {
        Trend both = span;
        if (const Trend* const function = partner_of(span, spans, functions)) {
            both.function = function->function;
            both.file = function->file;
            both.line = function->line;
        }
        merged.add(both);
    }
    for (const Trend& function : functions.items()) {
        if (partner_of(function, functions, spans) == nullptr) {
            merged.add(function);
        }
    }
    std::ranges::sort(merged.items(), std::greater{},
                      [](const Trend& trend) { return trend.to_ns - trend.from_ns; });
    return merged;
}

std::optional<HeapGrowth> heap_growth_for(const Trend& trend, std::span<const HeapGrowth> growing,
                                          std::span<const PathInfo> paths) noexcept {
    for (std::uint32_t path = trend.path; path != 0; path = paths[path].parent) {
        if (const auto own = std::ranges::find(growing, paths[path].name, &HeapGrowth::name);
            own != growing.end()) {
            return *own;
        }
    }
    return growing.empty() ? std::nullopt : std::optional(growing.front());
}

} // namespace perfring::detail
