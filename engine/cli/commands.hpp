// The program's commands, and the flags of each. A command returns the exit status.
// Results go to standard output, and everything else to standard error.
#pragma once

#include <perfring/bench.hpp>
#include <perfring/read.hpp>

#include "report/report_style.hpp"

#include <cstdint>
#include <string>
#include <vector>

namespace perfring::cli {

/// An output with an empty path is not made. The path "-" is standard output.
struct ReportRequest {
    std::vector<std::string> files{};
    bool as_json = false;
    std::string png{};
    std::string svg{};
    std::string html{};
    std::string markdown{};
    std::vector<std::string> symbols{};
    detail::ReportStyle style{};
};
int report(const ReportRequest& request, const ReadOptions& options);

struct ExportRequest {
    std::string file{};
    std::string chrome{};
    std::string csv{};
};
int export_frames(const ExportRequest& request, const ReadOptions& options);

struct HeapRequest {
    std::string file{};
    std::uint64_t from = 0;
    std::uint64_t to = UINT64_MAX;
    bool as_json = false;
    std::vector<std::string> symbols{};
};
int heap(const HeapRequest& request, const ReadOptions& options);

struct CheckRequest {
    std::string file{};
    std::string budgets{};
    std::string budget{};
    std::string workload{};
    std::uint64_t warmup = 0;
    std::string machine{};
    bool skip_times = false;
    bool allow_cut_short = false;
    bool record = false;
    std::string baselines{}; ///< empty for "baselines", beside the budget file
    std::string markdown{};
    std::string command{}; ///< as it was typed, for a baseline
};
int check(const CheckRequest& request, const ReadOptions& options);

struct CompareRequest {
    std::vector<std::string> before{};
    std::vector<std::string> after{};
    std::string metric{}; ///< empty for p95 and stutter together
    std::vector<std::string> horizons{};
    bool fail_if_slower = false;
    bool as_json = false;
    std::string png{};
    std::string svg{};
    std::vector<std::string> symbols{};
};
int compare(const CompareRequest& request, const ReadOptions& options);

struct BenchRequest {
    std::vector<std::string> commands{};
    BenchOptions options{};
    std::string metric{}; ///< empty for the time that a command takes
    bool once = false;
    bool fail_if_slower = false;
    bool as_json = false;
    std::string saved{}; ///< a result to show, in place of running anything
};
int bench(const BenchRequest& request, const ReadOptions& options);

} // namespace perfring::cli
