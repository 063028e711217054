// These need a display.
#include "desktop.hpp"
#include "support/worker.hpp"

#include <imgui.h>

#include <algorithm>
#include <utility>

namespace {

std::vector<GLint> gl_state() {
    std::vector<GLint> state;
    for (const GLenum name : {GL_DRAW_FRAMEBUFFER_BINDING,
                              GL_READ_FRAMEBUFFER_BINDING,
                              GL_PIXEL_PACK_BUFFER_BINDING,
                              GL_PIXEL_UNPACK_BUFFER_BINDING,
                              GL_PACK_ROW_LENGTH,
                              GL_UNPACK_ROW_LENGTH,
                              GL_PACK_ALIGNMENT,
                              GL_UNPACK_SKIP_ROWS,
                              GL_FRAMEBUFFER_SRGB,
                              GL_COLOR_WRITEMASK,
                              GL_VIEWPORT,
                              GL_SCISSOR_BOX,
                              GL_SCISSOR_TEST,
                              GL_BLEND,
                              GL_DEPTH_TEST,
                              GL_CULL_FACE,
                              GL_CURRENT_PROGRAM,
                              GL_ACTIVE_TEXTURE,
                              GL_TEXTURE_BINDING_2D,
                              GL_ARRAY_BUFFER_BINDING,
                              GL_VERTEX_ARRAY_BINDING,
                              GL_READ_BUFFER,
                              GL_RASTERIZER_DISCARD,
                              GL_QUERY_BUFFER_BINDING,
                              GL_POLYGON_MODE,
                              GL_BLEND_SRC_RGB,
                              GL_BLEND_EQUATION_ALPHA,
                              GL_STENCIL_TEST,
                              GL_COLOR_CLEAR_VALUE}) {
        std::array<GLint, 4> values{};
        glGetIntegerv(name, values.data());
        state.insert(state.end(), values.begin(), values.end());
    }
    glGetIntegeri_v(GL_BLEND_DST_RGB, 1, &state.emplace_back());
    state.push_back(glIsEnabledi(GL_BLEND, 1));
    return state;
}

void leave_a_mess() {
    std::array<GLuint, 3> buffers{};
    GLuint framebuffer = 0;
    glGenFramebuffers(1, &framebuffer);
    glBindFramebuffer(GL_FRAMEBUFFER, framebuffer);
    glGenBuffers(3, buffers.data());
    glBindBuffer(GL_PIXEL_PACK_BUFFER, buffers[0]);
    glBindBuffer(GL_PIXEL_UNPACK_BUFFER, buffers[1]);
    glBindBuffer(GL_QUERY_BUFFER, buffers[2]);
    glPixelStorei(GL_PACK_ROW_LENGTH, 7);
    glPixelStorei(GL_UNPACK_ROW_LENGTH, 9);
    glPixelStorei(GL_UNPACK_SKIP_ROWS, 3);
    glPixelStorei(GL_PACK_ALIGNMENT, 8);
    for (const GLenum on : {GL_FRAMEBUFFER_SRGB, GL_SCISSOR_TEST, GL_DEPTH_TEST, GL_CULL_FACE,
                            GL_RASTERIZER_DISCARD}) {
        glEnable(on);
    }
    glBlendFunc(GL_DST_COLOR, GL_ZERO);
    glBlendEquation(GL_MAX);
    glEnablei(GL_BLEND, 1);
    glBlendFunci(1, GL_ONE, GL_ONE);
    glClipControl(GL_UPPER_LEFT, GL_ZERO_TO_ONE);
    glScissor(1, 2, 3, 4);
    glViewport(5, 6, 7, 8);
    glColorMask(GL_FALSE, GL_TRUE, GL_FALSE, GL_TRUE);
    glPolygonMode(GL_FRONT_AND_BACK, GL_LINE);
    glActiveTexture(GL_TEXTURE3);
}

} // namespace

