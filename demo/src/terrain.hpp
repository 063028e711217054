#pragma once

#include "mesh.hpp"

#include <cstdint>

namespace demo {

inline constexpr float CHUNK_METRES = 96;

/// An endless river valley that runs along z. Any thread may use it.
class Terrain {
public:
    explicit Terrain(std::uint32_t seed) noexcept : seed_(seed) {}

    [[nodiscard]] float river_x(float z) const noexcept;
    /// The water is at 0.
    [[nodiscard]] float height(float x, float z) const noexcept;
    /// How far a ray goes before it meets the ground, up to `reach`.
    [[nodiscard]] float clearance(vec3 from, vec3 direction, float reach) const noexcept;
    [[nodiscard]] Mesh build_chunk(int index, std::size_t trees) const;

private:
    [[nodiscard]] float noise(float x, float z) const noexcept;

    std::uint32_t seed_;
};

} // namespace demo
