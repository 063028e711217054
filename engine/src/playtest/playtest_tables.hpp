// A playtest's tables and phrases, which its text, its Markdown and its page share.
#pragma once

#include "playtest/playtest.hpp"

namespace perfring::detail {

/// "7 of 10 runs (70%)"
[[nodiscard]] std::string share_of_runs_text(const Playtest& playtest, const SuspectTotal& suspect);
/// "disk, every 5.0 s" or "CPU, not the game"
[[nodiscard]] std::string reason_text(const SuspectTotal& suspect);
/// "71.2 ms at 1:20, frame 4812 of tester/run.jsonl"
[[nodiscard]] std::string worst_text(const RankedSuspect& suspect);

/// The crashes and hangs, the notes, stutter by build, machine, section and state, and the files
/// that are damaged.
[[nodiscard]] std::vector<ReportTable> playtest_tables(const Playtest& playtest);
[[nodiscard]] ReportTable runs_table(const Playtest& playtest);

} // namespace perfring::detail
