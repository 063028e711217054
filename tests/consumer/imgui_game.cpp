// A game with a Dear ImGui of its own, and the graph in one of its windows. It plays until Escape.
#include <perfring/perfring.hpp>

#include <SDL.h>
#include <SDL_opengl.h>
#include <imgui.h>
#if IMGUI_VERSION_NUM >= 18930
#include <imgui_impl_opengl3.h>
#include <imgui_impl_sdl2.h>
#else
#include <backends/imgui_impl_opengl3.h>
#include <backends/imgui_impl_sdl.h>
#endif

#include <cstdio>

int main() {
    SDL_Init(SDL_INIT_VIDEO);
    SDL_Window* const window = SDL_CreateWindow("game", 0, 0, 1280, 720, SDL_WINDOW_OPENGL);
    void* const context = SDL_GL_CreateContext(window);
    ImGui::CreateContext();
    ImGui::StyleColorsLight();
    ImGui::GetIO().Fonts->AddFontFromFileTTF("/usr/share/fonts/truetype/dejavu/DejaVuSans.ttf", 15);
    ImGui_ImplSDL2_InitForOpenGL(window, context);
    ImGui_ImplOpenGL3_Init();

    perfring::Profiler profiler({.budget_ms = 16.67});
    perfring::Overlay overlay(profiler);
    for (bool running = true; running;) {
        profiler.begin_frame();
        for (SDL_Event event; SDL_PollEvent(&event) != 0;) {
            if (!overlay.handle(event)) {
                ImGui_ImplSDL2_ProcessEvent(&event);
                running &= event.type != SDL_KEYDOWN || event.key.keysym.sym != SDLK_ESCAPE;
            }
        }
        ImGui_ImplOpenGL3_NewFrame();
        ImGui_ImplSDL2_NewFrame();
        ImGui::NewFrame();
        ImGui::SetNextWindowPos({380, 10});
        ImGui::SetNextWindowSize({890, 700});
        ImGui::Begin("The game's own window");
        overlay.draw_part(perfring::OverlayPart::graph);
        overlay.draw_part(perfring::OverlayPart::spans, 170);
        overlay.draw_part(perfring::OverlayPart::heap);
        ImGui::End();
        overlay.draw();
        ImGui::Render();
        glClearColor(0.3F, 0.5F, 0.7F, 1);
        glClear(GL_COLOR_BUFFER_BIT);
        ImGui_ImplOpenGL3_RenderDrawData(ImGui::GetDrawData());
        {
            PERFRING_WAIT("present");
            SDL_GL_SwapWindow(window);
            SDL_Delay(5);
        }
        profiler.end_frame();
    }
    std::printf("imgui=%s\n%s", ImGui::GetVersion(), ImGui::SaveIniSettingsToMemory());
}
