#pragma once

#include <cstdint>

namespace perfring::detail {

class HostWindow;

/// What a game presents its frames with. A window can have both an OpenGL context and the window
/// library's renderer, and the overlay is only seen if it draws with the one that presents.
enum class Presenter : std::uint8_t {
    opengl,
    renderer,
    surface, ///< pixels in memory; it is never guessed
};

/// Works out a game's Presenter from whose context is current, since the library does not say.
class PresenterGuess {
public:
    /// Call it once a frame, when the game has drawn.
    [[nodiscard]] Presenter update(HostWindow& window) noexcept;

private:
    const void* renderer_ = nullptr;
    const void* context_ = nullptr;
    bool is_games_context_ = false;
    int frames_with_commands_ = 0;
};

} // namespace perfring::detail
