#include <perfring/capture.hpp>

#include "model/capture_data.hpp"
#include "model/path_text.hpp"
#include "os/own_allocations.hpp"

#include <algorithm>

namespace perfring {
namespace {

/// Only for an empty Capture, so that perfring's own threads never get here. The first call
/// registers a destructor, and a child that the game forks at that moment would hang in `exit`.
template <class Value>
const Value& empty_value() noexcept {
    static const Value none;
    return none;
}

} // namespace

Capture::Capture() noexcept = default;
Capture::~Capture() = default;
Capture::Capture(Capture&& other) noexcept = default;
Capture& Capture::operator=(Capture&& other) noexcept = default;

detail::CaptureData& data_of(Capture& capture) {
    if (!capture.data_) {
        const detail::OwnAllocations own;
        capture.data_ = std::make_unique<detail::CaptureData>();
    }
    return *capture.data_;
}

const detail::CaptureData* data_if_any(const Capture& capture) noexcept {
    return capture.data_.get();
}

const RunDetails& Capture::details() const noexcept {
    return data_ ? data_->details : empty_value<RunDetails>();
}

const RunSummary& Capture::summary() const noexcept {
    return data_ ? data_->summary : empty_value<RunSummary>();
}

std::span<const FrameRecord> Capture::frames() const noexcept {
    return data_ ? data_->frames : std::span<const FrameRecord>();
}

std::span<const Hitch> Capture::hitches() const noexcept {
    return data_ ? data_->hitches : std::span<const Hitch>();
}

std::span<const PathInfo> Capture::paths() const noexcept {
    return data_ ? data_->paths : std::span<const PathInfo>();
}

std::span<const std::string_view> Capture::threads() const noexcept {
    return data_ ? data_->threads : std::span<const std::string_view>();
}

std::span<const HeapSnapshot> Capture::heap_snapshots() const noexcept {
    return data_ ? data_->heap_snapshots : std::span<const HeapSnapshot>();
}

std::span<const LatencySummary> Capture::latencies() const noexcept {
    return data_ ? data_->latencies : std::span<const LatencySummary>();
}

const Hang* Capture::hang() const noexcept {
    if (!data_) {
        return nullptr;
    }
    const std::optional<Hang>& hang = data_->hang;
    return hang ? &*hang : nullptr;
}

const FrameRecord* Capture::find_frame(std::uint64_t frame) const noexcept {
    const FrameRecord* found = nullptr;
    const auto look_in = [&](std::span<const FrameRecord> records) {
        const auto place = std::ranges::lower_bound(records, frame, {}, &FrameRecord::frame);
        if (place != records.end() && place->frame == frame &&
            (found == nullptr || (place->has_detail && !found->has_detail))) {
            found = &*place;
        }
    };
    look_in(frames());
    for (const Hitch& hitch : hitches()) {
        look_in(hitch.frames);
    }
    return found;
}

std::string Capture::path_text(std::uint32_t path) const {
    if (path >= paths().size()) {
        return {};
    }
    std::string text(detail::path_bytes(paths(), path), '\0');
    detail::TextWriter writer(text.data(), text.size() + 1);
    detail::write_path(writer, paths(), path, text.size());
    return text;
}

} // namespace perfring
