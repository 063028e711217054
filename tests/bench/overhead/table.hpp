// Rounds that are sampled in turn, and the table of what they show.
#pragma once

#include <perfring/bench.hpp>

#include <cstdint>
#include <functional>
#include <map>
#include <string>
#include <vector>

namespace overhead {

/// A figure for each round.
using Series = std::vector<double>;
/// Returns its cost, in any unit that its partners share.
using Work = std::function<double()>;

/// Has a BenchRunner take each in turn.
std::map<std::string, Series> sample(std::size_t rounds,
                                     const std::vector<std::pair<std::string, Work>>& variants);
/// Round by round, so that both sides saw the same machine.
Series ratio(const Series& a, const Series& b);
Series difference(const Series& a, const Series& b);
Series scaled(Series series, double factor);
/// From nanoseconds to percent of a 60 fps frame.
inline constexpr double FRAME_PERCENT = 100 / 16'666'667.0;

/// Prints the mean of the medians of ten stretches of rounds, and its 95% interval. One with no
/// target is only for reference.
void row(const std::string& what, const Series& figures, double target = 0);
void skip(const std::string& what, const std::string& why);
[[nodiscard]] bool all_hold() noexcept;

/// Throws unless the work was really recorded.
void require(bool recorded, const char* what);

} // namespace overhead