TEST_CASE("the overlay draws right whatever state the game left and leaves it so") {
    const Desktop desktop;
    Rig rig;
    glClearColor(0, 0, 1, 1);
    glClear(GL_COLOR_BUFFER_BIT);
    leave_a_mess();
    const std::vector<GLint> before = gl_state();
    const Scratch scratch;
    const std::string path = scratch.path();
    {
        SdlOverlay overlay(rig.profiler, desktop.window, {.mode = OverlayMode::panel});
        rig.repeat(5, [&] { overlay.draw(); });
        REQUIRE(overlay.save_screenshot(path).error.empty());
        CHECK(overlay.save_screenshot("no/such/folder.png").error ==
              "cannot write no/such/folder.png: No such file or directory");
    }
    CHECK(gl_state() == before);
    CHECK(glGetError() == GL_NO_ERROR);

    const Picture picture(path);
    REQUIRE(picture.size() == std::pair(1203, 701));
    CHECK(picture.at(15, 15) == 0x14171C);
    CHECK(picture.at(15, 690) == 0x0000FF);
    CHECK(picture.at(28, 30) == 0x2A2F38);
    int lettered = 0;
    for (int x = 30; x < 95; ++x) {
        lettered += picture.at(x, 31) > 0x900000 ? 1 : 0;
    }
    CHECK((lettered > 5 && lettered < 45));
}

TEST_CASE("the HUD takes nothing from mouse-look and the panel gives the mouse back") {
    SdlGame game;
    SDL_ShowCursor(SDL_DISABLE);
    REQUIRE(SDL_SetRelativeMouseMode(SDL_TRUE) == 0);
    CHECK_FALSE(game.key(SDL_KEYDOWN, SDLK_F3));
    CHECK_FALSE(game.key(SDL_KEYUP, SDLK_F3));
    CHECK(game.overlay.mode() == OverlayMode::hud);
    CHECK(game.move(50, 50));
    CHECK(game.button(SDL_MOUSEBUTTONDOWN));
    CHECK(game.key(SDL_KEYDOWN, SDLK_w));
    CHECK(SDL_GetRelativeMouseMode() == SDL_TRUE);

    game.key(SDL_KEYDOWN, SDLK_F3);
    CHECK(SDL_GetRelativeMouseMode() == SDL_FALSE);
    CHECK(SDL_ShowCursor(SDL_QUERY) == SDL_ENABLE);
    CHECK_FALSE(game.move(480, 30));
    CHECK(game.button(SDL_MOUSEBUTTONUP));
    // Into the budget's field, which then takes new keys but not the release of an old one.
    CHECK_FALSE(game.button(SDL_MOUSEBUTTONDOWN));
    CHECK((SDL_GetWindowFlags(game.window) &
           (SDL_WINDOW_MOUSE_CAPTURE | SDL_WINDOW_INPUT_GRABBED)) == 0);
    CHECK_FALSE(game.button(SDL_MOUSEBUTTONUP));
    CHECK_FALSE(game.key(SDL_KEYDOWN, SDLK_5));
    CHECK_FALSE(game.key(SDL_KEYUP, SDLK_5));
    CHECK(game.key(SDL_KEYUP, SDLK_w));

    game.key(SDL_KEYDOWN, SDLK_F3);
    CHECK(SDL_GetRelativeMouseMode() == SDL_TRUE);
    CHECK(SDL_ShowCursor(SDL_QUERY) == SDL_DISABLE);
    CHECK(game.key(SDL_KEYDOWN, SDLK_5));
}

