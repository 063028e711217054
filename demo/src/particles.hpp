#pragma once

#include "jobs.hpp"
#include "stutter.hpp"
#include "terrain.hpp"

#include <span>
#include <vector>

namespace demo {

struct Particle {
    vec3 position{};
    vec3 velocity{};
    float seconds_left = 0;
    bool spark = false; ///< from a ring, and not from a wing
};

/// Vapour and sparks, moved by both workers. The oldest make way for new ones.
class Particles {
public:
    Particles(const Terrain& terrain, Jobs& jobs, std::size_t count);

    void emit(const Particle& particle) noexcept { all_[emitted_++ % all_.size()] = particle; }
    void burst(vec3 centre, float radius, vec3 velocity) noexcept;
    void step(Stutters& stutters);
    [[nodiscard]] std::span<const Particle> all() const noexcept { return all_; }

private:
    void move_half(std::size_t half, bool slowly) noexcept;

    const Terrain& terrain_;
    Jobs& jobs_;
    std::vector<Particle> all_;
    std::uint32_t emitted_ = 0;
};

} // namespace demo
