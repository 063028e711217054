#include "flight.hpp"

#include "faults.hpp"
#include "pace.hpp"

#include <perfring/span.hpp>

namespace demo {
namespace {

constexpr float RING_GAP = 110;
constexpr float FASTEST_TURN = 30;

} // namespace

Flight::Flight(const Terrain& terrain, float speed) noexcept
    : position(terrain.river_x(0), 26, 0), velocity(0, 0, speed), terrain_(terrain) {}

vec3 Flight::ring(std::uint32_t index) const noexcept {
    const float z = static_cast<float>(index) * RING_GAP;
    return vec3(terrain_.river_x(z), 27, z) + scatter(index, 11) * vec3(12, 8, 0);
}

glm::vec2 Flight::autopilot() const noexcept {
    const vec3 to_go = ring(next_ring) - position;
    const vec3 wanted = to_go / glm::max(to_go.z / velocity.z * 0.7F, 0.3F) / FASTEST_TURN;
    // Looking along z, the right is towards -x.
    return glm::clamp(glm::vec2(-wanted.x, wanted.y), -1.0F, 1.0F);
}

bool Flight::step(std::optional<glm::vec2> stick, Stutters& stutters) {
    PERFRING_SPAN("physics");
    const glm::vec2 steer = stick ? *stick : autopilot();
    const vec3 wanted(-steer.x * FASTEST_TURN, steer.y * FASTEST_TURN, velocity.z);
    velocity = glm::mix(velocity, wanted, 3 * STEP_SECONDS);
    bank = glm::mix(bank, steer.x * 0.9F, 4 * STEP_SECONDS);
    // Air rises off whatever slope is ahead.
    for (const float side : {-0.3F, 0.0F, 0.3F}) {
        const float clear = terrain_.clearance(position, {side, -0.15F, 1}, 30);
        velocity.y += (30 - clear) * 1.5F * STEP_SECONDS;
    }
    if (stutters.take(Fault::calls)) {
        overdo([&] { static_cast<void>(terrain_.clearance(position, UP, 30)); });
    }
    if (stutters.take(Fault::rival)) {
        wait_out_a_rival(FAULT_TIME);
    }

    position += velocity * STEP_SECONDS;
    const float river = terrain_.river_x(position.z);
    position.x = glm::clamp(position.x, river - 110, river + 110);
    position.y = glm::max(glm::min(position.y, 85.0F), terrain_.height(position.x, position.z) + 3);
    if (position.z < ring(next_ring).z) {
        return false;
    }
    const bool through = glm::distance(position, ring(next_ring++)) < RING_RADIUS;
    score += through ? 1 : 0;
    return through;
}

} // namespace demo
