#include "stacks/site_publisher.hpp"

#include "heap/ledger.hpp"
#include "heap/site_sampling.hpp"

namespace perfring::detail::stacks {

SitePublisher::SitePublisher(Unwinder& unwinder) {
    start_site_sampling();
    if (SiteTable* const table = site_table()) {
        watch_.emplace(*table, unwinder);
    }
}

void SitePublisher::begin_frame(std::uint64_t frame) noexcept {
    frame_.store(frame, std::memory_order_relaxed);
    const HeapShard* const shard = this_thread().shard;
    frame_thread_.store(shard != nullptr ? shard->dice.number() : 0, std::memory_order_relaxed);
}

void SitePublisher::update(std::shared_ptr<const SiteList>& sites) noexcept {
    if (const std::unique_lock lock(mutex_, std::try_to_lock); lock) {
        sites = published_;
    }
}

void SitePublisher::work(const std::function<bool()>& must_stop) {
    const std::uint64_t frame = frame_.load();
    if (!watch_ || frame <= read_in_frame_ || !ledger_is_in_use()) {
        return;
    }
    if (pending_) {
        const std::scoped_lock lock(mutex_);
        published_.swap(pending_);
    }
    pending_.reset();
    const std::uint64_t now_ns = os::steady_ns();
    if (now_ns < next_reading_ns_) {
        return;
    }
    if (std::optional<SiteList> list = watch_->read(now_ns, frame - 1, must_stop)) {
        pending_ = std::make_shared<SiteList>(std::move(*list));
        read_in_frame_ = frame_.load();
        next_reading_ns_ = (now_ns / GrowthWatch::SAMPLE_NS + 1) * GrowthWatch::SAMPLE_NS;
    }
}

std::optional<AllocationSite> SitePublisher::site_of_burst(const StackQuestion& question,
                                                           std::uint64_t frame_start_ns) {
    return watch_ ? watch_->site_of_burst(question, frame_start_ns, frame_thread_.load())
                  : std::nullopt;
}

} // namespace perfring::detail::stacks
