// Writes a hitch as JSON for verdict.js. Each function adds fields to an open object.
#pragma once

#include <perfring/capture.hpp>

#include "trace/json.hpp"

namespace perfring::detail {

/// Its time, and its verdict in words.
void write_verdict_words(Json& json, const Hitch& hitch);
/// The spans that grew, the stack, and a timeline of at most `most_spans`.
void write_verdict_evidence(Json& json, const Capture& capture, const Hitch& hitch,
                            std::size_t most_spans);

} // namespace perfring::detail
