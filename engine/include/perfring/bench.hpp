// perfring::bench: measures whether code got slower. docs/comparing.md describes the method.
#pragma once

#include <perfring/budget.hpp>
#include <perfring/capture.hpp>
#include <perfring/clock.hpp>

#include <cstddef>
#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace perfring {

struct Interval {
    double low = 0;
    double high = 0;
};

/// Statistics of one set of samples. With fewer than two, `interval` is just the mean.
struct SampleSummary {
    std::size_t n = 0;
    double min = 0;
    double max = 0;
    double median = 0;
    double mean = 0;
    double deviation = 0; ///< the sample standard deviation (divided by n - 1)
    Interval interval{};  ///< the 95% confidence interval of the mean
};

[[nodiscard]] SampleSummary summarize(std::span<const double> samples);

enum class Verdict : std::uint8_t { unsure, same, slower, faster };

/// How variant `a` compares with variant `b`. A positive difference means that `a` is slower.
struct Difference {
    std::string a{};
    std::string b{};
    std::optional<Interval> ms{}; ///< Welch's 95% interval; needs two samples on each side
    std::optional<Interval>
        percent{}; ///< the same, of b's mean and at least -100; empty if that is 0
    Verdict verdict = Verdict::unsure;
    bool resolved = false; ///< the interval straddles none of BenchOptions::horizons
};

struct Variant {
    std::string name{};
    std::vector<double> samples_ms{};
    SampleSummary summary{};
};

struct BenchOptions {
    std::size_t warmups = 5;
    std::size_t samples = 50; ///< always taken, however long they take
    /// Then this many more are taken at a time, until every pair is resolved, `timeout_s` has
    /// passed since the start, or each variant has 100,000. If this or `timeout_s` is 0, none are.
    std::size_t batch = 10;
    double timeout_s = 60;
    /// The sizes of difference that matter, such as "1.5%", "0.5ms" or "2" (ms). Empty means "0%".
    std::vector<std::string> horizons{};
    std::string filter{}; ///< runs only the variants whose names contain this
    PerfClock clock{};    ///< the steady clock, if it is left empty
    /// Called before each sample. `taken` counts the variant's samples; warm-ups are negative.
    std::function<void(std::string_view variant, std::int64_t taken)> progress{};
};

/// The machine that ran a benchmark. A field that is not known is empty.
struct BenchMachine {
    std::optional<std::string> cpu{};
    std::optional<std::uint64_t> cores{};
    std::optional<std::uint64_t> memory_bytes{};
    std::vector<double> load_averages{}; ///< over 1, 5 and 15 minutes
};

struct [[nodiscard]] BenchResult {
    std::vector<Variant> variants{};
    std::vector<Difference> differences{}; ///< each variant against each earlier one
    BenchOptions options{};                ///< without the clock and the callback
    bool timed_out = false;
    std::uint64_t started_unix_s = 0;
    double duration_s = 0;
    BenchMachine machine{};
    std::string error{}; ///< if this is set, nothing else is filled in
};

/// Lets a variant choose which part of it is timed. If it is not used, the whole call is timed.
class BenchTimer {
public:
    /// Timed regions add up. A region that is left open ends when the variant returns.
    void start() noexcept;
    void stop() noexcept;
    /// Adds a figure that was measured some other way.
    void add_ms(double ms) noexcept;

private:
    friend class BenchRunner;
    explicit BenchTimer(const PerfClock& clock) noexcept : clock_(clock) {}

    const PerfClock& clock_;
    std::optional<std::uint64_t> started_{};
    std::optional<double> ms_{};
};

/// Compares the speed of several versions of some code, called variants: add() each, then run(). It
/// samples them in turn, so that other load on the machine affects them all alike.
class BenchRunner {
public:
    explicit BenchRunner(BenchOptions options = {});

    /// Each name must be unique. An exception that a variant throws comes out of run().
    BenchRunner& add(std::string name, std::function<void(BenchTimer&)> work);
    BenchRunner& add(std::string name, std::function<void()> work);

    BenchResult run() const;
    /// Warms each variant up once and times it once, which is too little for a verdict.
    BenchResult run_once() const;

private:
    struct Entry {
        std::string name;
        std::function<void(BenchTimer&)> work;
    };

    BenchResult run_with(BenchOptions options) const;
    static double sample(const Entry& entry, const PerfClock& clock);

    BenchOptions options_;
    std::vector<Entry> entries_;
};

/// Compares samples that were gathered elsewhere. Their number must have been fixed beforehand. It
/// uses only the `horizons` and `filter` options.
BenchResult analyze(std::vector<Variant> variants, const BenchOptions& options = {});

/// Returns a table of the variants, and a sentence for each pair.
[[nodiscard]] std::string text_of(const BenchResult& result);
[[nodiscard]] std::string json_of(const BenchResult& result);
/// Reads what json_of() wrote, in this release or an earlier one.
BenchResult bench_result_of(std::string_view json);

struct [[nodiscard]] RunComparison {
    Difference difference{}; ///< after, against before
    std::string text{};      ///< as `perfring compare` prints it
    std::vector<std::string> warnings{};
    std::string error{};
};

/// Compares runs as `perfring compare` does. `metric` is, say, "p95", "busy:mean" or "stutter". If
/// it is empty, p95 and stutter are both judged: the verdict covers both, and the intervals are
/// p95's.
RunComparison compare_runs(std::span<const Capture> before, std::span<const Capture> after,
                           std::string_view metric = "p95",
                           const std::vector<std::string>& horizons = {});

} // namespace perfring
