#pragma once

#include "model/limits.hpp"

#include <array>
#include <optional>
#include <string_view>

namespace perfring::detail {

/// The box in which a tester types a note for a report. It has the keyboard while it is open.
class NoteBox {
public:
    void open() noexcept;
    [[nodiscard]] bool is_open() const noexcept { return is_open_; }
    /// Returns the note once Enter is pressed. That closes the box, and so does Escape.
    [[nodiscard]] std::optional<std::string_view> draw();

private:
    std::array<char, MAX_NOTE_BYTES + 1> text_{};
    bool is_open_ = false;
    bool had_keyboard_ = false;
};

} // namespace perfring::detail
