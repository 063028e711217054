#include <perfring/overlay.hpp>

#include "heap/tags.hpp"
#include "overlay_state.hpp"

namespace perfring {

Overlay::Overlay(Profiler& profiler, const OverlayConfig& config) {
    const detail::OwnAllocations own;
    state_ = std::make_unique<detail::OverlayState>(profiler, config);
}

Overlay::~Overlay() = default;

void Overlay::draw() {
    if (state_->has_anything_to_draw() && state_->imgui_fits() &&
        ImGui::GetCurrentContext() != nullptr) {
        PERFRING_OWN_SPAN("(perfring overlay)");
        state_->draw();
    }
}

void Overlay::draw_part(OverlayPart part, float height) {
    if (state_->imgui_fits() && ImGui::GetCurrentContext() != nullptr) {
        PERFRING_OWN_SPAN("(perfring overlay)");
        state_->draw_part(part, height);
    }
}

OverlayMode Overlay::mode() const noexcept {
    return state_->mode();
}

void Overlay::set_mode(OverlayMode mode) noexcept {
    state_->set_mode(mode);
}

void Overlay::set_budgets(std::span<const Budget> budgets) {
    state_->set_budgets(budgets);
}

void Overlay::next_mode() noexcept {
    state_->respond({.action = detail::Action::overlay});
}

void Overlay::toggle_debug_tools() noexcept {
    state_->respond({.action = detail::Action::tools});
}

void Overlay::save() noexcept {
    state_->respond({.action = detail::Action::save});
}

bool Overlay::handle_key(std::int32_t key, std::uint16_t modifiers, bool down,
                         bool repeat) noexcept {
    return state_->respond(state_->controls.key(key, modifiers, down, repeat));
}

bool Overlay::handle_button(std::int32_t controller, std::uint8_t button, bool down) noexcept {
    return state_->respond(state_->controls.button(controller, button, down));
}

} // namespace perfring
