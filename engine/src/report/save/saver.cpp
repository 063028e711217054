#include "report/save/saver.hpp"

#include "base/arithmetic.hpp"
#include "model/hitch_record.hpp"
#include "model/limits.hpp"
#include "os/own_allocations.hpp"
#include "os/system.hpp"
#include "report/files.hpp"
#include "report/png.hpp"
#include "report/words.hpp"

#include <utility>

namespace perfring {
namespace detail {
namespace {

/// A relative folder in `settings` is within `base`. The environment's is within the folder that
/// the game had at the start.
SaveSettings resolved(SaveSettings settings, const std::string& base, const RunSource& run) {
    const std::string chosen = os::environment("PERFRING_OUT");
    const std::filesystem::path folder = chosen.empty()
                                             ? path_of(base) / path_of(settings.folder)
                                             : path_of(run.start_folder) / path_of(chosen);
    settings.folder = utf8_of(folder);
    const std::string on_hitch = os::environment("PERFRING_SAVE_ON_HITCH");
    settings.on_hitch = on_hitch == "1" || (settings.on_hitch && on_hitch != "0");
    return settings;
}

} // namespace

Saver* Saver::of(Profiler& profiler) {
    return static_cast<Saver*>(
        subscribe(profiler, "saver", [](const RunSource& run) -> std::unique_ptr<FrameSink> {
            return std::make_unique<Saver>(run);
        }));
}

Saver::Saver(RunSource run)
    : run_(std::move(run)), settings_(resolved({}, run_.start_folder, run_)),
      write_([](const std::string& path, std::string_view bytes) {
          return write_file(path, bytes, Existing::keep);
      }) {}

Outcome Saver::configure(const SaveSettings& settings) {
    const OwnAllocations own;
    if (!(settings.min_hitch_ms >= 0) || !(settings.min_interval_s >= 0)) {
        return {"SaveSettings::min_hitch_ms and min_interval_s must be 0 or more"};
    }
    const std::scoped_lock lock(mutex_);
    settings_ = resolved(settings, os::absolute_path("."), run_);
    is_full_ = false;
    return {};
}

void Saver::take_result() {
    const SaveJob::Result* const result = job_ ? job_->result() : nullptr;
    if (result == nullptr) {
        return;
    }
    const OwnAllocations own;
    const bool is_made = result->error.empty() && !result->over_limit;
    last_made_ = is_made ? Made{job_->kind(), result->folder} : Made{};
    if (is_made && job_->is_requested_report()) {
        report_for_notes_ = result->folder;
    }
    if (result->over_limit) {
        is_full_ = true;
        ++status_.skipped;
    } else if (job_->kind() == SaveJob::Kind::report || !is_made) {
        status_.error = result->error;
        is_write_error_ = result->is_write_error;
        status_.folder = result->error.empty() ? result->folder : status_.folder;
        ++(result->error.empty() ? status_.saved : status_.failed);
    }
    status_.busy = false;
    job_.reset();
    ++stamp_;
    start_waiting_note();
}

void Saver::start_waiting_note() {
    if (!job_ && !report_for_notes_.empty() && notes_started_ < notes_.size()) {
        static_cast<void>(start({.kind = SaveJob::Kind::note,
                                 .parent = report_for_notes_,
                                 .note = notes_[notes_started_++]}));
    }
}

void Saver::fail(const char* error) {
    ++status_.failed;
    ++stamp_;
    is_write_error_ = false;
    status_.error = error;
}

Outcome Saver::start(SaveJob::Order order) {
    if (job_) {
        ++status_.skipped;
        return {"the last report is still being saved"};
    }
    order.capture_now = run_.capture;
    order.parent = order.parent.empty() ? settings_.folder : order.parent;
    order.write = write_;
    const bool for_camera = order.awaits_screenshot =
        has_camera_ && order.kind == SaveJob::Kind::report && order.screenshot.rgba.empty();
    const auto job = std::make_shared<SaveJob>(std::move(order));
    if (!SaveJob::start(job)) {
        fail("the system would not start a thread for it");
        return {status_.error};
    }
    job_ = job;
    job_for_camera_ = for_camera ? job : nullptr;
    status_.busy = true;
    return {};
}

Outcome Saver::save(Screenshot screenshot, std::shared_ptr<const Capture> capture) {
    const OwnAllocations own;
    if (!screenshot.rgba.empty() && !is_whole(screenshot)) {
        return {"a Screenshot needs width × height × 4 bytes, and may be up to 16,384 on a side"};
    }
    const std::scoped_lock lock(mutex_);
    take_result();
    Outcome started = start({.capture = std::move(capture), .screenshot = std::move(screenshot)});
    if (started) {
        report_for_notes_.clear();
        notes_.clear();
        notes_started_ = 0;
    }
    return started;
}

Outcome Saver::save_picture(std::shared_ptr<const Capture> capture, FrameRange chosen) {
    const OwnAllocations own;
    const std::scoped_lock lock(mutex_);
    take_result();
    return start({.kind = SaveJob::Kind::picture, .capture = std::move(capture), .chosen = chosen});
}

Outcome Saver::add_note(std::string_view note) {
    const OwnAllocations own;
    const std::scoped_lock lock(mutex_);
    take_result();
    if (report_for_notes_.empty() && !(job_ && job_->is_requested_report())) {
        return {"there is no report to add the note to"};
    }
    if (notes_.size() == MAX_NOTES) {
        return {join_text("a report may have ", MAX_NOTES, " notes")};
    }
    notes_.emplace_back(utf8_prefix(note, MAX_NOTE_BYTES));
    start_waiting_note();
    return {};
}

Saver::Made Saver::last_made() {
    const OwnAllocations own;
    const std::scoped_lock lock(mutex_);
    return last_made_;
}

SaveStatus Saver::status() {
    const OwnAllocations own;
    const std::scoped_lock lock(mutex_);
    take_result();
    return status_;
}

void Saver::set_has_camera(bool has_camera) noexcept {
    const std::scoped_lock lock(mutex_);
    has_camera_ = has_camera;
    if (const std::shared_ptr<SaveJob> job = std::move(job_for_camera_)) {
        job->give_screenshot({});
    }
}

std::shared_ptr<SaveJob> Saver::take_job_for_camera() noexcept {
    const std::scoped_lock lock(mutex_);
    return std::move(job_for_camera_);
}

void Saver::inject(SaveJob::Write write) {
    const std::scoped_lock lock(mutex_);
    write_ = std::move(write);
}

void Saver::take_hitch(const Hitch& hitch) noexcept {
    const OwnAllocations own;
    const std::scoped_lock lock(mutex_);
    if (!settings_.on_hitch || !is_stutter(hitch) ||
        to_ms(hitch.frame_ns) < settings_.min_hitch_ms) {
        return;
    }
    if (is_full_ || (last_automatic_ns_ && to_ms(excess(hitch.start_ns, *last_automatic_ns_)) <
                                               settings_.min_interval_s * 1000)) {
        ++status_.skipped;
        return;
    }
    const auto save_hitch = [&] {
        take_result();
        if (start({.max_bytes = settings_.max_bytes})) {
            last_automatic_ns_ = hitch.start_ns;
        }
    };
    if (!os::try_allocating(save_hitch)) {
        fail(NO_MEMORY);
    }
}

void Saver::report(Diagnostics& diagnostics) noexcept {
    std::unique_lock lock(mutex_);
    if (!os::try_allocating([&] { take_result(); }) ||
        (stamp_.load() == stamp_said_ && !is_stuck_)) {
        return;
    }
    stamp_said_ = stamp_.load();
    const bool saved = std::exchange(saves_said_, status_.saved) != status_.saved;
    const bool stuck = std::exchange(is_stuck_, false);
    const bool full = is_full_;
    const bool is_write_error = is_write_error_;
    const Line folder(Printable{status_.folder});
    const Line parent(Printable{settings_.folder});
    const Line error(status_.error);
    // The game's sink may call back in.
    lock.unlock();
    if (saved) {
        Diagnostics(diagnostics.sink()).say("report-saved", "saved a report to ", folder.view());
    }
    if (!error.view().empty()) {
        diagnostics.say("report-failed", "a report was not saved: ", error.view(),
                        is_write_error ? "; PERFRING_OUT names another folder" : "");
    }
    if (stuck) {
        diagnostics.say("report-stuck", "the disk is not taking the report for ", parent.view(),
                        ", so it is not waited for");
    }
    if (full) {
        diagnostics.say("reports-full", "hitches are no longer saved to ", parent.view(),
                        "; clear it out, or raise SaveSettings::max_bytes");
    }
}

void Saver::wait() noexcept {
    std::unique_lock lock(mutex_);
    // Taking one job's result may start another, for a note.
    for (std::shared_ptr<SaveJob> job; job_ != nullptr && job_ != job;) {
        job = job_;
        lock.unlock();
        job->wait();
        lock.lock();
        is_stuck_ = job->result() == nullptr;
        if (notes_started_ < notes_.size()) {
            static_cast<void>(os::try_allocating([&] { take_result(); }));
        }
    }
}

} // namespace detail

Outcome configure_saving(Profiler& profiler, const SaveSettings& settings) try {
    detail::Saver* const saver = detail::Saver::of(profiler);
    return saver != nullptr ? saver->configure(settings) : Outcome{};
} catch (const std::bad_alloc&) {
    return {detail::NO_MEMORY};
}

Outcome save_report(Profiler& profiler, Screenshot screenshot) try {
    detail::Saver* const saver = detail::Saver::of(profiler);
    return saver != nullptr
               ? saver->save(std::move(screenshot), nullptr)
               : Outcome{"this Profiler records nothing: it is a second Profiler, had no memory or "
                         "is a forked child's"};
} catch (const std::bad_alloc&) {
    return {detail::NO_MEMORY};
}

SaveStatus save_status(Profiler& profiler) try {
    detail::Saver* const saver = detail::Saver::of(profiler);
    return saver != nullptr ? saver->status() : SaveStatus{};
} catch (const std::bad_alloc&) {
    return {.error = detail::NO_MEMORY};
}

} // namespace perfring
