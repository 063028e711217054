#include "ui/hud/note_box.hpp"

#include "ui/draw/own_screen.hpp"
#include "ui/draw/theme.hpp"
#include "ui/draw/widgets.hpp"

#include <algorithm>
#include <cmath>

namespace perfring::detail {

void NoteBox::open() noexcept {
    text_[0] = is_open_ ? text_[0] : '\0';
    had_keyboard_ = false;
    is_open_ = true;
}

std::optional<std::string_view> NoteBox::draw() {
    const Theme theme;
    const ImGuiViewport& screen = *ImGui::GetMainViewport();
    const ImVec2 size(std::round(std::min(em(42), screen.WorkSize.x)), std::round(em(6)));
    const ImVec2 at(std::round(screen.WorkPos.x + (screen.WorkSize.x - size.x) / 2),
                    std::round(screen.WorkPos.y + (screen.WorkSize.y - size.y) * 0.8F));
    ImGui::SetNextWindowPos(at);
    ImGui::SetNextWindowSize(size);
    if (!had_keyboard_) {
        ImGui::SetNextWindowFocus();
    }
    bool is_entered = false;
    if (ImGui::Begin("perfring note", nullptr,
                     ImGuiWindowFlags_NoDecoration | ImGuiWindowFlags_NoMove |
                         ImGuiWindowFlags_NoSavedSettings)) {
        claim_box({at.x, at.y, at.x + size.x, at.y + size.y});
        show("What happened?");
        if (!had_keyboard_) {
            ImGui::SetKeyboardFocusHere();
        }
        ImGui::SetNextItemWidth(-1);
        is_entered = ImGui::InputText("##note", text_.data(), text_.size(),
                                      ImGuiInputTextFlags_EnterReturnsTrue);
        // A click elsewhere takes the keyboard away too, but then the field takes it back.
        is_open_ =
            !is_entered && (!had_keyboard_ || ImGui::IsItemActive() || ImGui::IsMouseDown(0));
        had_keyboard_ = ImGui::IsItemActive();
        request_letters(text_.data());
        show("Enter adds this note to the report. Escape cancels.", LABEL);
    }
    ImGui::End();
    return is_entered && text_[0] != '\0' ? std::optional<std::string_view>(text_.data())
                                          : std::nullopt;
}

} // namespace perfring::detail
