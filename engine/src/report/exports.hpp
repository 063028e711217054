// Writes a Capture in formats that other tools read.
#pragma once

#include <perfring/capture.hpp>

#include "report/suspects.hpp"
#include "trace/json.hpp"

#include <ostream>

namespace perfring::detail {

/// Chrome's trace event format, which Perfetto and speedscope open. Each frame is an event called
/// "frame" around the frame thread's spans.
void write_chrome(std::ostream& out, const Capture& capture);
/// One row for each frame, with a column for each phase and counter.
void write_csv(std::ostream& out, const Capture& capture);

/// These two add the fields of `perfring report --json` to an object that is open.
void write_run_fields(Json& json, const Capture& capture);
void write_suspect_fields(Json& json, const SuspectTotal& suspect);
/// An empty text is written as null.
void write_text_or_null(Json& json, std::string_view key, std::string_view text);

} // namespace perfring::detail
