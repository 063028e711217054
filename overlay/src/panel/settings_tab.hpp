#pragma once

#include "keys.hpp"
#include "layout/layout.hpp"
#include "panel/view.hpp"

namespace perfring::detail {

/// Where the HUD stands and how large it is, and what the keys are.
struct SettingsTab {
    Layout& layout;
    Corner corner; ///< as it is now, whoever chose it
    const KeyBindings& keys;

    void draw(const View& view) const;
};

} // namespace perfring::detail
