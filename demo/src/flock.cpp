#include "flock.hpp"

#include "pace.hpp"

#include <perfring/span.hpp>

#include <algorithm>
#include <cmath>

namespace demo {

Flock::Flock(const Terrain& terrain, std::size_t count, std::uint32_t seed) : terrain_(terrain) {
    PERFRING_ASSET("birds");
    for (std::uint32_t index = 0; index < count; ++index) {
        birds_.push_back({vec3(terrain.river_x(70), 44, 70) + scatter(seed, index) * 22.0F,
                          vec3(0, 0, 40) + scatter(index, seed) * 5.0F});
    }
}

vec3 Flock::find_roost(vec3 glider) const {
    const float z = glider.z + 70 + 20 * std::sin(glider.z / 90);
    std::vector<vec3> places;
    for (int across = -60; across <= 60; ++across) {
        const float x = glider.x + static_cast<float>(across);
        places.emplace_back(x, terrain_.height(x, z) + terrain_.height(x, z + 30), z);
    }
    const vec3 lowest = std::ranges::min(places, {}, [](vec3 place) { return place.y; });
    return {lowest.x + 24 * std::sin(glider.z / 140), lowest.y + 44, z};
}

void Flock::step(vec3 glider, float speed, Stutters& stutters) {
    PERFRING_SPAN("ai");
    const vec3 roost = perfring::span("pathfind", [&] {
        overdo([&] { static_cast<void>(terrain_.height(glider.x, glider.z)); },
               stutters.take(Fault::slow) ? FAULT_TIME : stutters.slow_ai);
        return find_roost(glider);
    });

    PERFRING_SPAN("steer");
    for (Bird& bird : birds_) {
        vec3 push = (roost - bird.position) * 0.5F + (vec3(0, 0, speed) - bird.velocity) * 0.6F;
        for (const Bird& other : birds_) {
            const vec3 apart = bird.position - other.position;
            push += apart * vec3(7, 2.5F, 7) / (glm::dot(apart, apart) + 1);
        }
        push.y += glm::max(terrain_.height(bird.position.x, bird.position.z) + 15 - bird.position.y,
                           0.0F);
        bird.velocity += push * STEP_SECONDS;
        bird.position += bird.velocity * STEP_SECONDS;
    }
}

} // namespace demo
