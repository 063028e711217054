#include "playtest/worst_examples.hpp"

#include "report/figures.hpp"
#include "report/page/verdict.hpp"
#include "report/words.hpp"

namespace perfring::detail {
namespace {

constexpr std::size_t MOST_EXAMPLE_SPANS = 300;

} // namespace

void WorstExamples::offer(std::size_t run_number, const PlaytestRun& run, const Capture& capture) {
    const std::scoped_lock lock(mutex_);
    for (const SuspectTotal& suspect : run.suspects) {
        const Hitch* const hitch = hitch_of(capture, suspect.worst_frame);
        if (hitch == nullptr) {
            continue;
        }
        const auto [entry, is_new] = examples_.try_emplace(suspect.key());
        WorstExample& example = entry->second;
        const bool is_better =
            std::tuple(hitch->frame_ns, !run.is_saved_report, ~run_number) >
            std::tuple(example.frame_ns, !example.is_of_saved_report, ~example.run_number);
        if (!is_new && !is_better) {
            continue;
        }
        with_evidence_.erase({example.frame_ns, &example});
        const PathInfo& span = capture.paths()[suspect.path.empty() ? 0 : hitch->suspect_path];
        const std::string_view file = hitch->function.empty() ? span.file : hitch->file;
        example = {.run_number = run_number,
                   .is_of_saved_report = run.is_saved_report,
                   .run = run.name,
                   .frame = hitch->frame,
                   .start_ns = hitch->start_ns,
                   .frame_ns = hitch->frame_ns,
                   .headline = std::string(hitch->headline),
                   .advice = std::string(hitch->advice),
                   .file = file.empty() ? "" : join_text(Printable{file}),
                   .line = hitch->function.empty() ? span.line : hitch->line};
        if (for_page_) {
            Json json(example.page_json);
            write_verdict_words(json.open('{'), *hitch);
            write_verdict_evidence(json, capture, *hitch, MOST_EXAMPLE_SPANS);
            json.close('}');
            with_evidence_.emplace(example.frame_ns, &example);
        }
        if (with_evidence_.size() > MOST_WITH_EVIDENCE) {
            std::string().swap(
                with_evidence_.extract(with_evidence_.begin()).value().second->page_json);
        }
    }
}

const WorstExample* WorstExamples::find(const SuspectTotal& suspect) const {
    const auto found = examples_.find(suspect.key());
    return found != examples_.end() ? &found->second : nullptr;
}

} // namespace perfring::detail
