#include "layout/layout_file.hpp"

#include "heap/tags.hpp"
#include "os/counter.hpp"
#include "report/files.hpp"
#include "stats/text.hpp"

#include <fstream>
#include <memory>

namespace perfring::detail {
namespace {

Outcome write_whole(const std::string& path, const std::string& text) {
    std::error_code error;
    std::filesystem::create_directories(path_of(path).parent_path(), error);
    // Two copies of a game may be running.
    const std::string draft = path + Line('.', os::steady_ns(), ".tmp").c_str();
    if (Outcome written = write_file(draft, text, Existing::keep); !written) {
        return written;
    }
    std::filesystem::rename(path_of(draft), path_of(path), error);
    if (!error) {
        return {};
    }
    const std::string why = error.message();
    std::filesystem::remove(path_of(draft), error);
    return cannot_write(path, why);
}

} // namespace

LayoutFile::LayoutFile(const char* path) : path_(os::environment("PERFRING_LAYOUT")) {
    if (path_.empty() && path != nullptr) {
        path_ = path;
    }
    if (const std::string folder = os::settings_folder(); path_.empty() && !folder.empty()) {
        path_ = folder + "/perfring/" + os::program_name() + ".layout";
    }
    path_ = path_ == "none" ? "" : path_;
}

Outcome LayoutFile::load(Layout& layout) {
    Outcome read;
    std::error_code unknown;
    if (std::filesystem::is_regular_file(path_of(path_), unknown)) {
        std::string text(MAX_LAYOUT_BYTES + 1, '\0');
        std::ifstream file(path_of(path_), std::ios::binary);
        file.read(text.data(), std::ssize(text));
        text.resize(static_cast<std::size_t>(file.gcount()));
        read = file.is_open() ? read_layout(text, layout) : Outcome{"it cannot be read"};
    } else if (std::filesystem::exists(path_of(path_), unknown)) {
        read = {"it is not a file"};
    }
    kept_ = layout;
    if (!read) {
        // It may be some other file, named by mistake.
        read.error = Line(Printable{std::exchange(path_, {})}, ": ", read.error,
                          "; mend or delete it, and the layout is saved again")
                         .view();
    }
    return read;
}

Outcome LayoutFile::keep(const Layout& layout) {
    if (writing_.valid()) {
        if (writing_.wait_for(std::chrono::seconds(0)) != std::future_status::ready) {
            return {};
        }
        if (Outcome written = writing_.get(); !written) {
            path_.clear();
            return written;
        }
    }
    if (path_.empty() || std::exchange(kept_, layout) == layout) {
        return {};
    }
    // The thread owns all that it uses, so it can be left behind if the disk never answers.
    using Task = std::packaged_task<Outcome()>;
    auto task = std::make_unique<Task>([path = path_, text = layout_text(layout)] {
        try {
            return write_whole(path, text);
        } catch (const std::exception& error) {
            return cannot_write(path, error.what());
        }
    });
    std::future<Outcome> written = task->get_future();
    const auto run = [](void* user) -> void* {
        const OwnAllocations own;
        (*std::unique_ptr<Task>(static_cast<Task*>(user)))();
        return nullptr;
    };
    os::Thread thread;
    if (!thread.start(run, task.get())) {
        return cannot_write(std::exchange(path_, {}), "the system would not start a thread for it");
    }
    static_cast<void>(task.release()); // NOLINT(bugprone-unused-return-value): the thread has it
    thread.detach();
    writing_ = std::move(written);
    return {};
}

Outcome LayoutFile::finish(const Layout& layout) {
    // One write may be under way, and another be due after it.
    Outcome outcome = keep(layout);
    for (int write = 0; write < 2 && outcome && writing_.valid(); ++write) {
        static_cast<void>(writing_.wait_for(std::chrono::seconds(1)));
        outcome = keep(layout);
    }
    return outcome;
}

} // namespace perfring::detail
