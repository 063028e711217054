#pragma once

#include "assets.hpp"
#include "flight.hpp"
#include "flock.hpp"
#include "options.hpp"
#include "particles.hpp"
#include "renderer.hpp"

#include <SDL.h>

#include <bitset>
#include <future>
#include <list>
#include <mutex>
#include <optional>
#include <vector>

namespace demo {

class Game {
public:
    Game(const Options& options, const Level& level);
    ~Game() { jobs_.wait_for(saving_); }
    Game(const Game&) = delete;
    Game& operator=(const Game&) = delete;

    void handle(const SDL_Event& event);
    /// The odd jobs that nobody thought to put a span on.
    void housekeeping();
    void update(int steps);
    void draw(SDL_Point pixels);

    [[nodiscard]] bool running() const noexcept { return running_; }
    [[nodiscard]] Stutters& stutters() noexcept { return stutters_; }
    /// Of everything that is simulated.
    [[nodiscard]] std::uint64_t state_hash() const noexcept;

private:
    [[nodiscard]] std::optional<glm::vec2> stick() noexcept;
    void step();
    /// It runs on a worker, and says when it has the lock.
    void compress_save(std::promise<void>& locked);
    void autosave();
    void update_trail();

    Stutters stutters_;
    Terrain terrain_;
    Jobs jobs_;
    Flight flight_;
    Flock flock_;
    Particles particles_;
    Streamer streamer_;
    Renderer renderer_;
    Camera camera_;
    Mesh actors_;

    std::mutex save_mutex_;
    Jobs::Batch saving_{};
    std::uint32_t saved_score_ = 0;
    std::list<std::vector<Bird>> replay_;
    std::list<std::vector<vec3>> trail_;

    std::bitset<SDL_NUM_SCANCODES> held_;
    int steps_until_autopilot_ = 0;
    bool running_ = true;
};

} // namespace demo
