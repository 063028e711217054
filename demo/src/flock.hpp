#pragma once

#include "stutter.hpp"
#include "terrain.hpp"

#include <span>
#include <vector>

namespace demo {

struct Bird {
    vec3 position;
    vec3 velocity;
};

/// Birds that keep ahead of the glider, together, apart and off the ground.
class Flock {
public:
    Flock(const Terrain& terrain, std::size_t count, std::uint32_t seed);

    void step(vec3 glider, float speed, Stutters& stutters);
    [[nodiscard]] std::span<const Bird> birds() const noexcept { return birds_; }

private:
    /// The place ahead with the most air under it.
    [[nodiscard]] vec3 find_roost(vec3 glider) const;

    const Terrain& terrain_;
    std::vector<Bird> birds_;
};

} // namespace demo