TEST_CASE("either overlay takes SDL's keys and controller chords") {
    SdlGame game;
    Overlay guest(game.profiler);
    const auto check = [](auto& overlay) {
        CHECK_FALSE(
            overlay.handle(pad_event(SDL_CONTROLLERBUTTONDOWN, SDL_CONTROLLER_BUTTON_BACK)));
        CHECK(overlay.handle(pad_event(SDL_CONTROLLERBUTTONDOWN, SDL_CONTROLLER_BUTTON_Y)));
        CHECK(overlay.mode() == OverlayMode::hud);
        CHECK(overlay.handle(key_event(SDL_KEYDOWN, SDLK_F3)));
        CHECK(overlay.mode() == OverlayMode::panel);
    };
    check(game.overlay);
    check(guest);
    CHECK(+PERFRING_KEY_F1 == +SDLK_F1);
    CHECK(+PERFRING_KEY_PAGE_UP == +SDLK_PAGEUP);
    CHECK(+PERFRING_KEY_PAGE_DOWN == +SDLK_PAGEDOWN);
    CHECK((PERFRING_SHIFT | PERFRING_CTRL | PERFRING_ALT) ==
          (KMOD_LSHIFT | KMOD_LCTRL | KMOD_LALT));
    CHECK(+PERFRING_PAD_RIGHT == +SDL_CONTROLLER_BUTTON_DPAD_RIGHT);
}

TEST_CASE("OpenGL ES gets the same panel and screenshot, and no error") {
    const auto panel_on = [](bool is_es) {
        const Scratch scratch;
        SdlGame game(is_es);
        REQUIRE(std::string_view(reinterpret_cast<const char*>(glGetString(GL_VERSION)))
                    .starts_with("OpenGL ES") == is_es);
        REQUIRE(configure_saving(game.profiler, {.folder = scratch.folder}));
        game.overlay.set_mode(OverlayMode::panel);
        game.play();
        std::vector<int> pixels = draw_afresh(game, {0, 0, 400, 45});
        game.key(SDL_KEYDOWN, SDLK_F4);
        game.play(8);
        game.profiler.flush();
        CHECK(Picture(save_status(game.profiler).folder + "/screenshot.png").at(1202, 700) ==
              0x0000FF);
        CHECK(glGetError() == GL_NO_ERROR);
        return pixels;
    };
    const bool are_alike = panel_on(true) == panel_on(false);
    CHECK(are_alike);
}

TEST_CASE("a game with a free mouse keeps it outside the panel") {
    SdlGame game;
    game.overlay.set_mode(OverlayMode::panel);
    game.play();
    game.move(1180, 680);
    CHECK(game.button(SDL_MOUSEBUTTONDOWN));
    CHECK(game.button(SDL_MOUSEBUTTONUP));
    game.move(300, 300);
    CHECK_FALSE(game.button(SDL_MOUSEBUTTONDOWN));
}

TEST_CASE("once warm drawing the HUD through SDL allocates nothing") {
    SdlGame game;
    game.overlay.set_mode(OverlayMode::hud);
    const auto play = [&] {
        game.repeat(200, [&] {
            game.run(16);
            game.overlay.draw();
            glFinish(); // in place of a swap, so that GPU times arrive in order
        });
    };
    play();
    std::uint64_t before = all_allocs();
    play();
    const std::uint64_t total = all_allocs() - before;
    // sdl2-compat allocates whenever it is asked for the window's size. SDL2 does not.
    int width = 0;
    int height = 0;
    before = all_allocs();
    SDL_GL_GetDrawableSize(game.window, &width, &height);
    const std::uint64_t sdls_own = all_allocs() - before;
    CHECK(total == 200 * sdls_own);
    CHECK(game.last().spans[game.last().spans.size() - 1].kind == SpanKind::profiler);
}

