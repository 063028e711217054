// perfring::disabled: Stats and budgets, which measure nothing.
#include <perfring/budget.hpp>
#include <perfring/statistics.hpp>

namespace perfring {

using std::chrono::nanoseconds;

// clang-format off
LatencyStats::LatencyStats(std::string_view) noexcept {}
LatencyStats::~LatencyStats() { static_cast<void>(shards_); }
void LatencyStats::record(nanoseconds) noexcept {}
void LatencyStats::reset() noexcept {}
std::uint64_t LatencyStats::count() const noexcept { return 0; }
nanoseconds LatencyStats::last() const noexcept { return {}; }
nanoseconds LatencyStats::min() const noexcept { return {}; }
nanoseconds LatencyStats::max() const noexcept { return {}; }
std::chrono::duration<double, std::nano> LatencyStats::mean() const noexcept { return {}; }
double LatencyStats::throughput() const noexcept { return 0; }
nanoseconds LatencyStats::percentile(double) const noexcept { return {}; }
Outcome LatencyStats::mlock() { return {}; }
Outcome LatencyStats::mbind(int) { return {}; }

std::uint64_t Monotonic::now() noexcept { return 0; }
std::uint64_t MonotonicRaw::now() noexcept { return 0; }
std::uint64_t Rdtsc::now() noexcept { return 0; }
nanoseconds Monotonic::between(std::uint64_t, std::uint64_t) noexcept { return {}; }
nanoseconds MonotonicRaw::between(std::uint64_t, std::uint64_t) noexcept { return {}; }
nanoseconds Rdtsc::between(std::uint64_t, std::uint64_t) noexcept { return {}; }

std::ostream& operator<<(std::ostream& out, const LatencyStats&) { return out; }
std::ostream& stats_header(std::ostream& out) { return out; }
std::ostream& nsec(std::ostream& out) { return out; }
std::ostream& usec(std::ostream& out) { return out; }
std::ostream& msec(std::ostream& out) { return out; }
std::ostream& sec(std::ostream& out) { return out; }
std::ostream& ops(std::ostream& out) { return out; }
std::ostream& kops(std::ostream& out) { return out; }
std::ostream& mops(std::ostream& out) { return out; }
std::ostream& gops(std::ostream& out) { return out; }

void Samples::record(double) noexcept {}
void Samples::record(nanoseconds) noexcept {}
void Samples::clear() noexcept {}
std::size_t Samples::size() const noexcept { return 0; }
TimeIt::TimeIt(Samples& samples) noexcept : samples_(samples), start_ns_(0) {}
TimeIt::~TimeIt() { samples_.record(static_cast<double>(start_ns_)); }
BudgetResult budget_check(const Budget&, const Samples&, const BudgetContext&) { return {}; }
BudgetFile load_budgets(const std::string&) { return {}; }
// clang-format on

} // namespace perfring
