// perfring::bench: did it get slower? docs/comparing.md has the method.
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

/// Under two samples the interval is just the mean.
struct SampleSummary {
    std::size_t n = 0;
    double min = 0;
    double max = 0;
    double median = 0;
    double mean = 0;
    double deviation = 0; ///< of a sample, with n - 1
    Interval interval{};  ///< of the mean, at 95%
};

[[nodiscard]] SampleSummary summarize(std::span<const double> samples);

enum class Verdict : std::uint8_t { unsure, same, slower, faster };

/// `a` against `b`: positive means that `a` is slower.
struct Difference {
    std::string a{};
    std::string b{};
    std::optional<Interval> ms{};      ///< Welch's, at 95%; none under two samples a side
    std::optional<Interval> percent{}; ///< of b's mean; none, too, if that is 0
    Verdict verdict = Verdict::unsure;
    bool resolved = false; ///< the interval straddles no horizon
};

struct Variant {
    std::string name{};
    std::vector<double> samples_ms{};
    SampleSummary summary{};
};

struct BenchOptions {
    std::size_t warmups = 5;
    std::size_t samples = 50; ///< always taken, however long they take
    /// Then this many more at a time, until every pair is resolved, `timeout_s` have passed since
    /// the start, or each variant has 100,000. With either at 0, there is one look.
    std::size_t batch = 10;
    double timeout_s = 60;
    /// The sizes of difference that matter, such as "1.5%", "0.5ms" or "2" (ms). None is "0%".
    std::vector<std::string> horizons{};
    std::string filter{}; ///< only the variants that have this in their name
    PerfClock clock{};    ///< the steady clock, if it is left empty
    /// Called before each sample, with its variant and how many that has. Warm-ups are negative.
    std::function<void(std::string_view variant, std::int64_t taken)> progress{};
};

/// What is not known is empty.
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
    std::string error{}; ///< if there is one, nothing else is filled in
};

/// Lets a variant choose what is timed. If it uses none of this, its whole call is.
class BenchTimer {
public:
    /// Regions add up. One that is left open ends with the call.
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

/// Samples variants in turn, so that whatever the machine does falls on all alike.
class BenchRunner {
public:
    explicit BenchRunner(BenchOptions options = {});

    /// Names must differ. What a variant throws comes out of run().
    BenchRunner& add(std::string name, std::function<void(BenchTimer&)> work);
    BenchRunner& add(std::string name, std::function<void()> work);

    BenchResult run() const;
    /// One warm-up and one timing each, and so no verdict.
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

/// For samples that were gathered elsewhere, in a number that was fixed beforehand. Of the options
/// it uses the horizons and the filter.
BenchResult analyze(std::vector<Variant> variants, const BenchOptions& options = {});

/// A table, and a sentence for each pair.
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

/// As `perfring compare` does. `metric` is such as "p95", "busy:mean" or "gpu:p99".
RunComparison compare_runs(std::span<const Capture> before, std::span<const Capture> after,
                           std::string_view metric = "p95",
                           const std::vector<std::string>& horizons = {});

} // namespace perfring
