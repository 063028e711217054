#include "sdl/own_imgui.hpp"

#include "draw/imgui_versions.hpp"
#include "heap/counted_malloc.hpp"
#include "heap/tags.hpp"
#include "report/fonts.hpp"

#if __has_include(<imgui_impl_opengl3.h>)
#include <imgui_impl_opengl3.h>
#else
#include <backends/imgui_impl_opengl3.h>
#endif
#include <SDL.h>

#include <array>
#include <utility>

namespace perfring::detail {
namespace {

void* allocate(std::size_t size, void*) {
    const OwnAllocations own;
    return counted_malloc(size);
}

void add_font(ImFontAtlas& atlas, float pixels) {
    // Latin, Greek, Cyrillic and punctuation.
    static constexpr std::array<ImWchar, 7> RANGES = {0x20, 0x17F, 0x370, 0x45F, 0x2010, 0x2027, 0};
    ImFontConfig config;
    config.SizePixels = pixels;
    config.OversampleH = 2;
    config.RasterizerMultiply = 1.15F;
    const std::string path = find_font();
    if (path.empty() ||
        atlas.AddFontFromFileTTF(path.c_str(), pixels, &config, RANGES.data()) == nullptr) {
        // ImGui's own is drawn for 13 pixels, and blurs at anything but a multiple.
        config = {};
        config.SizePixels = pixels < 22 ? 13 : 26;
        config.OversampleH = 1;
        config.PixelSnapH = true;
        atlas.AddFontDefault(&config);
    }
}

} // namespace

OwnImGui::Current::Current(const OwnImGui& imgui) noexcept : context_(ImGui::GetCurrentContext()) {
    ImGui::GetAllocatorFunctions(&allocate_, &free_, &user_);
    ImGui::SetAllocatorFunctions(allocate, [](void* block, void*) { counted_free(block); });
    ImGui::SetCurrentContext(imgui.context_);
}

OwnImGui::Current::~Current() {
    ImGui::SetCurrentContext(context_);
    ImGui::SetAllocatorFunctions(allocate_, free_, user_);
}

OwnImGui::OwnImGui(float font_pixels) : gl_context_(SDL_GL_GetCurrentContext()) {
    const Current current(*this);
    context_ = ImGui::CreateContext();
    ImGui::SetCurrentContext(context_);
    ImGuiIO& io = ImGui::GetIO();
    io.IniFilename = nullptr;
    io.LogFilename = nullptr;
    set_up_input(io);
    add_font(*io.Fonts, font_pixels);
    int profile = 0;
    SDL_GL_GetAttribute(SDL_GL_CONTEXT_PROFILE_MASK, &profile);
    works_ = ImGui_ImplOpenGL3_Init(profile == SDL_GL_CONTEXT_PROFILE_CORE ? "#version 150"
                                                                           : "#version 130");
    if (works_) {
        // Shaders and the font are made now, and not in the frame in which a key is first pressed.
        ImGui_ImplOpenGL3_NewFrame();
    }
}

OwnImGui::~OwnImGui() {
    const Current current(*this);
    if (works_ && SDL_GL_GetCurrentContext() == gl_context_) {
        ImGui_ImplOpenGL3_Shutdown();
    } else {
        // Its objects went with their context, and their numbers may be another's now.
        ImGui::MemFree(std::exchange(ImGui::GetIO().BackendRendererUserData, nullptr));
    }
    ImGui::DestroyContext(context_);
}

void OwnImGui::begin_frame(ImVec2 pixels, float seconds) {
    ImGuiIO& io = ImGui::GetIO();
    io.DisplaySize = pixels;
    io.DeltaTime = seconds;
    ImGui_ImplOpenGL3_NewFrame();
    ImGui::NewFrame();
}

void OwnImGui::end_frame() {
    ImGui::Render();
    ImGui_ImplOpenGL3_RenderDrawData(ImGui::GetDrawData());
}

} // namespace perfring::detail
