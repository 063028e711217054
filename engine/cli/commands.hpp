// Each returns the exit status. Results go to standard output, and all else to standard error.
#pragma once

#include <perfring/read.hpp>

#include <cstdint>
#include <string>
#include <vector>

namespace perfring::cli {

/// A file that is not named is not made. "-" is standard output.
struct ReportRequest {
    std::vector<std::string> files{};
    bool as_json = false;
    std::string png{};
    std::string svg{};
    std::string html{};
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
};
int heap(const HeapRequest& request, const ReadOptions& options);

} // namespace perfring::cli
