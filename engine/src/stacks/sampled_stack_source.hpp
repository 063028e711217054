#pragma once

#include "stacks/frame_watcher.hpp"
#include "stacks/function_watch.hpp"
#include "stacks/hitch_explainer.hpp"
#include "stacks/profile_builder.hpp"
#include "stacks/sample_store.hpp"
#include "stacks/site_publisher.hpp"
#include "stacks/throttle_meter.hpp"

#include <mutex>

namespace perfring::detail::stacks {

/// The StackSource that perfring::stacks gives a Profiler. It connects three threads, through
/// queues that never wait. The frame thread is sampled by the FlightRecorder, and asks a question
/// about each hitch. The FrameWatcher's thread looks closer at frames that need it. The resolver
/// thread turns snapshots into samples, and answers.
///
/// Unwinding is slow, so the snapshots of healthy frames wait in their queue. Most are thrown away
/// unread, unless a hitch comes soon after or someone is looking at the profile. The rest show
/// where the run's time goes, and whether that is rising.
class SampledStackSource final : public StackSource {
public:
    /// Makes one and starts its threads.
    [[nodiscard]] static std::shared_ptr<StackSource> make(const Config& config);

    explicit SampledStackSource(const Config& config) : explainer_(config.process_names) {}

    [[nodiscard]] bool is_working() const noexcept override { return resolver_.is_running(); }
    void watch(const Frame& frame) noexcept override;
    void on_wait_begin() noexcept override { watcher_.put_off_look(); }
    void on_wait_end() noexcept override { watcher_.bring_back_look(); }
    [[nodiscard]] bool ask(const StackQuestion& question) noexcept override;
    void take_answers(const std::function<void(const StackAnswer&)>& take) noexcept override;
    void report(Diagnostics& diagnostics) noexcept override;
    void stop() noexcept override;
    [[nodiscard]] std::uint64_t samples_lost() const noexcept override {
        return lost_.load() + sightings_.dropped.load() + watcher_.frames_missed();
    }
    [[nodiscard]] std::uint64_t cpu_ns() const noexcept override {
        return recorder_->cpu_ns() + watcher_.cpu_ns() + resolver_cpu_ns_.load();
    }
    void update_profile(std::shared_ptr<const FunctionProfile>& profile) noexcept override;
    void update_trends(Trends& trends) noexcept override;
    void update_function_times(std::vector<FunctionTime>& times) override;
    void update_sites(std::shared_ptr<const SiteList>& sites) noexcept override {
        sites_.update(sites);
    }
    void add_stacks(Hang& hang) override;

    /// Of the frame thread, running or blocked.
    [[nodiscard]] std::uint64_t samples_taken() const noexcept {
        return recorder_->samples_taken() + sightings_.taken.load();
    }

private:
    struct Question {
        StackQuestion question;
        SampleStore::Frames frames;
    };
    static constexpr std::size_t WORDS_PER_KIB = Sightings::WORDS_PER_KIB;

    /// These six need the lock.
    void add_to_profiles(const Sample& sample);
    void publish_functions() noexcept;
    void store_queued_snapshots() noexcept;
    void drop_old_snapshots() noexcept;
    void publish_profile() noexcept;
    void add_thread_stacks(Hang& hang);
    /// These two run on the resolver thread.
    void answer(const Question& asked, os::Worker::Control& control) noexcept;
    void run_resolver(os::Worker::Control& control) noexcept;

    /// It holds a few hundred usual snapshots, which pile up while a program's symbols are read.
    MessageQueue<Snapshot> recorded_{3072 * WORDS_PER_KIB};
    Sightings sightings_;
    MessageQueue<Question> questions_{128 * WORDS_PER_KIB};
    MessageQueue<StackAnswer> answers_{256 * WORDS_PER_KIB};
    std::atomic<bool> stopping_ = false;
    std::atomic<bool> is_hurried_ = false;
    std::atomic<std::uint32_t> section_ = 0;
    std::atomic<std::uint64_t> lost_ = 0;
    std::atomic<std::uint64_t> resolver_cpu_ns_ = 0;
    /// Of recent frames, by number, and 0 once known to be a hitch. Only the frame thread uses it.
    std::array<std::uint64_t, 256> starts_ns_{};

    std::mutex mutex_; // guards what add_stacks() shares with the resolver thread
    SampleStore store_;
    SitePublisher sites_{store_.unwinder()};
    ProfileBuilder profile_;
    FunctionWatch functions_;
    std::uint64_t functions_published_ns_ = 0;
    struct {
        unsigned count = 0;
        std::uint64_t ns = 0;
    } skipped_; // the old snapshots that the next one to be kept will stand for
    HitchExplainer explainer_;
    std::unique_ptr<ThrottleMeter> throttle_ = ThrottleMeter::make();
    struct {
        std::mutex mutex;
        std::shared_ptr<const FunctionProfile> profile = std::make_shared<FunctionProfile>();
        Trends trends;
        std::vector<FunctionTime> function_times;
        std::atomic<bool> is_wanted = false;
    } published_;

    std::unique_ptr<ThreadSampler> sampler_ = ThreadSampler::make();
    const char* failure_ = sampler_->why_unavailable();
    std::unique_ptr<FlightRecorder> recorder_ = FlightRecorder::make(recorded_);
    FrameWatcher watcher_{*sampler_, *recorder_, sightings_, [this] {
                              is_hurried_.store(true);
                              // Otherwise it waits for its next round, and does not compete with
                              // the slow frame.
                              if (sightings_.snapshots.is_half_full()) {
                                  resolver_.wake();
                              }
                          }};
    os::Worker resolver_;
};

} // namespace perfring::detail::stacks
