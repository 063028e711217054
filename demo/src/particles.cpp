#include "particles.hpp"

#include "pace.hpp"

#include <perfring/span.hpp>

#include <cmath>
#include <list>

namespace demo {

Particles::Particles(const Terrain& terrain, Jobs& jobs, std::size_t count)
    : terrain_(terrain), jobs_(jobs) {
    PERFRING_ASSET("particles");
    all_.resize(count);
}

void Particles::burst(vec3 centre, float radius, vec3 velocity) noexcept {
    for (std::size_t spark = 0; spark < all_.size() / 4; ++spark) {
        const float angle = chance(emitted_, 21) * 6.2832F;
        const vec3 outward(std::cos(angle), std::sin(angle), 0);
        emit({centre + outward * radius,
              velocity * 1.2F + outward * 5.0F + scatter(emitted_, 22) * 6.0F,
              1 + chance(emitted_, 23), true});
    }
}

void Particles::move_half(std::size_t half, bool slowly) noexcept {
    PERFRING_SPAN("move_particles");
    if (slowly) {
        overdo([&] { static_cast<void>(terrain_.height(0, 0)); });
    }
    for (std::size_t index = all_.size() * half / 2; index < all_.size() * (half + 1) / 2;
         ++index) {
        Particle& particle = all_[index];
        particle.seconds_left = glm::max(particle.seconds_left - STEP_SECONDS, 0.0F);
        particle.velocity -=
            (particle.velocity * 0.4F + UP * (particle.spark ? 6.0F : 0)) * STEP_SECONDS;
        particle.position += particle.velocity * STEP_SECONDS;
        if (particle.position.y < terrain_.height(particle.position.x, particle.position.z)) {
            particle.velocity.y = std::abs(particle.velocity.y);
        }
    }
}

void Particles::step(Stutters& stutters) {
    PERFRING_SPAN("particles");
    if (stutters.take(Fault::alloc)) {
        PERFRING_SPAN("spawn_debris");
        overdo([&] { const std::list<Particle> debris(all_.begin(), all_.end()); });
    }
    Jobs::Batch batch;
    jobs_.start(batch, [this, slowly = stutters.take(Fault::worker)] { move_half(0, slowly); });
    jobs_.start(batch, [this] { move_half(1, false); });
    jobs_.wait_for(batch);
}

} // namespace demo
