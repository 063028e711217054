// For a game that has no SDL. The shim then gives the overlay none of SDL's presents or events.
#include "attached_window.hpp"

namespace perfring::attach {

std::size_t sdl_event_bytes() noexcept {
    return 0;
}

bool sdl_fits(Way, FindFunction) noexcept {
    return false;
}

std::uintptr_t sdl_window_of(const Present&) noexcept {
    return 0;
}

std::unique_ptr<AttachedWindow> attach_to_sdl(std::uintptr_t, Profiler&, OverlayMode) {
    return nullptr;
}

} // namespace perfring::attach