TEST_CASE("GPU passes arrive late and nested and inside their frame") {
    SdlGame game;
    game.repeat(10, [&] {
        {
            PERFRING_GPU_SPAN("scene");
            PERFRING_GPU_SPAN("shadows");
            glClear(GL_COLOR_BUFFER_BIT);
        }
        game.overlay.draw();
        glFinish();
    });
    // A software rasteriser is waited for, but a GPU never is.
    const bool has_arrived = game.last().times.gpu_ns.has_value();
    CHECK(has_arrived == game.profiler.capture().details().gpu.starts_with("llvmpipe"));
    const FrameRecord& frame = game.profiler.ring()[5];
    REQUIRE(frame.gpu_passes.size() == 2);
    CHECK(frame.gpu_passes[1].name == "shadows");
    CHECK(frame.gpu_passes[1].depth == 1);
    CHECK(frame.gpu_passes[1].ns > 0);
    CHECK(frame.gpu_passes[1].ns <= frame.gpu_passes[0].ns);
    CHECK(frame.gpu_passes[0].ns <= must(frame.times.gpu_ns));
    CHECK(game.said.empty());
}

TEST_CASE("the game's own ImGui context is left current") {
    ImGuiContext* const own = ImGui::CreateContext();
    {
        SdlGame game;
        game.overlay.set_mode(OverlayMode::panel);
        game.play();
        CHECK(ImGui::GetCurrentContext() == own);
    }
    CHECK(ImGui::GetFrameCount() == 0);
    ImGui::DestroyContext(own);
}

TEST_CASE("with no OpenGL the overlay says so once and the game runs on") {
    const Desktop desktop(false);
    Rig rig;
    SdlOverlay overlay(rig.profiler, desktop.window, {.mode = OverlayMode::panel});
    rig.repeat(3, [&] { overlay.draw(); });
    CHECK(rig.said == Strings{"no-renderer"});
    CHECK_FALSE(overlay.save_screenshot("never.png").error.empty());
}

TEST_CASE("SDL's allocations are counted on request and its clock can be used") {
    const Desktop desktop(false);
    Profiler profiler({.clock = sdl_clock()});
    profiler.begin_frame();
    void* const block = span("mixer", [] { return SDL_malloc(4321); });
    profiler.end_frame();
    CHECK(tag_row(profiler.heap_snapshot(), TagClass::span, "mixer").live_bytes == 4321);
    CHECK(profiler.ring()[0].times.frame_ns > 0);
    SDL_free(block);
}

TEST_CASE("a render thread has GPU time from its first pass") {
    SdlGame game;
    Worker frame_thread;
    for (int frame = 0; frame < 10; ++frame) {
        frame_thread.run([&] { game.frames(1, 1); });
        {
            PERFRING_GPU_SPAN("scene");
            glClear(GL_COLOR_BUFFER_BIT);
        }
        game.overlay.draw();
        glFinish();
    }
    CHECK(game.profiler.capture().frames()[5].gpu_passes.size() == 1);
    CHECK(game.said.empty());
}

TEST_CASE("F4's screenshot is the game's picture the right way up and leaves its state alone") {
    const Scratch scratch;
    SdlGame game;
    REQUIRE(configure_saving(game.profiler, {.folder = scratch.folder}));
    game.overlay.set_mode(OverlayMode::hud);
    glClearColor(0, 0, 1, 1);
    glClear(GL_COLOR_BUFFER_BIT);
    glEnable(GL_SCISSOR_TEST);
    glScissor(0, 600, 1203, 101);
    glClearColor(1, 0, 0, 1);
    glClear(GL_COLOR_BUFFER_BIT);
    leave_a_mess();
    const std::vector<GLint> before = gl_state();
    CHECK_FALSE(game.key(SDL_KEYDOWN, SDLK_F4));
    game.play(8);
    CHECK(gl_state() == before);
    CHECK(glGetError() == GL_NO_ERROR);
    game.profiler.flush();

    const Picture picture(save_status(game.profiler).folder + "/screenshot.png");
    REQUIRE(picture.size() == std::pair(1203, 701));
    CHECK(picture.at(50, 50) == 0xFF0000);
    CHECK(picture.at(1202, 700) == 0x0000FF);
    CHECK(game.settled().details().height == 701);
}

