#include "report/save/job.hpp"

#include "base/arithmetic.hpp"
#include "base/utc_text.hpp"
#include "os/counter.hpp"
#include "os/own_allocations.hpp"
#include "os/system.hpp"
#include "report/files.hpp"
#include "report/png.hpp"

#include <filesystem>
#include <utility>

namespace perfring::detail {
namespace {

constexpr std::uint64_t LONGEST_SCREENSHOT_NS = 10 * NS_PER_SECOND;
/// A slow memory stick takes about this long.
constexpr std::uint64_t NS_PER_BYTE = 250;

} // namespace

bool SaveJob::start(const std::shared_ptr<SaveJob>& job) noexcept {
    // Until it reaches the disk it may be using the Profiler, and so must be waited for.
    return job->worker_.start([job](os::Worker::Control& control) { job->run(control); },
                              os::Worker::ENDLESS_PATIENCE_NS);
}

void SaveJob::give_screenshot(Screenshot screenshot) noexcept {
    const std::scoped_lock lock(mutex_);
    if (std::exchange(order_.awaits_screenshot, false)) {
        order_.screenshot = std::move(screenshot);
        worker_.wake();
    }
}

Screenshot SaveJob::take_screenshot(os::Worker::Control& control) {
    const std::uint64_t deadline_ns = os::steady_ns() + LONGEST_SCREENSHOT_NS;
    std::unique_lock lock(mutex_);
    while (order_.awaits_screenshot && os::steady_ns() < deadline_ns) {
        lock.unlock();
        control.sleep(100 * NS_PER_MS);
        lock.lock();
    }
    order_.awaits_screenshot = false;
    return std::move(order_.screenshot);
}

void SaveJob::wait() noexcept {
    // The thread that would take the screenshot is the one that is waiting.
    give_screenshot({});
    worker_.wait();
}

void SaveJob::save(os::Worker::Control& control) {
    const std::uint64_t unix_s = unix_seconds_now();
    Capture present;
    if (!order_.capture) {
        order_.capture_now(present);
    }
    // Only after the capture, or a frame might wait for the lock while this thread waited for a
    // core.
    os::lower_thread_priority();
    const Capture& capture = order_.capture ? *order_.capture : present;
    std::vector<ReportFile> files;
    if (order_.kind == Kind::picture) {
        files.push_back({PICTURE_FILE, run_png(capture, {}, order_.chosen)});
    } else {
        files = report_files(capture);
    }
    present = {};
    order_.capture.reset();
    if (const Screenshot screenshot = take_screenshot(control); is_whole(screenshot)) {
        files.push_back({"screenshot.png", encode_png(image_of(screenshot))});
    }

    control.report_progress();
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
    result_.folder = make_report_folder(order_.parent, unix_s, order_.max_bytes.has_value());
    for (const ReportFile& file : files) {
        control.report_progress(os::Worker::PATIENCE_NS + file.bytes.size() * NS_PER_BYTE);
        if (Outcome written = order_.write(result_.folder + "/" + file.name, file.bytes);
            !written) {
            result_.error = std::move(written.error);
            result_.is_write_error = true;
            std::error_code not_empty;
            std::filesystem::remove(path_of(result_.folder), not_empty);
            return;
        }
    }
}

void SaveJob::add_note(os::Worker::Control& control) {
    control.report_progress();
    result_.folder = order_.parent;
    for (const ReportFile& ending : note_endings(order_.note)) {
        if (Outcome added =
                write_file(order_.parent + "/" + ending.name, ending.bytes, Existing::append);
            !added) {
            result_.error = std::move(added.error);
        }
    }
}

void SaveJob::run(os::Worker::Control& control) noexcept {
    const OwnAllocations own;
    try {
        try {
            order_.kind == Kind::note ? add_note(control) : save(control);
        } catch (const std::system_error& failure) {
            result_.error = cannot_write(order_.parent, failure.code().message()).error;
            result_.is_write_error = true;
        }
    } catch (const std::exception&) {
        result_.error = NO_MEMORY;
    }
    done_.store(true);
}

} // namespace perfring::detail
