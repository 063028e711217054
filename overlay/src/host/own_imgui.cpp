#include "host/own_imgui.hpp"

#include "heap/counted_malloc.hpp"
#include "os/own_allocations.hpp"

#include <new>

namespace perfring::detail {
namespace {

/// It throws, because ImGui does not check for null.
void* allocate(std::size_t size, void*) {
    const OwnAllocations own;
    void* const block = counted_malloc(size);
    if (block == nullptr) {
        throw std::bad_alloc();
    }
    return block;
}

} // namespace

OwnImGui::Current::Current(OwnImGui& imgui) noexcept {
    ImGui::GetAllocatorFunctions(&allocate_, &free_, &user_);
    ImGui::SetAllocatorFunctions(allocate, [](void* block, void*) { counted_free(block); });
    ImGui::SetCurrentContext(imgui.context_);
    OwnScreen::current = &imgui.screen_;
}

OwnImGui::Current::~Current() {
    OwnScreen::current = screen_;
    ImGui::SetCurrentContext(context_);
    ImGui::SetAllocatorFunctions(allocate_, free_, user_);
}

OwnImGui::OwnImGui(Painter& painter, FontSizes sizes)
    : painter_(painter),
      brush_(painter.draws_on_the_cpu() ? static_cast<Brush&>(cpu_brush_.emplace(painter))
                                        : painter) {
    const Current current(*this);
    context_ = ImGui::CreateContext();
    ImGui::SetCurrentContext(context_);
    ImGuiIO& io = ImGui::GetIO();
    io.IniFilename = nullptr;
    io.LogFilename = nullptr;
    io.BackendFlags |= ImGuiBackendFlags_RendererHasVtxOffset;
    set_up_input(io);
    // All of this is done now, and not in the frame in which a key is first pressed.
    fonts_ = make_fonts(brush_);
    while (!fonts_->prepare(sizes, screen_)) {
    }
    warm_up();
}

OwnImGui::~OwnImGui() {
    const Current current(*this);
    fonts_.reset();
    ImGui::DestroyContext(context_);
}

void OwnImGui::warm_up() {
    static_cast<void>(keep_layer(painter_.pixels()));
    ImGui::GetIO().DisplaySize = pixels_;
    ImGui::NewFrame();
    const Canvas canvas(main_foreground());
    canvas.fill({0, 0, 8, 8}, GRID);
    canvas.text({0, 0}, TEXT, "0123456789 abcdefghijklmnopqrstuvwxyz");
    ImGui::Render();
    fonts_->upload();
    brush_.paint_layer(*ImGui::GetDrawData(), {}, {});
}

bool OwnImGui::keep_layer(ImVec2 pixels) {
    const bool has_same_size = pixels.x == pixels_.x && pixels.y == pixels_.y;
    pixels_ = pixels;
    if (painter_.keep_layer(pixels) && has_same_size) {
        return true;
    }
    ++layers_lost_;
    screen_.boxes = {};
    return false;
}

bool OwnImGui::begin_frame(PanelInput& input, FontSizes sizes, std::uint64_t now_ns) {
    if (!fonts_->prepare(sizes, screen_)) {
        return false;
    }
    ImGuiIO& io = ImGui::GetIO();
    io.DisplaySize = pixels_;
    const std::uint64_t elapsed_ns = now_ns - last_frame_ns_.value_or(now_ns);
    io.DeltaTime = std::max(static_cast<float>(elapsed_ns) / 1e9F, 0.0001F);
    last_frame_ns_ = now_ns;
    input.feed(io, pixels_);
    screen_.boxes = {};
    ImGui::NewFrame();
    return true;
}

void OwnImGui::end_frame(PanelInput& input) {
    ImGui::Render();
    fonts_->upload();
    ImDrawData& data = *ImGui::GetDrawData();
    const Box rows = changes_.update(data, screen_.boxes.items(), fonts_->revision + layers_lost_);
    if (!rows.empty()) {
        keep_only(data, rows);
        brush_.paint_layer(data, screen_.boxes.items(), rows);
    }
    input.note_focus(ImGui::GetIO());
    if (!screen_.to_copy.empty()) {
        input.copy(std::exchange(screen_.to_copy, {}));
    }
}

void OwnImGui::show() {
    decltype(screen_.boxes) in_window;
    for (const Box& box : screen_.boxes.items()) {
        if (const Box part = overlap(box, {0, 0, pixels_.x, pixels_.y}); !part.empty()) {
            in_window.add(part);
        }
    }
    painter_.show_layer(in_window.items(), pixels_);
}

} // namespace perfring::detail
