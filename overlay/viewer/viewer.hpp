#pragma once

#include <perfring/read.hpp>

#include "ui/panel/panel.hpp"

#include <atomic>
#include <future>
#include <memory>
#include <string>

namespace perfring::detail {

/// The panel over one file at a time, which is read on another thread.
class Viewer {
public:
    explicit Viewer(ReadOptions options) : options_(std::move(options)) {}
    /// Cuts a read short.
    ~Viewer() { stop_reading(); }

    /// The last file stays on screen until this one has been read, or for good if that fails.
    void open(const std::string& path);
    /// Opens a dropped file. The command line's choice of frames does not apply to it.
    void drop(const std::string& path);
    [[nodiscard]] bool is_reading() const noexcept { return reading_.valid(); }
    /// Empty until a file is shown.
    [[nodiscard]] const std::string& path() const noexcept { return path_; }
    /// Needs an ImGui frame.
    void draw();

private:
    void stop_reading() noexcept;
    void take_result();
    void draw_message();
    /// Into the working directory.
    void save_picture(FrameRange chosen);

    ReadOptions options_;
    std::string path_;
    std::string next_path_;
    Capture capture_;
    std::unique_ptr<Panel> panel_;
    std::string message_;
    bool message_is_error_ = false;
    std::atomic<double> progress_ = 0;
    std::atomic<bool> stopping_ = false;
    std::future<ReadResult> reading_;
};

} // namespace perfring::detail
