// perfring-view: a window for the Viewer.
#include "base/text.hpp"
#include "gl/gl_painter.hpp"
#include "host/own_imgui.hpp"
#include "options.hpp"
#include "os/counter.hpp"
#include "os/owned_file.hpp"
#include "sdl/sdl_window.hpp"
#include "system.hpp"
#include "viewer.hpp"

#include <cmath>
#include <iostream>

namespace perfring::detail {
namespace {

/// ImGui needs a few frames to take in a click and settle. Then there is nothing new to draw.
constexpr int FRAMES_AFTER_AN_EVENT = 8;

void require(bool worked, const char* what) {
    if (!worked) {
        throw std::runtime_error(std::string("cannot ") + what + ": " + SDL_GetError() +
                                 "; \"perfring report --html\" needs no display");
    }
}

/// False when it is time to close.
bool handle(const SDL_Event& event, Viewer& viewer, const SdlWindow& host, PanelInput& input) {
    if (event.type == SDL_DROPFILE) {
        const std::unique_ptr<char, void (*)(void*)> path(event.drop.file, SDL_free);
        viewer.drop(path.get());
    }
    const bool taken = input.handle(host.translate(event));
    return event.type != SDL_QUIT &&
           (taken || event.type != SDL_KEYDOWN || event.key.keysym.sym != SDLK_ESCAPE);
}

void show(Viewer& viewer, SDL_Window* window, SdlWindow& host, Painter& painter) {
    const auto font_sizes = [&] {
        const ImVec2 size = host.size();
        const float units = std::clamp(std::min(size.x / 52, size.y / 38), 13.0F, 16.0F);
        const float pixels = std::round(units * painter.pixels().y / size.y);
        return FontSizes{pixels, pixels};
    };
    OwnImGui imgui(painter, font_sizes());
    const OwnImGui::Current current(imgui);
    PanelInput input(host);
    for (int frames_due = FRAMES_AFTER_AN_EVENT;; frames_due = std::max(frames_due - 1, 0)) {
        input.set_open(true);
        frames_due =
            viewer.is_reading() || imgui.lacks_letters() ? FRAMES_AFTER_AN_EVENT : frames_due;
        SDL_WaitEventTimeout(nullptr, frames_due > 0 ? 10 : 1000);
        for (SDL_Event event; SDL_PollEvent(&event) != 0; frames_due = FRAMES_AFTER_AN_EVENT) {
            if (!handle(event, viewer, host, input)) {
                return;
            }
        }
        const ImVec2 pixels = painter.pixels();
        static_cast<void>(imgui.keep_layer(pixels));
        if (!imgui.begin_frame(input, font_sizes(), os::steady_ns())) {
            continue;
        }
        claim_box({0, 0, pixels.x, pixels.y});
        const std::string before = viewer.path();
        viewer.draw();
        if (viewer.path() != before) {
            SDL_SetWindowTitle(window, Line(Printable{viewer.path()}, " - perfring").c_str());
        }
        imgui.end_frame(input);
        imgui.show();
        SDL_GL_SwapWindow(window);
    }
}

void open_window(Viewer& viewer) {
    require(SDL_Init(SDL_INIT_VIDEO) == 0, "open a window");
    const std::string_view driver = SDL_GetCurrentVideoDriver();
    if (driver == "offscreen" || driver == "dummy") {
        SDL_SetError("there is no display");
        require(false, "open a window");
    }
    SDL_EnableScreenSaver();
    SDL_GL_SetAttribute(SDL_GL_CONTEXT_PROFILE_MASK, SDL_GL_CONTEXT_PROFILE_CORE);
    SDL_GL_SetAttribute(SDL_GL_CONTEXT_MAJOR_VERSION, 3);
    SDL_GL_SetAttribute(SDL_GL_CONTEXT_MINOR_VERSION, 2);
    const std::unique_ptr<SDL_Window, void (*)(SDL_Window*)> window(
        SDL_CreateWindow("perfring", SDL_WINDOWPOS_CENTERED, SDL_WINDOWPOS_CENTERED, 1280, 720,
                         SDL_WINDOW_OPENGL | SDL_WINDOW_RESIZABLE | SDL_WINDOW_ALLOW_HIGHDPI),
        SDL_DestroyWindow);
    require(window != nullptr, "open a window");
    SDL_SetWindowMinimumSize(window.get(), 640, 480);
    const std::unique_ptr<void, void (*)(void*)> context(SDL_GL_CreateContext(window.get()),
                                                         SDL_GL_DeleteContext);
    SdlWindow host(window.get());
    GlPainter painter(host);
    require(context != nullptr && painter.start(nullptr), "start OpenGL 3.2");
    SDL_GL_SetSwapInterval(1);
    show(viewer, window.get(), host, painter);
}

int run(int count, const char* const* arguments) {
    CLI::App app(
        "perfring's panel, over a trace or another tool's log. Files can be dropped on it.",
        "perfring-view");
    std::string file;
    ReadOptions options;
    app.set_version_flag("--version", PERFRING_VERSION);
    app.add_option("FILE", file, "Or the folder of a report")->type_name("");
    cli::add_choices(app, options);
    try {
        app.parse(count, arguments);
    } catch (const CLI::Success& asked) {
        return app.exit(asked);
    }
    if (std::error_code unknown;
        !file.empty() && !std::filesystem::exists(os::path_of(file), unknown)) {
        throw std::runtime_error(file + " does not exist");
    }
    Viewer viewer(options);
    if (!file.empty()) {
        viewer.open(file);
    }
    open_window(viewer);
    SDL_Quit();
    return 0;
}

} // namespace
} // namespace perfring::detail

int main(int count, char** arguments) {
    using namespace perfring::detail;
    perfring::cli::prepare_console();
    try {
        return run(count, arguments);
    } catch (const std::exception& error) {
        std::cerr << "perfring-view: " << Line(Printable{error.what()}).view() << '\n';
        return 1;
    }
}
