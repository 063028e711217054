#pragma once

#include <glm/common.hpp>
#include <glm/geometric.hpp>
#include <glm/vec3.hpp>
#include <glm/vec4.hpp>

#include <cstdint>
#include <vector>

namespace demo {

using glm::vec3;

struct Vertex {
    vec3 position;
    glm::vec4 colour;
};

/// Triangles, with their light baked in.
using Mesh = std::vector<Vertex>;

inline const vec3 UP(0, 1, 0);
inline const vec3 HAZE(0.99F, 0.70F, 0.52F);

inline void add_glowing(Mesh& mesh, vec3 a, vec3 b, vec3 c, vec3 colour, float opacity = 1) {
    for (const vec3 corner : {a, b, c}) {
        mesh.push_back({corner, {colour, opacity}});
    }
}

/// Warm from the low sun, and violet from the sky.
inline void add_lit(Mesh& mesh, vec3 a, vec3 b, vec3 c, vec3 colour) {
    vec3 normal = glm::normalize(glm::cross(b - a, c - a));
    normal = normal.y < 0 ? -normal : normal;
    const float sun = glm::max(glm::dot(normal, vec3(-0.62F, 0.55F, 0.56F)), 0.0F);
    const vec3 light =
        vec3(0.40F, 0.38F, 0.58F) * (0.7F + 0.4F * normal.y) + vec3(1.0F, 0.72F, 0.42F) * sun;
    add_glowing(mesh, a, b, c, colour * light);
}

/// From 0 to 1, the same for the same numbers on any machine.
inline float chance(std::uint32_t a, std::uint32_t b, std::uint32_t c = 0) noexcept {
    std::uint32_t mixed = a * 0x9E37'79B1U ^ b * 0x85EB'CA77U ^ c * 0xC2B2'AE3DU;
    mixed = (mixed ^ mixed >> 15U) * 0x2C1B'3C6DU;
    mixed = (mixed ^ mixed >> 12U) * 0x297A'2D39U;
    return static_cast<float>(mixed >> 8U) / 16'777'216.0F;
}

/// Each part from -1 to 1.
inline vec3 scatter(std::uint32_t a, std::uint32_t b) noexcept {
    return vec3(chance(a, b, 1), chance(a, b, 2), chance(a, b, 3)) * 2.0F - 1.0F;
}

} // namespace demo
