#pragma once

#include "stutter.hpp"
#include "terrain.hpp"

#include <glm/vec2.hpp>

#include <optional>

namespace demo {

inline constexpr float RING_RADIUS = 6;

/// The glider, and the rings that it flies through.
class Flight {
public:
    Flight(const Terrain& terrain, float speed) noexcept;

    /// With no `stick` (right and up, each from -1 to 1) it steers itself. True if it took a ring.
    bool step(std::optional<glm::vec2> stick, Stutters& stutters);
    [[nodiscard]] vec3 ring(std::uint32_t index) const noexcept;

    vec3 position;
    vec3 velocity;
    float bank = 0;
    std::uint32_t next_ring = 1;
    std::uint32_t score = 0;

private:
    [[nodiscard]] glm::vec2 autopilot() const noexcept;

    const Terrain& terrain_;
};

} // namespace demo
