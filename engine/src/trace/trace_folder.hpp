// A folder in which each run gets a dated trace of its own.
#pragma once

#include <cstdint>
#include <set>
#include <string>

namespace perfring::detail {

/// Whether the path is a folder, or ends in a slash and so is meant for one.
[[nodiscard]] bool is_trace_folder(const std::string& path);
/// The paths of the dated traces in it.
[[nodiscard]] std::set<std::string> dated_traces_in(const std::string& folder);
/// What those take up.
[[nodiscard]] std::uint64_t trace_bytes_in(const std::string& folder);
/// Makes the folder if need be, and in it an empty file that did not exist, such as
/// "perfring-2026-01-31-180509.jsonl". Returns its path, or nothing with errno set.
[[nodiscard]] std::string make_dated_trace(const std::string& folder);

} // namespace perfring::detail
