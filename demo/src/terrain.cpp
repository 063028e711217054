#include "terrain.hpp"

#include <perfring/span.hpp>

#include <cmath>

namespace demo {
namespace {

constexpr int ROWS = 5;
constexpr int COLUMNS = 24;

std::uint32_t bits(float whole) noexcept {
    return static_cast<std::uint32_t>(static_cast<int>(whole));
}

void add_ground(Mesh& mesh, vec3 a, vec3 b, vec3 c, float tint) {
    const float height = (a.y + b.y + c.y) / 3;
    if (height <= 0) {
        add_glowing(mesh, a, b, c,
                    glm::mix(vec3(0.25F, 0.47F, 0.66F), vec3(0.44F, 0.58F, 0.74F), tint));
        return;
    }
    vec3 colour = glm::mix(vec3(0.36F, 0.62F, 0.36F), vec3(0.62F, 0.66F, 0.33F), height / 45);
    colour = height < 1.8F ? vec3(0.88F, 0.78F, 0.58F) : colour;
    colour = height > 38 + tint * 14 ? vec3(0.66F, 0.53F, 0.52F) : colour;
    colour = height > 92 + tint * 18 ? vec3(0.98F, 0.96F, 1.0F) : colour;
    add_lit(mesh, a, b, c, colour * (0.94F + 0.1F * tint));
}

void add_tree(Mesh& mesh, vec3 foot, float size) {
    const vec3 tip = foot + UP * (7 + 6 * size);
    const vec3 colour = glm::mix(vec3(0.12F, 0.42F, 0.34F), vec3(0.32F, 0.52F, 0.24F), size);
    // The camera always looks along z, so the far side is left out.
    const float radius = 2.2F + size;
    const vec3 front = foot + vec3(size - 0.5F, -0.5F, -radius);
    add_glowing(mesh, foot + vec3(radius, 0, 0), front, tip, colour * vec3(0.42F, 0.42F, 0.6F));
    add_glowing(mesh, foot - vec3(radius, 0, 0), tip, front, colour * vec3(0.85F, 0.7F, 0.65F));
}

} // namespace

float Terrain::noise(float x, float z) const noexcept {
    const float left = std::floor(x);
    const float first = std::floor(z);
    const auto row = [&](float at) {
        return glm::mix(chance(bits(left), bits(at), seed_),
                        chance(bits(left + 1), bits(at), seed_),
                        glm::smoothstep(0.0F, 1.0F, x - left));
    };
    return glm::mix(row(first), row(first + 1), glm::smoothstep(0.0F, 1.0F, z - first));
}

float Terrain::river_x(float z) const noexcept {
    const float phase = chance(seed_, 0) * 6;
    return 42 * std::sin(z / 170 + phase) + 16 * std::sin(z / 71);
}

float Terrain::height(float x, float z) const noexcept {
    const float away = std::abs(x - river_x(z));
    const float hills = glm::smoothstep(25.0F, 290.0F, away);
    const float bank = glm::smoothstep(6.0F, 42.0F, away) * 9 - 3.5F;
    const float rough = (noise(x / 31, z / 31) - 0.5F) * (4 + 30 * hills);
    return glm::max(bank + hills * (45 + 125 * noise(x / 105, z / 105)) + rough, 0.0F);
}

float Terrain::clearance(vec3 from, vec3 direction, float reach) const noexcept {
    PERFRING_SPAN("raycast");
    constexpr int STEPS = 96;
    for (int step = 1; step <= STEPS; ++step) {
        const float distance = reach * static_cast<float>(step) / STEPS;
        const vec3 at = from + direction * distance;
        if (at.y < height(at.x, at.z)) {
            return distance;
        }
    }
    return reach;
}

Mesh Terrain::build_chunk(int index, std::size_t trees) const {
    PERFRING_SPAN("build_chunk");
    PERFRING_ASSET("terrain");
    // The grid follows the river, and is finest beside it.
    const auto corner = [&](int column, int row) {
        const int line = index * ROWS + row;
        const vec3 nudge =
            scatter(static_cast<std::uint32_t>(column), static_cast<std::uint32_t>(line));
        const float z = static_cast<float>(line) * CHUNK_METRES / ROWS + nudge.z * 3;
        const float across = static_cast<float>(column) - COLUMNS / 2.0F;
        const float x = river_x(z) + across * (10 + 1.6F * std::abs(across)) + nudge.x * 2;
        return vec3(x, height(x, z), z);
    };
    const auto chunk = static_cast<std::uint32_t>(index);
    Mesh mesh;
    // Far to near, and the hills before the river, since there is no depth buffer.
    for (int row = ROWS - 1; row >= 0; --row) {
        for (int turn = 0; turn < COLUMNS; ++turn) {
            const int column = turn % 2 == 0 ? turn / 2 : COLUMNS - 1 - turn / 2;
            const vec3 front = corner(column, row);
            const vec3 back = corner(column + 1, row + 1);
            const auto cell = static_cast<std::uint32_t>(row * COLUMNS + column);
            add_ground(mesh, front, corner(column, row + 1), back, chance(chunk, cell, 7));
            add_ground(mesh, front, back, corner(column + 1, row), chance(chunk, cell, 8));
        }
        for (std::size_t count = 0; count < trees / ROWS; ++count) {
            const auto tree = static_cast<std::uint32_t>(mesh.size() + count);
            const float z = (static_cast<float>(index * ROWS + row) + 0.5F) * CHUNK_METRES / ROWS;
            const float x = river_x(z) + (chance(chunk, tree, 5) - 0.5F) * 290;
            if (const float y = height(x, z); y > 3 && y < 42) {
                add_tree(mesh, {x, y, z}, chance(chunk, tree, 6));
            }
        }
    }
    return mesh;
}

} // namespace demo
