// The overlay among a game's own windows, controllers and settings.
#include <perfring/overlay.h>

#include "screen.hpp"
#include "support/scratch.hpp"

#include <imgui_internal.h>

#include <cstring>
#include <sstream>

namespace {

/// The fields of an SDL_Event that the overlay reads.
struct Event {
    std::uint32_t type;
    struct {
        std::int32_t which;
        std::uint8_t button;
    } cbutton;
    struct {
        struct {
            std::int32_t sym;
            std::uint16_t mod;
        } keysym;
        std::uint8_t repeat;
    } key{};
};

constexpr std::uint8_t X_BUTTON = 2;
constexpr std::uint8_t Y_BUTTON = 3;
constexpr std::uint8_t BACK_BUTTON = 4;

bool press(Screen& screen, std::uint8_t button, bool down = true, std::int32_t controller = 7) {
    return screen.overlay.handle(Event{down ? 0x651U : 0x652U, {controller, button}});
}

std::string text_in(const std::string& path) {
    return (std::ostringstream() << std::ifstream(path, std::ios::binary).rdbuf()).str();
}

/// Around all that is drawn in front of the windows.
std::pair<ImVec2, ImVec2> hud_bounds(Screen& screen) {
    screen.read();
    std::pair<ImVec2, ImVec2> bounds({1e9F, 1e9F}, {});
    const ImDrawData& data = *ImGui::GetDrawData();
    for (const ImDrawVert& vertex : data.CmdLists[data.CmdListsCount - 1]->VtxBuffer) {
        bounds = {ImMin(bounds.first, vertex.pos), ImMax(bounds.second, vertex.pos)};
    }
    return bounds;
}

} // namespace

TEST_CASE("a chord toggles the HUD and the game keeps every other press") {
    Screen screen(OverlayMode::off);
    CHECK_FALSE(press(screen, Y_BUTTON));
    CHECK_FALSE(press(screen, Y_BUTTON, false));
    CHECK_FALSE(press(screen, BACK_BUTTON));
    CHECK_FALSE(press(screen, Y_BUTTON, true, 8));
    for (const OverlayMode mode : {OverlayMode::hud, OverlayMode::off}) {
        CHECK(press(screen, Y_BUTTON));
        CHECK(press(screen, Y_BUTTON, false));
        CHECK(screen.overlay.mode() == mode);
    }
    CHECK_FALSE(press(screen, BACK_BUTTON, false));
    CHECK_FALSE(press(screen, 200));
}

TEST_CASE("a chord saves a report and can be rebound") {
    const Scratch scratch;
    const Variable keys("PERFRING_KEYS", "pad_save = LeftStick + x, pad_hud=none");
    Screen screen(OverlayMode::off);
    REQUIRE(configure_saving(screen.profiler, {.folder = scratch.folder}));
    screen.frames(3, 16);
    CHECK_FALSE(press(screen, 7));
    CHECK(press(screen, X_BUTTON));
    screen.profiler.flush();
    CHECK_SHOWS(screen, "Saved a report");
    CHECK_FALSE(detail::KeyBindings().rebind("pad_hud=F3"));
    CHECK_FALSE(detail::KeyBindings().rebind("pad_hud=X+Back"));
}

TEST_CASE("the HUD's corner and size and the panel's place and tab are remembered") {
    const Scratch scratch;
    const Variable layout("PERFRING_LAYOUT", scratch.folder + "/new/game.layout");
    float plain_width = 0;
    {
        Screen screen(OverlayMode::hud);
        const auto [from, to] = hud_bounds(screen);
        plain_width = to.x - from.x;
        screen.overlay.next_mode();
        screen.read();
    }
    CHECK(std::filesystem::is_empty(scratch.folder));
    {
        Screen screen(OverlayMode::panel);
        screen.frames(30, 16);
        screen.read();
        screen.click({485, 187});
        CHECK_SHOWS(screen, "Back+Y");
        screen.click({530, 216});
        screen.click({530, 240});
        screen.drag({700, 400}, {800, 450});
    }
    Screen screen(OverlayMode::hud);
    const auto [from, to] = hud_bounds(screen);
    CHECK(to.x - from.x == Approx(2 * plain_width).epsilon(0.03));
    CHECK((to.x > 1250 && to.y > 690));
    screen.overlay.next_mode();
    CHECK_SHOWS(screen, "HUD's corner");
    CHECK(ImGui::FindWindowByName("perfring")->Pos.x == Approx(109).margin(1));
    CHECK(screen.said.empty());
}

