#pragma once

#include "playtest/playtest_run.hpp"

#include <mutex>
#include <set>

namespace perfring::detail {

/// A suspect's worst hitch. Its texts are printable.
struct WorstExample {
    std::size_t run_number = 0;
    bool is_of_saved_report = false;
    std::string run{};
    std::uint64_t frame = 0;
    std::uint64_t start_ns = 0;
    std::uint64_t frame_ns = 0;
    std::string headline{};
    std::string advice{};
    std::string file{}; ///< of the function to fix, or with none of the suspect span
    std::uint32_t line = 0;
    std::string page_json{}; ///< for verdict.js, or empty
};

/// Keeps each suspect's worst hitch while runs are read, by any threads and in any order.
class WorstExamples {
public:
    /// Past this many, the shortest give up their timelines and stacks.
    static constexpr std::size_t MOST_WITH_EVIDENCE = 2000;

    explicit WorstExamples(bool for_page) : for_page_(for_page) {}

    /// Of equal hitches it keeps a streamed trace's, and then that with the lowest `run_number`.
    void offer(std::size_t run_number, const PlaytestRun& run, const Capture& capture);
    /// Once all have been offered. Null if no file still had the suspect's worst hitch.
    [[nodiscard]] const WorstExample* find(const SuspectTotal& suspect) const;

private:
    bool for_page_;
    std::mutex mutex_;
    std::map<SuspectTotal::Key, WorstExample> examples_;
    std::set<std::pair<std::uint64_t, WorstExample*>> with_evidence_; // by frame_ns
};

} // namespace perfring::detail
