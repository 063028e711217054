// What `perfring check --record` leaves behind.
#pragma once

#include <perfring/run_details.hpp>

#include "commands.hpp"

#include <cstdint>
#include <string>
#include <string_view>

namespace perfring::cli {

/// A new file among the baselines: `results`, and how they were measured.
/// Returns its path. Throws std::runtime_error.
std::string add_baseline(const CheckRequest& request, const RunDetails& run, std::uint64_t frames,
                         std::string_view results);
/// Whenever the program is killed, the file is the old one or the new one, whole. Throws likewise.
void replace_whole(const std::string& path, std::string_view bytes);

} // namespace perfring::cli