TEST_CASE("a bad layout file is named and left alone and its good lines hold") {
    const Scratch scratch;
    const std::string text =
        "\xEF\xBB\xBF corner = bottom right\r\n\r\nlater=key\r\nhud_percent=9000\r\n";
    const Variable layout("PERFRING_LAYOUT", scratch.with(text));
    {
        Screen screen(OverlayMode::hud);
        CHECK(screen.said == Strings{"layout-failed"});
        CHECK(has(screen.last_words, "line 4: hud_percent must be from 50 to 400"));
        CHECK(hud_bounds(screen).first.x > 900);
        screen.overlay.next_mode();
        screen.read();
        screen.click({110, 187});
    }
    CHECK(text_in(scratch.path()) == text);
}

TEST_CASE("some other settings file is never taken for the layout") {
    const Scratch scratch;
    const Variable layout("PERFRING_LAYOUT", scratch.with("volume=3\n"));
    {
        Screen screen(OverlayMode::panel);
        CHECK(has(screen.last_words, "it is not a layout file"));
        screen.read();
        screen.click({110, 187});
    }
    CHECK(text_in(scratch.path()) == "volume=3\n");
    CHECK_FALSE(has(detail::layout_text({.tab = 2}), "corner"));
}

TEST_CASE("a game in C gives the overlay its keys and buttons") {
    perfring_profiler* const profiler = perfring_create(nullptr);
    const perfring_overlay_config config{.size = sizeof config, .mode = 99, .keys = "overlay=P"};
    perfring_overlay* const overlay = perfring_overlay_create(profiler, &config);
    CHECK(perfring_overlay_handle_key(overlay, 'p', 0, true, false));
    CHECK(perfring_overlay_mode(overlay) == PERFRING_MODE_HUD);
    CHECK_FALSE(perfring_overlay_handle_button(overlay, 0, BACK_BUTTON, true));
    CHECK(perfring_overlay_handle_button(overlay, 0, Y_BUTTON, true));
    CHECK(perfring_overlay_mode(overlay) == PERFRING_MODE_OFF);
    perfring_overlay_destroy(overlay);
    perfring_destroy(profiler);
}

TEST_CASE("a layout that cannot be saved gives one warning") {
    const Scratch scratch;
    const Variable layout("PERFRING_LAYOUT", scratch.with("a file") + "/game.layout");
    Screen screen(OverlayMode::panel);
    screen.read();
    screen.click({110, 187});
    while (screen.said.empty()) {
        screen.draw();
    }
    screen.click({160, 187});
    CHECK(screen.said == Strings{"layout-failed"});
}

