#include "vsync_game.hpp"

// clang-format off
[[gnu::noinline]] void read_input(Ms time) { SPIN(time) }
[[gnu::noinline]] void think(Ms time) { SPIN(time) }
[[gnu::noinline]] void move_bodies(Ms time) { SPIN(time) }
[[gnu::noinline]] void draw_scene(Ms time) { SPIN(time) }
[[gnu::noinline]] void scan_devices(Ms time) { SPIN(time) }
[[gnu::noinline]] void rebuild_paths(Ms time) { SPIN(time) }
[[gnu::noinline]] void decode_ogg(Ms time) { SPIN(time) }
// clang-format on

[[gnu::noinline]] void wait_for_pad(Ms time) {
    std::this_thread::sleep_for(time);
    asm volatile("");
}

[[gnu::noinline]] void Game::play(const Fault& fault, Ms time) {
    constexpr std::array WORK = {read_input, think, move_bodies, draw_scene};
    profiler_.begin_frame();
    const std::size_t place = random_() % (WORK.size() + 1);
    for (std::size_t index = 0; index <= WORK.size(); ++index) {
        if (fault && index == place) {
            fault(time);
        }
        if (index < WORK.size()) {
            WORK[index](shares_[index] * between(0.9, 1.1));
        }
    }
    std::this_thread::sleep_until(start_ +
                                  refresh_ * std::ceil((Clock::now() - start_) / refresh_));
    profiler_.end_frame();
}
