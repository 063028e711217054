// Student's t distribution, at any positive degrees of freedom.
#pragma once

namespace perfring::detail {

/// The t that is passed, in either direction, with this probability: 0.05 for a 95% interval.
double t_critical(double degrees, double probability = 0.05) noexcept;

} // namespace perfring::detail
