#pragma once

namespace perfring::detail {

/// While it lives, ImGui has perfring's look. Then the game has its own back.
class Theme {
public:
    Theme();
    ~Theme();
    Theme(const Theme&) = delete;
    Theme& operator=(const Theme&) = delete;

private:
    int colours_ = 0;
    int sizes_ = 0;
};

} // namespace perfring::detail