TEST_CASE("a render thread draws the panel while another has the events and the mouse's mode") {
    const Desktop desktop;
    Rig rig;
    SdlOverlay overlay(rig.profiler, desktop.window);
    SDL_ShowCursor(SDL_DISABLE);
    SDL_GL_MakeCurrent(desktop.window, nullptr);
    Worker render_thread;
    render_thread.run([&] { SDL_GL_MakeCurrent(desktop.window, desktop.context); });
    const auto press_f3 = [&](std::uint32_t type) {
        CHECK(overlay.handle(key_event(type, SDLK_F3)));
        rig.frames(30, 16);
        render_thread.run([&] { overlay.draw(); });
    };
    for (const std::uint32_t type : {SDL_KEYDOWN, SDL_KEYUP, SDL_KEYDOWN, SDL_KEYUP}) {
        press_f3(type);
    }
    CHECK(SDL_ShowCursor(SDL_QUERY) == SDL_DISABLE);
    CHECK_FALSE(overlay.handle({.type = SDL_MOUSEMOTION}));
    CHECK(SDL_ShowCursor(SDL_QUERY) == SDL_ENABLE);
    render_thread.run([&] {
        overlay.draw();
        SDL_GL_MakeCurrent(desktop.window, nullptr);
    });
    SDL_GL_MakeCurrent(desktop.window, desktop.context);
    CHECK(Picture::of(overlay).at(15, 15) == 0x14171C);
}

TEST_CASE("the overlay follows a game that makes a new context") {
    SdlGame game;
    game.overlay.set_mode(OverlayMode::panel);
    game.play();
    const bool old_goes_first = GENERATE(false, true);
    SDL_GLContext old = game.context;
    SDL_GL_DeleteContext(old_goes_first ? std::exchange(old, nullptr) : nullptr);
    game.context = SDL_GL_CreateContext(game.window);
    SDL_GL_DeleteContext(old);
    // These get the numbers that the overlay's had.
    std::array<GLuint, 4> buffers{};
    glCreateBuffers(4, buffers.data());
    for (int frame = 0; frame < 3; ++frame) {
        game.overlay.draw();
    }
    CHECK(glGetError() == GL_NO_ERROR);
    CHECK(Picture::of(game.overlay).at(28, 30) == 0x2A2F38);
    for (const GLuint buffer : buffers) {
        GLint size = -1;
        glGetNamedBufferParameteriv(buffer, GL_BUFFER_SIZE, &size);
        CHECK(size == 0);
    }
}

TEST_CASE("names in other scripts get letters of their own") {
    std::vector<int> missing; // how letters look that no font has
    const auto last_hitch_line = [&](const std::string& word) {
        const std::string name = word + word + word + word;
        SdlGame game;
        game.overlay.set_mode(OverlayMode::hud);
        game.frames(30, 16);
        game.frame([&] { game.work(name, 90); });
        game.frames(10, 16);
        // The font is read on another thread. Until then, the name is blank or missing.
        std::vector<int> pixels;
        const auto is_lettered = [](int pixel) { return (pixel & 0xFF) > 0x40; };
        for (const std::uint32_t start = SDL_GetTicks();
             std::ranges::none_of(pixels, is_lettered) || pixels == missing;) {
            REQUIRE(SDL_GetTicks() - start < 60'000);
            game.pass(200);
            game.overlay.draw();
            const Picture picture = Picture::of(game.overlay);
            pixels.clear();
            for (int at = 0; at < 15 * 10; ++at) {
                pixels.push_back(picture.at(84 + at % 10, 132 + at / 10));
            }
        }
        return pixels;
    };
    missing = last_hitch_line("\uF8F0\uF8F1");
    CHECK(last_hitch_line("世界") != last_hitch_line("日本"));
    CHECK(last_hitch_line("세계") != last_hitch_line("한국"));
    CHECK(last_hitch_line("აბგ") != last_hitch_line("დევ"));
    CHECK(last_hitch_line("世界") == last_hitch_line("世界"));
}
