// Limits that a build must keep to, checked in C++ or by `perfring check`.
#pragma once

#include <chrono>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <vector>

namespace perfring {

enum class Metric : std::uint8_t { mean, min, max, p50, p95, p99 };

struct Budget {
    std::string name{};
    Metric metric = Metric::p95;
    std::string unit{};
    double target = 0;   ///< 0 means exactly zero
    double measured = 0; ///< what it last was, which it may pass by a tenth; 0 means not yet
    std::string workload{};
};

/// The newest samples, in memory that is set aside at the start. One thread at a time.
class Samples {
public:
    explicit Samples(std::size_t capacity) : values_(capacity) {}

    /// In the budget's own unit. One that is not finite is dropped.
    void record(double value) noexcept;
    /// A time, which budget_check() turns into the budget's unit. Do not mix these with the others.
    void record(std::chrono::nanoseconds time) noexcept;
    void clear() noexcept;

    /// Those that are kept, in no order. Times are in nanoseconds.
    [[nodiscard]] std::span<const double> values() const noexcept {
        return {values_.data(), size()};
    }
    [[nodiscard]] std::size_t size() const noexcept;
    [[nodiscard]] std::uint64_t total_recorded() const noexcept { return stored_ + refused_; }
    [[nodiscard]] bool are_times() const noexcept { return are_times_; }

private:
    std::vector<double> values_;
    std::uint64_t stored_ = 0;
    std::uint64_t refused_ = 0;
    bool are_times_ = false;
};

/// Times a scope by the steady clock, however it is left.
class TimeIt {
public:
    explicit TimeIt(Samples& samples) noexcept;
    ~TimeIt();
    TimeIt(const TimeIt&) = delete;
    TimeIt& operator=(const TimeIt&) = delete;

private:
    Samples& samples_;
    std::uint64_t start_ns_;
};

/// What the result says about how the samples were taken.
struct BudgetContext {
    std::string build{};
    std::string machine{};
    std::uint64_t warmup = 0;  ///< how many were left out at the start
    std::uint64_t dropped = 0; ///< how many were lost before they reached the Samples
};

enum class BudgetStatus : std::uint8_t { pass, fail, no_samples };

/// True only if it passed.
struct [[nodiscard]] BudgetResult {
    BudgetStatus status = BudgetStatus::no_samples;
    std::optional<double> after{}; ///< the metric, in the budget's unit
    std::uint64_t count = 0;
    std::uint64_t dropped = 0;
    std::string text{}; ///< four lines, which stay the same from release to release

    explicit operator bool() const noexcept { return status == BudgetStatus::pass; }
};

/// It passes if the metric is at most `target` and, where there is one, 1.1 times `measured`. Times
/// for a budget whose unit is not ns, us, ms or s count as dropped.
BudgetResult budget_check(const Budget& budget, const Samples& samples,
                          const BudgetContext& context = {});

struct [[nodiscard]] BudgetFile {
    std::string description{};
    std::vector<Budget> budgets{}; ///< none after an error
    std::string error{};           ///< names the file, and the entry and field or the line
};

/// Needs perfring::bench. A file with anything wrong in it is refused whole.
BudgetFile load_budgets(const std::string& path);

} // namespace perfring
