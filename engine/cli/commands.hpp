// Each returns the exit status. Results go to standard output, and all else to standard error.
#pragma once

#include <perfring/read.hpp>

#include <cstdint>
#include <string>
#include <vector>

namespace perfring::cli {

int report(const std::vector<std::string>& files, const ReadOptions& options, bool as_json);
/// One of the two outputs is named. "-" is standard output.
int export_frames(const std::string& file, const ReadOptions& options, const std::string& chrome,
                  const std::string& csv);
int heap(const std::string& file, const ReadOptions& options, std::uint64_t from, std::uint64_t to);

/// Says it, and returns the exit status for it.
int complain(std::string_view why);

} // namespace perfring::cli
