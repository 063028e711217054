// Everything that moves, as triangles.
#pragma once

#include "flight.hpp"
#include "flock.hpp"
#include "particles.hpp"

namespace demo {

/// The tip of the left wing (-1) or the right (1).
vec3 wing_tip(const Flight& flight, float side) noexcept;

void add_glider(Mesh& mesh, const Flight& flight);
void add_rings(Mesh& mesh, const Flight& flight);
void add_birds(Mesh& mesh, std::span<const Bird> birds);
void add_particles(Mesh& mesh, std::span<const Particle> particles);
/// Around the origin.
Mesh build_sky();
/// Sheets that each cover the whole view from the origin.
Mesh build_mist(int layers);

} // namespace demo
