#include "ui/hud/notice.hpp"

#include <algorithm>

namespace perfring::detail {

void Notice::say(std::string_view text, float seconds, Rgb colour) noexcept {
    TextWriter(text_.data(), text_.size()) << text;
    seconds_ = seconds;
    colour_ = colour;
    ++count_;
}

void Notice::count_down() noexcept {
    seconds_ = std::max(seconds_ - std::min(ImGui::GetIO().DeltaTime, 0.25F), 0.0F);
}

void Notice::draw(Corner corner) const {
    if (!is_up()) {
        return;
    }
    const float room = std::max(ImGui::GetMainViewport()->WorkSize.x - em(3), em(4));
    const ImVec2 size = wrapped_size(text_.data(), room);
    const Box box = place_in_corner({size.x + em(1.5F), size.y + em(1.2F)}, corner);
    const Canvas canvas(main_foreground());
    canvas.surface(box);
    canvas.text_wrapped({box.left + em(0.75F), box.top + em(0.6F)}, room, colour_, text_.data());
}

} // namespace perfring::detail
