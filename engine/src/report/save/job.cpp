#include "report/save/job.hpp"

#include "record/capture_data.hpp"
#include "record/recorder.hpp"
#include "report/files.hpp"
#include "report/png.hpp"
#include "stats/arithmetic.hpp"

#include <filesystem>
#include <utility>

namespace perfring::detail {
namespace {

constexpr std::chrono::seconds PATIENCE(2);
/// A slow memory stick takes about this many.
constexpr std::size_t BYTES_A_MILLISECOND = 4000;

} // namespace

void SaveJob::give_screenshot(Screenshot screenshot) noexcept {
    const std::scoped_lock lock(mutex_);
    if (std::exchange(order_.awaits_screenshot, false)) {
        order_.screenshot = std::move(screenshot);
        changed_.notify_all();
    }
}

Screenshot SaveJob::take_screenshot() {
    std::unique_lock lock(mutex_);
    changed_.wait_for(lock, 5 * PATIENCE, [&] { return !order_.awaits_screenshot; });
    order_.awaits_screenshot = false;
    return std::move(order_.screenshot);
}

void SaveJob::start_disk_work(std::size_t bytes) {
    const std::scoped_lock lock(mutex_);
    stuck_from_ = Clock::now() + PATIENCE + std::chrono::milliseconds(bytes / BYTES_A_MILLISECOND);
    changed_.notify_all();
}

void SaveJob::wait() {
    // Whoever would take it is the one that is waiting.
    give_screenshot({});
    std::unique_lock lock(mutex_);
    changed_.wait(lock, [&] { return done_ || stuck_from_; });
    while (!done_ && stuck_from_ && Clock::now() < *stuck_from_) {
        changed_.wait_until(lock, Clock::time_point(*stuck_from_));
    }
}

void SaveJob::save() {
    const auto since_1970 = std::chrono::system_clock::now().time_since_epoch();
    Capture present;
    if (!order_.capture) {
        order_.recorder->capture(data_of(present), CaptureDetail::full);
    }
    // Not before, or a frame might wait for the lock while this thread waited for a core.
    os::lower_thread_priority();
    std::vector<ReportFile> files = report_files(order_.capture ? *order_.capture : present);
    present = {};
    order_.capture.reset();
    if (const Screenshot screenshot = take_screenshot(); is_whole(screenshot)) {
        files.push_back({"screenshot.png", encode_png(image_of(screenshot))});
    }

    start_disk_work(0);
    if (order_.max_bytes) {
        std::uint64_t bytes = automatic_bytes(order_.parent);
        for (const ReportFile& file : files) {
            bytes += file.bytes.size();
        }
        result_.over_limit = bytes > *order_.max_bytes;
    }
    if (result_.over_limit) {
        return;
    }
    result_.folder =
        make_report_folder(order_.parent, magnitude(since_1970 / std::chrono::seconds(1)),
                           order_.max_bytes.has_value());
    for (const ReportFile& file : files) {
        start_disk_work(file.bytes.size());
        if (Outcome written = order_.write(result_.folder + "/" + file.name, file.bytes);
            !written) {
            result_.error = std::move(written.error);
            std::error_code not_empty;
            std::filesystem::remove(path_of(result_.folder), not_empty);
            return;
        }
    }
}

void SaveJob::run() noexcept {
    const OwnAllocations own;
    try {
        try {
            save();
        } catch (const std::system_error& failure) {
            result_.error = cannot_write(order_.parent, failure.code().message()).error;
        }
    } catch (const std::exception&) {
        result_.error = "out of memory"; // short enough to need none
    }
    const std::scoped_lock lock(mutex_);
    done_.store(true);
    changed_.notify_all();
}

} // namespace perfring::detail
