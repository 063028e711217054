#pragma once

#include "stacks/site_watch.hpp"

#include <mutex>

namespace perfring::detail::stacks {

/// Has a SiteWatch read the sites now and then on the resolver's thread, and hands them to others.
class SitePublisher {
public:
    /// It turns sampling on, if it can.
    explicit SitePublisher(Unwinder& unwinder);

    /// On the frame thread.
    void begin_frame(std::uint64_t frame) noexcept;
    /// Any thread. Sets `sites` to the newest list, unless that would mean waiting.
    void update(std::shared_ptr<const SiteList>& sites) noexcept;

    // For the resolver's thread, which must be the only one using the Unwinder.

    /// Call it several times a second.
    void work(const std::function<bool()>& must_stop);
    [[nodiscard]] std::optional<AllocationSite> site_of_burst(const StackQuestion& question,
                                                              std::uint64_t frame_start_ns);

private:
    std::optional<SiteWatch> watch_;
    std::atomic<std::uint16_t> frame_thread_ = 0; // its AllocationDice::number()
    std::atomic<std::uint64_t> frame_ = 0;
    std::uint64_t next_reading_ns_ = 0;
    std::uint64_t read_in_frame_ = 1; // nothing is read until the first frame has ended
    /// It waits until its frame has ended. After the last frame a game frees everything.
    std::shared_ptr<const SiteList> pending_;
    std::mutex mutex_;
    std::shared_ptr<const SiteList> published_;
};

} // namespace perfring::detail::stacks