TEST_CASE("the parts go in a game's windows and nothing of the game's is changed") {
    const Scratch scratch;
    const Variable layout("PERFRING_LAYOUT", scratch.with("hud_percent=200"));
    Screen screen(GENERATE(OverlayMode::hud, OverlayMode::panel));
    ImGui::StyleColorsLight();
    screen.frames(300, 16);
    screen.frame([&] { screen.work("load", 70); });
    screen.frames(299, 16);
    OverlayPart part = OverlayPart::graph;
    screen.instead = [&] {
        ImGui::SetNextWindowPos({0, 520});
        ImGui::SetNextWindowSize({1000, 200});
        ImGui::Begin("the game's");
        const ImGuiStyle style = ImGui::GetStyle();
        const ImGuiID id = ImGui::GetID("widget");
        const float font_size = ImGui::GetFontSize();
        screen.overlay.draw_part(part);
        screen.overlay.draw();
        // NOLINTNEXTLINE(bugprone-suspicious-memory-comparison): it is a copy, padding and all
        CHECK(std::memcmp(&style, &ImGui::GetStyle(), sizeof style) == 0);
        CHECK(ImGui::GetID("widget") == id);
        CHECK(ImGui::GetFontSize() == font_size);
        ImGui::End();
    };
    screen.read();
    screen.overlay.set_mode(OverlayMode::off);
    CHECK_SHOWS(screen, "Last 600 frames, 1 over budget");
    screen.click({200, 670});
    part = OverlayPart::hitches;
    CHECK_SHOWS(screen, "took 16.0 ms");
    screen.click({40, 562});
    CHECK_SHOWS(screen, "70 ms at 0:04");
    part = OverlayPart::spans;
    CHECK_SHOWS(screen, "(untracked)");
    part = OverlayPart::heap;
    CHECK_SHOWS(screen, "Take a snapshot");

    const std::string settings = ImGui::SaveIniSettingsToMemory();
    CHECK(has(settings, "the game's"));
    CHECK_FALSE(has(settings, "perfring"));
    CHECK_FALSE(has(settings, "[Table]"));
    CHECK(ImGui::GetIO().Fonts->Fonts.Size == 1);
}

TEST_CASE(
    "the key for a note is the game's until a report is saved, and ignoring it costs nothing") {
    constexpr std::int32_t F4 = detail::USB_KEY + 61;
    constexpr std::uint16_t SHIFT = 1;
    const Scratch scratch;
    Screen screen(OverlayMode::off);
    REQUIRE(configure_saving(screen.profiler, {.folder = scratch.folder}));
    screen.frames(3, 16);
    CHECK_FALSE(screen.overlay.handle_key(F4, SHIFT, true, false));
    screen.overlay.save();
    screen.profiler.flush();
    CHECK_SHOWS(screen, "Shift+F4 adds a note");
    CHECK_FALSE(ImGui::GetIO().WantCaptureKeyboard);

    CHECK(screen.overlay.handle_key(F4, SHIFT, true, false));
    CHECK_SHOWS(screen, "What happened?");
    screen.type("100% stuck");
    screen.profiler.flush();
    CHECK_SHOWS(screen, "Added the note to the report");
    CHECK_FALSE(has(screen.text, "What happened?"));
    CHECK(
        has(must(detail::os::read_whole_file(save_status(screen.profiler).folder + "/summary.md")),
            "`100% stuck`"));
}

TEST_CASE("the key for a note follows the key for saving, and gives way to any other") {
    const auto [keys, name] =
        GENERATE(table<std::string, std::string>({{"save=Ctrl+F10", "Shift+Ctrl+F10"},
                                                  {"save=Shift+F6", "Shift+F6 without Shift"},
                                                  {"tools=Shift+F4", ""},
                                                  {"save=none", ""}}));
    detail::KeyBindings bindings;
    REQUIRE(bindings.rebind(keys));
    CHECK(bindings.note_key_name() == name);
}

TEST_CASE("the panel saves a picture of what is selected") {
    const Scratch scratch;
    Screen screen(OverlayMode::panel);
    REQUIRE(configure_saving(screen.profiler, {.folder = scratch.folder}));
    screen.frames(600, 16);
    screen.read();
    screen.drag({300, 130}, {500, 130});
    // It is the toolbar's last button.
    for (int x = 800; x > 400 && !has(screen.read(), "a picture"); x -= 15) {
        screen.click({static_cast<float>(x), 25});
    }
    screen.profiler.flush();
    CHECK_SHOWS(screen, "Saved a picture to");
    CHECK(save_status(screen.profiler).saved == 0);
    const std::string folder = std::filesystem::directory_iterator(scratch.folder)->path().string();
    CHECK(std::distance(std::filesystem::directory_iterator(folder), {}) == 1);
    const std::string picture = must(detail::os::read_whole_file(folder + "/frames.png"));
    CHECK((picture.starts_with("\x89PNG") && picture != png_of(screen.settled())));
}
