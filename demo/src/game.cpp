#include "game.hpp"

#include "models.hpp"
#include "pace.hpp"

#include <perfring/span.hpp>

#include <algorithm>
#include <bit>
#include <cmath>
#include <future>
#include <string>

namespace demo {
namespace {

const vec3 EYE_OFFSET(0, 5.5F, -15);

} // namespace

Game::Game(const Options& options, const Level& level)
    : stutters_(options.stutters, options.stutter_every), terrain_(options.seed),
      flight_(terrain_, static_cast<float>(level.speed)),
      flock_(terrain_, level.birds, options.seed), particles_(terrain_, jobs_, level.particles),
      streamer_(terrain_, jobs_, level.trees),
      camera_{flight_.position + EYE_OFFSET, flight_.position} {
    stutters_.slow_ai = std::chrono::nanoseconds(std::llround(options.slow_ai_ms * 1e6));
}

void Game::handle(const SDL_Event& event) {
    const bool pressed = event.type == SDL_KEYDOWN;
    if (event.type == SDL_QUIT || (pressed && event.key.keysym.sym == SDLK_ESCAPE)) {
        running_ = false;
    } else if ((pressed || event.type == SDL_KEYUP) && event.key.repeat == 0) {
        held_[event.key.keysym.scancode] = pressed;
        const auto kind = std::ranges::find(FAULT_KINDS, event.key.keysym.sym, &FaultKind::key);
        if (pressed && kind != FAULT_KINDS.end()) {
            stutters_.plant(static_cast<Fault>(kind - FAULT_KINDS.begin()));
        }
    }
}

std::optional<glm::vec2> Game::stick() noexcept {
    const auto either = [&](SDL_Scancode a, SDL_Scancode b) {
        return held_[a] || held_[b] ? 1.0F : 0;
    };
    const glm::vec2 stick(
        either(SDL_SCANCODE_RIGHT, SDL_SCANCODE_D) - either(SDL_SCANCODE_LEFT, SDL_SCANCODE_A),
        either(SDL_SCANCODE_UP, SDL_SCANCODE_W) - either(SDL_SCANCODE_DOWN, SDL_SCANCODE_S));
    steps_until_autopilot_ = stick != glm::vec2(0) ? 240 : std::max(steps_until_autopilot_ - 1, 0);
    return steps_until_autopilot_ > 0 ? std::optional(stick) : std::nullopt;
}

void Game::housekeeping() {
    stutters_.next_frame();
    if (stutters_.take(Fault::untracked)) {
        overdo([&] { static_cast<void>(state_hash()); });
    }
}

void Game::step() {
    const std::uint32_t ring = flight_.next_ring;
    if (flight_.step(stick(), stutters_)) {
        PERFRING_MARK("ring taken");
        particles_.burst(flight_.ring(ring), RING_RADIUS, flight_.velocity);
        const std::string title = "perfring demo - rings: " + std::to_string(flight_.score);
        SDL_SetWindowTitle(SDL_GL_GetCurrentWindow(), title.c_str());
    }
    for (const float side : {-1.0F, 1.0F}) {
        particles_.emit({wing_tip(flight_, side), flight_.velocity * 0.7F, 0.7F});
    }
    flock_.step(flight_.position, flight_.velocity.z, stutters_);
    particles_.step(stutters_);

    const vec3 eye = flight_.position + EYE_OFFSET;
    camera_.eye = glm::mix(camera_.eye, eye, vec3(9 * STEP_SECONDS, 9 * STEP_SECONDS, 1));
    camera_.eye.y = glm::max(camera_.eye.y, terrain_.height(camera_.eye.x, camera_.eye.z) + 4);
    camera_.target = flight_.position + vec3(0, 2.5F, 30);
}

void Game::compress_save(std::promise<void>& locked) {
    PERFRING_SPAN("compress_save");
    const std::scoped_lock lock(save_mutex_);
    locked.set_value();
    overdo([&] { static_cast<void>(terrain_.height(0, static_cast<float>(saved_score_))); });
}

void Game::autosave() {
    PERFRING_SPAN("autosave");
    if (stutters_.take(Fault::lock)) {
        const auto locked = std::make_shared<std::promise<void>>();
        std::future<void> has_lock = locked->get_future();
        jobs_.start(saving_, [this, locked] { compress_save(*locked); });
        has_lock.wait();
    }
    const std::scoped_lock lock(save_mutex_);
    saved_score_ = flight_.score;
}

void Game::update_trail() {
    PERFRING_SPAN("update_trail");
    trail_.emplace_back(16, flight_.position);
    // Each piece takes a fixed time, so that the fault is as bad on any machine.
    overdo([&] { static_cast<void>(terrain_.height(0, trail_.back().back().z)); },
           std::chrono::nanoseconds(1500) * trail_.size());
}

void Game::update(int steps) {
    for (int done = 0; done < steps; ++done) {
        step();
    }
    streamer_.update(flight_.position.z, stutters_);
    autosave();
    if (stutters_.take(Fault::trend)) {
        update_trail();
    }

    PERFRING_SPAN("record_replay");
    replay_.emplace_back(flock_.birds().begin(), flock_.birds().end());
    if (replay_.size() > 60 && !stutters_.take(Fault::leak)) {
        replay_.pop_front();
    }
    PERFRING_COUNTER("steps", steps);
    PERFRING_COUNTER("rings", flight_.score);
}

void Game::draw(SDL_Point pixels) {
    {
        PERFRING_SPAN("build_actors");
        actors_.clear();
        add_birds(actors_, flock_.birds());
        add_rings(actors_, flight_);
        add_glider(actors_, flight_);
        add_particles(actors_, particles_.all());
    }
    if (stutters_.take(Fault::shader)) {
        renderer_.draw_new_material();
    }
    renderer_.draw(pixels, camera_, streamer_.chunks(), actors_, stutters_.take(Fault::overdraw));
}

std::uint64_t Game::state_hash() const noexcept {
    std::uint64_t hash = 0xCBF2'9CE4'8422'2325U + flight_.score;
    const auto add = [&](vec3 value) {
        for (const float part : {value.x, value.y, value.z}) {
            hash = (hash ^ std::bit_cast<std::uint32_t>(part)) * 0x100'0000'01B3U;
        }
    };
    add(flight_.position);
    add(flight_.velocity);
    for (const Bird& bird : flock_.birds()) {
        add(bird.position);
    }
    for (const Particle& particle : particles_.all()) {
        add(particle.position);
    }
    return hash;
}

} // namespace demo
