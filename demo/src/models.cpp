#include "models.hpp"

#include <array>
#include <cmath>

namespace demo {
namespace {

constexpr float TURN = 6.283185F;
constexpr float SKY_METRES = 900;

vec3 on_glider(const Flight& flight, vec3 local) noexcept {
    const vec3 forward = glm::normalize(flight.velocity);
    const vec3 level = glm::normalize(glm::cross(forward, UP));
    const vec3 right =
        level * std::cos(flight.bank) - glm::cross(level, forward) * std::sin(flight.bank);
    return flight.position + right * local.x + glm::cross(right, forward) * local.y +
           forward * local.z;
}

vec3 on_circle(int step, int steps) noexcept {
    const float angle = TURN * static_cast<float>(step) / static_cast<float>(steps);
    return {std::cos(angle), std::sin(angle), 0};
}

struct Band {
    float height;
    vec3 colour;
};

} // namespace

vec3 wing_tip(const Flight& flight, float side) noexcept {
    return on_glider(flight, {3.6F * side, 0.45F, -1.3F});
}

void add_glider(Mesh& mesh, const Flight& flight) {
    const auto at = [&](float x, float y, float z) { return on_glider(flight, {x, y, z}); };
    const vec3 nose = at(0, 0, 2.8F);
    for (const float side : {-1.0F, 1.0F}) {
        const vec3 root = at(0.45F * side, 0.1F, -1.1F);
        const vec3 stripe = at(2.6F * side, 0.33F, -1.25F);
        add_lit(mesh, nose, root, at(0, -0.75F, -1.0F), vec3(0.8F));
        add_lit(mesh, nose, root, stripe, vec3(1.15F));
        add_lit(mesh, nose, stripe, wing_tip(flight, side), {1.1F, 0.32F, 0.25F});
    }
}

void add_rings(Mesh& mesh, const Flight& flight) {
    constexpr int SIDES = 18;
    for (std::uint32_t index = flight.next_ring + 2; index >= flight.next_ring; --index) {
        const vec3 centre = flight.ring(index);
        for (int side = 0; side < SIDES; ++side) {
            const vec3 a = on_circle(side, SIDES) * RING_RADIUS;
            const vec3 b = on_circle(side + 1, SIDES) * RING_RADIUS;
            add_glowing(mesh, centre + a, centre + b, centre + a * 1.13F, {1.0F, 0.86F, 0.36F});
            add_glowing(mesh, centre + b, centre + b * 1.13F, centre + a * 1.13F,
                        {1.0F, 0.74F, 0.24F});
        }
    }
}

void add_birds(Mesh& mesh, std::span<const Bird> birds) {
    float phase = 0;
    for (const Bird& bird : birds) {
        const float flap = std::sin(bird.position.z / 4.5F + phase++) * 0.7F;
        for (const float side : {-1.5F, 1.5F}) {
            add_glowing(mesh, bird.position + vec3(0, 0.3F, 0.7F),
                        bird.position - vec3(0, 0.15F, 0.5F),
                        bird.position + vec3(side, 0.2F + flap, -0.3F), {0.20F, 0.15F, 0.28F});
        }
    }
}

void add_particles(Mesh& mesh, std::span<const Particle> particles) {
    for (const Particle& particle : particles) {
        if (particle.seconds_left > 0) {
            const float size =
                glm::min(particle.seconds_left, 0.6F) * (particle.spark ? 0.2F : 0.1F);
            const vec3 at = particle.position;
            add_glowing(mesh, at + vec3(0, size, 0), at + vec3(size, -size, 0),
                        at - vec3(size, size, 0),
                        particle.spark ? vec3(1.0F, 0.88F, 0.45F) : vec3(1.0F, 0.96F, 0.92F));
        }
    }
}

Mesh build_sky() {
    constexpr int SIDES = 32;
    const std::array<Band, 6> bands = {{{-0.13F, HAZE},
                                        {0.06F, HAZE},
                                        {0.17F, {0.95F, 0.56F, 0.52F}},
                                        {0.32F, {0.62F, 0.42F, 0.62F}},
                                        {0.55F, {0.28F, 0.28F, 0.54F}},
                                        {1.2F, {0.14F, 0.17F, 0.38F}}}};
    Mesh mesh;
    // Stripes on a wall, since the camera never turns.
    const auto at = [](float side, float height) { return vec3(side * 3, height, 1) * SKY_METRES; };
    for (std::size_t band = 0; band + 1 < bands.size(); ++band) {
        const Band& low = bands[band];
        const Band& high = bands[band + 1];
        const int stripes = band == 0 || band + 2 == bands.size() ? 1 : 7;
        for (int stripe = 0; stripe < stripes; ++stripe) {
            const float from = static_cast<float>(stripe) / static_cast<float>(stripes);
            const float to = static_cast<float>(stripe + 1) / static_cast<float>(stripes);
            const float bottom = glm::mix(low.height, high.height, from);
            const float top = glm::mix(low.height, high.height, to);
            const vec3 colour = glm::mix(low.colour, high.colour, from);
            add_glowing(mesh, at(-1, bottom), at(1, bottom), at(1, top), colour);
            add_glowing(mesh, at(-1, bottom), at(1, top), at(-1, top), colour);
        }
    }
    const vec3 sun = glm::normalize(vec3(-0.12F, 0.13F, 1)) * (SKY_METRES * 0.95F);
    for (int side = 0; side < SIDES; ++side) {
        add_glowing(mesh, sun, sun + on_circle(side, SIDES) * 44.0F,
                    sun + on_circle(side + 1, SIDES) * 44.0F, {1.0F, 0.94F, 0.76F});
    }
    return mesh;
}

Mesh build_mist(int layers) {
    Mesh mesh;
    for (int layer = 0; layer < layers; ++layer) {
        add_glowing(mesh, {-90, -40, 5}, {90, -40, 5}, {0, 90, 5}, HAZE,
                    0.4F / static_cast<float>(layers));
    }
    return mesh;
}

} // namespace demo
