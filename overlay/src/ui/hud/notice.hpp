#pragma once

#include "base/text.hpp"
#include "ui/draw/widgets.hpp"

#include <array>

namespace perfring::detail {

/// A short message in a corner that says what a key did, and disappears after some seconds.
class Notice {
public:
    /// `text` must have no control characters.
    void say(std::string_view text, float seconds, Rgb colour = TEXT) noexcept;
    [[nodiscard]] bool is_up() const noexcept { return seconds_ > 0; }
    /// How many things it has said.
    [[nodiscard]] std::uint64_t count() const noexcept { return count_; }
    /// For the panel, which has a line of its own for it.
    [[nodiscard]] Message message() const noexcept {
        return {is_up() ? text_.data() : "", colour_};
    }
    void draw(Corner corner) const;
    /// Call it once in each ImGui frame.
    void count_down() noexcept;

private:
    std::array<char, 512> text_{};
    float seconds_ = 0;
    Rgb colour_ = TEXT;
    std::uint64_t count_ = 0;
};

} // namespace perfring::detail
