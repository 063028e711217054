// A real window, for the tests that need a display.
#pragma once

#include <perfring/sdl.hpp>

#include "any_sdl.hpp"
#include "sdl/extensions.hpp"
#include "support/rig.hpp"
#include "support/scratch.hpp"

#include <stb_image.h>

struct Desktop {
    explicit Desktop(bool with_context = true, bool is_es = false) {
        REQUIRE(count_sdl_allocations().error.empty());
        REQUIRE(SDL_Init(SDL_INIT_VIDEO) == 0);
        SDL_GL_SetAttribute(SDL_GL_CONTEXT_PROFILE_MASK, is_es ? SDL_GL_CONTEXT_PROFILE_ES : 0);
        SDL_GL_SetAttribute(SDL_GL_CONTEXT_MINOR_VERSION, is_es ? 0 : 1);
        SDL_GL_SetAttribute(SDL_GL_FRAMEBUFFER_SRGB_CAPABLE, with_context ? 1 : 0);
        window = SDL_CreateWindow("test", 0, 0, 1203, 701, SDL_WINDOW_OPENGL);
        context = with_context ? SDL_GL_CreateContext(window) : nullptr;
        REQUIRE((context != nullptr) == with_context);
    }
    ~Desktop() {
        SDL_GL_DeleteContext(context);
        SDL_DestroyWindow(window);
        SDL_Quit();
    }
    Desktop(const Desktop&) = delete;
    Desktop& operator=(const Desktop&) = delete;

    SDL_Window* window = nullptr;
    SDL_GLContext context = nullptr;
};

struct SdlGame : Desktop, Rig {
    explicit SdlGame(bool is_es = false) : Desktop(true, is_es), overlay(profiler, window) {
        detail::set_clock(overlay, [this] { return now.load(); });
    }

    void play(int count = 3) {
        repeat(count, [&] {
            run(16);
            overlay.draw();
        });
    }
    /// These return whether the game gets the event.
    bool send(SDL_Event event) {
        event.window.windowID = SDL_GetWindowID(window);
        const bool taken = overlay.handle(event);
        play();
        return !taken;
    }
    bool key(std::uint32_t type, SDL_Keycode code) { return send(key_event(type, code)); }
    bool move(int x, int y) { return send(motion_event(x, y)); }
    bool button(std::uint32_t type) { return send(click_event(type)); }

    SdlOverlay overlay;
};

struct Picture {
    explicit Picture(const std::string& path)
        : rgb(stbi_load(path.c_str(), &width, &height, nullptr, 3), stbi_image_free) {
        REQUIRE(rgb != nullptr);
    }
    /// Of the window, as it is now.
    static Picture of(SdlOverlay& overlay) {
        const Scratch scratch;
        REQUIRE(overlay.save_screenshot(scratch.path()).error.empty());
        return Picture(scratch.path());
    }

    [[nodiscard]] int at(int x, int y) const {
        const stbi_uc* const pixel = rgb.get() + std::ptrdiff_t{y * width + x} * 3;
        return pixel[0] << 16 | pixel[1] << 8 | pixel[2];
    }
    [[nodiscard]] std::pair<int, int> size() const { return {width, height}; }

    int width = 0;
    int height = 0;
    std::unique_ptr<stbi_uc, void (*)(void*)> rgb;
};

/// Draws the overlay over a blue window, in no time, and returns the pixels of `part`.
inline std::vector<int> draw_afresh(SdlGame& game, SDL_Rect part = {0, 0, 1203, 701}) {
    glClearColor(0, 0, 1, 1);
    glClear(GL_COLOR_BUFFER_BIT);
    game.overlay.draw();
    const Picture picture = Picture::of(game.overlay);
    std::vector<int> pixels;
    for (int y = part.y; y < part.y + part.h; ++y) {
        for (int x = part.x; x < part.x + part.w; ++x) {
            pixels.push_back(picture.at(x, y));
        }
    }
    return pixels;
}
