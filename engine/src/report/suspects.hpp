#pragma once

#include <perfring/capture.hpp>

#include <cstdint>
#include <map>
#include <string>
#include <tuple>
#include <vector>

namespace perfring::detail {

/// One suspect's hitches, added up over runs.
struct SuspectTotal {
    std::string path{};
    std::string function{};
    std::string text{}; ///< as group_text() gives it
    std::uint64_t count = 0;
    std::uint64_t lost_ns = 0;
    std::uint64_t runs = 0;
    std::uint64_t worst_ns = 0;
    std::string worst_run{};
    std::uint64_t worst_frame = 0;
    std::string cause{}; ///< the commonest in the run that had the worst hitch
    std::string mechanism{};
    std::string origin{};                     ///< the commonest over all the runs
    std::optional<std::uint64_t> period_ns{}; ///< from the run that had the worst hitch
    /// A thread of perfring's took the core, which is no rival of the game's making.
    bool is_own_rival = false;

    /// Equal for one suspect in any run.
    using Key = std::tuple<std::string, std::string, std::string, bool>;
    [[nodiscard]] Key key() const { return {path, function, mechanism, is_own_rival}; }
};

/// Merges the hitch groups of any number of runs, for a playtest's ranking and for comparisons.
/// Path ids differ from run to run, so groups are matched by name. Call add() for each run.
class SuspectTotals {
public:
    /// Without `by_function`, groups that differ only in function or mechanism count as one
    /// suspect.
    explicit SuspectTotals(bool by_function = true) : by_function_(by_function) {}

    void add(const Capture& capture, std::string_view run_name = {});
    /// `run` is what ranked() gave for one run.
    void add(std::span<const SuspectTotal> run);
    /// The game's own first, and then by time lost.
    [[nodiscard]] std::vector<SuspectTotal> ranked() const;

private:
    struct Sum {
        SuspectTotal total{};
        std::map<std::string, std::uint64_t> origins{}; ///< how many hitches had each
    };

    bool by_function_;
    std::map<SuspectTotal::Key, Sum> sums_;
};

} // namespace perfring::detail
