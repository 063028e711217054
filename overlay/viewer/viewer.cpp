#include "viewer.hpp"

#include "base/text.hpp"
#include "base/utc_text.hpp"
#include "report/files.hpp"
#include "report/picture/run_picture.hpp"
#include "report/text_report.hpp"
#include "ui/draw/theme.hpp"

#include <filesystem>
#include <iostream>

namespace perfring::detail {
namespace {

std::string name_of_file(const std::string& path) {
    const std::filesystem::path whole = path_of(path);
    // Every report's trace has the same name, so its dated folder is shown too.
    const bool is_report = whole.filename() == "trace.jsonl";
    const std::filesystem::path name =
        is_report ? whole.parent_path().filename() / whole.filename() : whole.filename();
    return Line(Printable{utf8_of(name)}).c_str();
}

} // namespace

void Viewer::stop_reading() noexcept {
    stopping_.store(true);
    reading_ = {};
    stopping_.store(false);
}

void Viewer::open(const std::string& path) {
    stop_reading();
    std::error_code unknown;
    const std::filesystem::path in_report = path_of(path) / "trace.jsonl";
    next_path_ = std::filesystem::exists(in_report, unknown) ? utf8_of(in_report) : path;
    progress_.store(0);
    ReadOptions options = options_;
    options.progress = [this](double share) {
        progress_.store(share);
        if (stopping_.load()) {
            throw std::runtime_error("it was not read to its end");
        }
    };
    reading_ = std::async(std::launch::async, read_file, next_path_, options);
}

void Viewer::drop(const std::string& path) {
    options_ = {.frame_span = options_.frame_span};
    open(path);
}

void Viewer::take_result() {
    if (!is_reading() || reading_.wait_for(std::chrono::seconds(0)) != std::future_status::ready) {
        return;
    }
    ReadResult result = reading_.get();
    message_is_error_ = !result.error.empty();
    message_ = message_is_error_ ? result.error + '\n' : "";
    for (const std::string& warning : result.warnings) {
        message_ += warning + '\n';
    }
    if (const Hang* const hang = result.capture.hang()) {
        message_ += hang->text + '\n' + other_threads_text(*hang);
    }
    std::cerr << message_;
    if (result.error.empty() || result.capture.summary().frames != 0) {
        panel_ = std::make_unique<Panel>();
        capture_ = std::move(result.capture);
        path_ = next_path_;
        panel_->file_title = name_of_file(path_);
    }
}

void Viewer::draw_message() {
    const ImVec2 screen = ImGui::GetIO().DisplaySize;
    const Theme theme;
    ImGui::SetNextWindowPos({screen.x / 2, panel_ ? screen.y - em(1) : screen.y / 2},
                            ImGuiCond_Always, {0.5F, panel_ ? 1 : 0.5F});
    ImGui::SetNextWindowSize({std::min(em(56), screen.x), 0});
    ImGui::PushStyleColor(ImGuiCol_WindowBg, packed(RAISED));
    if (ImGui::Begin("message", nullptr, ImGuiWindowFlags_NoDecoration | ImGuiWindowFlags_NoMove)) {
        if (is_reading()) {
            show_wrapped(Line("Reading ", name_of_file(next_path_), ": ",
                              Fixed{progress_.load() * 100, 0}, '%'));
        } else {
            if (!message_.empty()) {
                show_wrapped(message_, message_is_error_ ? HITCH : OVER_BUDGET);
            }
            if (!panel_) {
                show_wrapped(
                    "Drop a file here: a perfring trace or report folder, another tool's log, such "
                    "as PresentMon's or MangoHud's, a Chrome trace, or a column of frame times.");
            } else if (ImGui::Button("Dismiss")) {
                message_.clear();
            }
        }
    }
    ImGui::End();
    ImGui::PopStyleColor();
}

void Viewer::save_picture(FrameRange chosen) {
    const std::string path =
        "perfring-" + utc_text(unix_seconds_now(), TimeStyle::file_name) + ".png";
    const Outcome saved = write_file(path, run_png(capture_, {}, chosen), Existing::keep);
    message_is_error_ = !saved;
    message_ = saved ? "Saved a picture to " + path : saved.error;
}

void Viewer::draw() {
    take_result();
    if (panel_) {
        const Panel::Requests requests = panel_->draw(capture_);
        if (requests.budget_ms) {
            options_.budget_ms = *requests.budget_ms;
            open(std::string(path_));
        }
        if (requests.picture) {
            save_picture(*requests.picture);
        }
    }
    if (!panel_ || is_reading() || !message_.empty()) {
        draw_message();
    }
}

} // namespace perfring::detail
