// The two halves of `perfring report`.
#pragma once

#include "commands.hpp"
#include "run_files.hpp"
#include "symbols.hpp"
#include "trace/json.hpp"

namespace perfring::cli {

inline constexpr std::uint32_t REPORT_JSON_VERSION = 1;

/// Adds a run's fields to an open object.
void write_run(detail::Json& json, const std::string& path, const ReadResult& result);
/// With `prints`, the text or the JSON goes to standard output. Returns the exit status.
int report_playtest(const ReportRequest& request, ReadOptions options, const Symbols& symbols,
                    bool prints);

} // namespace perfring::cli
