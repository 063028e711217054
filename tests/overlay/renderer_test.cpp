// SdlOverlay over each of SDL's renderers. These need a display.
#include "desktop.hpp"

namespace {

constexpr int BLUE = 0x0000FF;
constexpr int PANEL_SURFACE = 0x14171C;

struct RendererGame : Desktop, Rig {
    explicit RendererGame(const char* driver)
        : Desktop(false), Rig({.budget_ms = 20}), renderer(make_renderer(window, driver)),
          overlay(profiler, window, {.mode = OverlayMode::panel}) {
        REQUIRE(renderer != nullptr);
        detail::set_clock(overlay, [this] { return now.load(); });
    }
    ~RendererGame() { SDL_DestroyRenderer(renderer); }
    RendererGame(const RendererGame&) = delete;
    RendererGame& operator=(const RendererGame&) = delete;

    void play(int count = 3) {
        repeat(count, [&] {
            for (SDL_Event event; SDL_PollEvent(&event) != 0;) {
                overlay.handle(event);
            }
            run(16);
            SDL_SetRenderDrawColor(renderer, 0, 0, 255, 255);
            SDL_RenderClear(renderer);
            overlay.draw();
        });
    }
    /// The display answers in its own time.
    template <class Done>
    void play_until(Done done) {
        for (const std::uint32_t start = SDL_GetTicks(); !done(); play(1)) {
            REQUIRE(SDL_GetTicks() - start < 60'000);
            SDL_RenderPresent(renderer);
        }
        play();
    }
    void click(int x, int y) {
        SDL_WarpMouseInWindow(window, x, y);
        play_until([&] {
            SDL_Point at{};
            SDL_GetMouseState(&at.x, &at.y);
            return at.x == x && at.y == y;
        });
        for (const std::uint32_t type : {SDL_MOUSEBUTTONDOWN, SDL_MOUSEBUTTONUP}) {
            SDL_Event event = click_event(type);
            event.button.windowID = SDL_GetWindowID(window);
            SDL_PushEvent(&event);
            play();
        }
    }
    [[nodiscard]] std::vector<float> state() const {
        SDL_FPoint scale{};
        SDL_Point logical{};
        SDL_Rect view{};
        SDL_Rect clip{};
        SDL_Color colour{};
        SDL_BlendMode blend{};
        SDL_RenderGetScale(renderer, &scale.x, &scale.y);
        SDL_RenderGetLogicalSize(renderer, &logical.x, &logical.y);
        SDL_RenderGetViewport(renderer, &view);
        SDL_RenderGetClipRect(renderer, &clip);
        SDL_GetRenderDrawColor(renderer, &colour.r, &colour.g, &colour.b, &colour.a);
        SDL_GetRenderDrawBlendMode(renderer, &blend);
        std::vector<float> all = {scale.x, scale.y};
        for (const int figure : {logical.x, logical.y, view.x, view.y, view.w, view.h, clip.x,
                                 clip.w, int{colour.b}, static_cast<int>(blend)}) {
            all.push_back(static_cast<float>(figure));
        }
        return all;
    }

    SDL_Renderer* renderer;
    SdlOverlay overlay;
};

/// How far from `x` the middle of the white box around the selected bar is.
int selection_off_by(const Picture& picture, int x) {
    std::vector<int> edges;
    for (int column = 30; column < 1000; ++column) {
        if (picture.at(column, 115) == 0xE8EAED) {
            edges.push_back(column);
        }
    }
    REQUIRE(edges.size() == 2);
    return std::abs((edges[0] + edges[1]) / 2 - x);
}

} // namespace

TEST_CASE("at any scale the bar under the cursor is picked and the game's view is given back") {
    const char* const driver = GENERATE(as<const char*>{}, SDL_RENDERERS);
    const bool is_logical = GENERATE(false, true);
    CAPTURE(driver, is_logical);
    RendererGame game(driver);
    is_logical ? SDL_RenderSetLogicalSize(game.renderer, 320, 180)
               : SDL_RenderSetScale(game.renderer, 2, 2);
    const SDL_Rect clip{3, 4, 50, 60};
    SDL_RenderSetClipRect(game.renderer, &clip);
    SDL_SetRenderDrawBlendMode(game.renderer, SDL_BLENDMODE_ADD);
    SDL_SetRenderDrawColor(game.renderer, 0, 0, 255, 255);
    const std::vector<float> before = game.state();
    game.frames(600, 16);
    game.play();
    game.click(503, 170);
    CHECK(game.state() == before);
    Picture picture = Picture::of(game.overlay);
    CHECK(picture.size() == std::pair(1203, 701));
    CHECK(picture.at(15, 15) == PANEL_SURFACE);
    CHECK(picture.at(1150, 650) == BLUE);
    CHECK(selection_off_by(picture, 503) <= 1);

    SDL_SetWindowSize(game.window, 1260, 640);
    game.play_until([&] { return game.profiler.capture().details().width == 1260; });
    game.click(806, 170);
    picture = Picture::of(game.overlay);
    CHECK(picture.size() == std::pair(1260, 640));
    CHECK(selection_off_by(picture, 806) <= 1);
    CHECK(game.said.empty());
}

TEST_CASE("F4 saves the game's picture from any renderer") {
    const Scratch scratch;
    RendererGame game(GENERATE(as<const char*>{}, SDL_RENDERERS));
    REQUIRE(configure_saving(game.profiler, {.folder = scratch.folder}));
    SDL_RenderSetLogicalSize(game.renderer, 320, 180);
    CHECK(game.overlay.handle(key_event(SDL_KEYDOWN, SDLK_F4)));
    game.play();
    game.profiler.flush();
    const Picture picture(save_status(game.profiler).folder + "/screenshot.png");
    CHECK(picture.size() == std::pair(1203, 701));
    CHECK(picture.at(50, 50) == BLUE);
}

TEST_CASE("the overlay follows a new renderer and leaves a game's own target set") {
    RendererGame game(nullptr);
    game.play();
    SDL_DestroyRenderer(game.renderer);
    game.renderer = make_renderer(game.window);
    SDL_Texture* const target =
        SDL_CreateTexture(game.renderer, SDL_PIXELFORMAT_RGBA32, SDL_TEXTUREACCESS_TARGET, 64, 64);
    SDL_SetRenderTarget(game.renderer, target);
    SDL_RenderSetScale(game.renderer, 3, 3);
    SDL_SetRenderDrawColor(game.renderer, 0, 0, 255, 255);
    const std::vector<float> before = game.state();
    game.play();
    CHECK(SDL_GetRenderTarget(game.renderer) == target);
    CHECK(game.state() == before);
    CHECK(Picture::of(game.overlay).at(28, 30) == 0x2A2F38);
}
