#include "base/arithmetic.hpp"
#include "baseline.hpp"
#include "bench/budget_file.hpp"
#include "budget/words.hpp"
#include "commands.hpp"
#include "console.hpp"
#include "report/files.hpp"
#include "report/markup.hpp"
#include "report/run_budget.hpp"
#include "report/words.hpp"
#include "trace/vocabulary.hpp"

#include <algorithm>
#include <filesystem>
#include <iostream>
#include <set>

namespace perfring::cli {
namespace {

using namespace detail;

struct Checked {
    std::size_t index = 0;
    const Budget* budget = nullptr;
    std::optional<BudgetResult> result{}; ///< none if it was skipped
};

std::string title_of(const Budget& budget) {
    return join_text(Printable{budget.name}, ' ', name_of(budget.metric, METRICS), " (",
                     Printable{budget.workload}, ')');
}

/// Warns once for each spelling of the workload that differs only in letter case.
void warn_of_spellings(const std::vector<Checked>& chosen, const std::string& workload) {
    std::set<std::string_view> spellings = {workload};
    for (const Checked& entry : chosen) {
        const std::string& spelling = entry.budget->workload;
        if (is_same_workload(spelling, workload) && spellings.insert(spelling).second) {
            warn(Line("the workloads \"", Printable{workload}, "\" and \"", Printable{spelling},
                      "\" differ only in letter case, and are taken for one"));
        }
    }
}

/// The budgets that apply to this run. Throws if there are none, or one has a bad name or unit.
std::vector<Checked> choose(const CheckRequest& request, const std::vector<Budget>& budgets,
                            const RunDetails& run) {
    const std::string& wanted = request.workload.empty() ? run.workload : request.workload;
    std::vector<Checked> chosen;
    for (const Budget* const budget : budgets_for(budgets, wanted)) {
        if ((request.budget.empty() || budget->name == request.budget) &&
            (request.workload.empty() || is_same_workload(budget->workload, request.workload))) {
            chosen.push_back({to_unsigned(budget - budgets.data()), budget});
            if (const std::string error = series_error(*budget); !error.empty()) {
                const std::string entry = entry_name(chosen.back().index, budget->name);
                throw std::runtime_error(join_text(request.budgets, ": ", entry, ": ", error));
            }
        }
    }
    if (chosen.empty()) {
        throw std::runtime_error(
            request.budgets + " has no budget" +
            (request.budget.empty() ? "" : " called " + request.budget) +
            (request.workload.empty() ? "" : " for the workload " + request.workload));
    }
    const std::string& workload = chosen.front().budget->workload;
    const bool are_mixed = std::ranges::any_of(chosen, [&](const Checked& entry) {
        return !is_same_workload(entry.budget->workload, workload);
    });
    if (are_mixed && request.record) {
        throw std::runtime_error(
            "one run cannot be recorded for several workloads; name one with --workload");
    }
    if (!run.workload.empty() && (are_mixed || !is_same_workload(workload, run.workload))) {
        if (request.record && request.workload.empty()) {
            throw std::runtime_error(join_text("the run's workload is ", Printable{run.workload},
                                               "; to record it for ", Printable{workload},
                                               ", say so with --workload"));
        }
        warn(Line("the run's workload is ", Printable{run.workload}, ", and these budgets are for ",
                  Printable{workload}, are_mixed ? " and others" : ""));
    }
    warn_of_spellings(chosen, is_same_workload(wanted, workload) ? wanted : workload);
    return chosen;
}

std::string samples_text(const BudgetResult& result) {
    return std::to_string(result.count) +
           (result.dropped != 0 ? ", and " + std::to_string(result.dropped) + " dropped" : "");
}

std::string markdown_table(const std::vector<Checked>& checked, const std::string& file) {
    std::size_t passed = 0;
    std::size_t failed = 0;
    std::string rows;
    for (const auto& [index, budget, result] : checked) {
        passed += result && *result ? 1U : 0U;
        failed += result && !*result ? 1U : 0U;
        const auto cell = [](std::optional<double> value) {
            return value ? budget_number(value) : "";
        };
        const std::string status(result ? name_of(result->status, BUDGET_STATUSES) : "skipped");
        for (const std::string& text :
             {result && !*result ? "**" + status + "**" : status, markdown_text(title_of(*budget)),
              cell(result ? result->after : std::nullopt),
              cell(budget->measured > 0 ? std::optional(budget->measured) : std::nullopt),
              cell(budget->target), markdown_text(Line(Printable{budget->unit})),
              result ? samples_text(*result) : ""}) {
            rows.append("| ").append(text) += ' ';
        }
        rows += "|\n";
    }
    const Line verdict(failed != 0 ? failed : passed, " of ",
                       Count{passed + failed, "budget", "budgets"},
                       failed != 0 ? " failed" : " passed");
    const std::string name = utf8_of(path_of(file).filename());
    return join_text("\n**", verdict, "** in ", markdown_text(Line(Printable{name})), "\n\n") +
           "| Result | Budget | After | Before | Target | Unit | Samples |\n"
           "|---|---|--:|--:|--:|---|--:|\n" +
           rows;
}

void record(const CheckRequest& request, const BudgetText& file,
            const std::vector<Checked>& checked, const Capture& run) {
    std::map<std::size_t, double> measured;
    std::string results;
    for (const auto& [index, budget, result] : checked) {
        if (result && result->after) {
            // A counter may be negative, which a budget file cannot say.
            measured[index] = std::max(*result->after, 0.0);
            results += result->text;
        }
    }
    if (measured.empty()) {
        warn("nothing was measured, so nothing is recorded");
        return;
    }
    const std::string baseline =
        add_baseline(request, run.details(), excess(run.summary().frames, request.warmup), results);
    replace_atomically(request.budgets, file.with_measured(measured));
    std::cerr << join_text("perfring: recorded ", Count{measured.size(), "figure", "figures"},
                           " in ", Printable{request.budgets}, " and ", Printable{baseline}, '\n');
}

} // namespace

int check(const CheckRequest& request, const ReadOptions& options) {
    for (const std::string& input : {request.file, request.budgets}) {
        if (std::error_code unknown;
            std::filesystem::equivalent(path_of(input), path_of(request.markdown), unknown)) {
            return fail("--markdown names an input, which is left as it is");
        }
    }
    const BudgetText file = BudgetText::read(request.budgets);
    if (!file.file.error.empty()) {
        return fail(file.file.error);
    }
    const ReadResult run = read_run(request.file, without_spans(options));
    if (!has_data(run)) {
        return 1;
    }
    const RunDetails& details = run.capture.details();
    const BudgetContext context{details.build.empty() ? details.build_type : details.build,
                                request.machine.empty() ? details.cpu : request.machine,
                                request.warmup};
    std::vector<Checked> checked = choose(request, file.file.budgets, details);
    bool all_pass = true;
    for (auto& [index, budget, result] : checked) {
        if (request.skip_times && is_timed(*budget)) {
            std::cerr << "perfring: skipped the time budget " << title_of(*budget) << '\n';
            continue;
        }
        const RunBudget outcome = check_run(*budget, run.capture, context);
        result = outcome.result;
        all_pass &= static_cast<bool>(outcome.result);
        std::cout << outcome.result.text;
        if (outcome.result.dropped != 0) {
            warn(Line(title_of(*budget), " was checked without ",
                      Count{outcome.result.dropped, "frame", "frames"},
                      " that the file lacks or that did not fit in memory; --frames picks others"));
        }
        if (!outcome.why.empty()) {
            warn(title_of(*budget) + " has no samples: " + outcome.why);
        }
    }
    // A game that died early may have kept to every budget only for that reason.
    const bool fails_for_ending =
        !run.ended_cleanly && details.ended != RunEnding::unknown && !request.allow_cut_short;
    if (!request.markdown.empty()) {
        const std::string text = markdown_table(checked, request.file) +
                                 (fails_for_ending ? "\n**Failed: the run was cut short.**\n" : "");
        if (const Outcome written = write_file(request.markdown, text, Existing::append);
            !written) {
            return fail(written.error);
        }
    }
    if (request.record && (!run.error.empty() || !run.ended_cleanly)) {
        return fail("nothing is recorded from a damaged file, or a run that did not end cleanly");
    }
    if (!run.error.empty()) {
        return 1;
    }
    if (request.record) {
        record(request, file, checked, run.capture);
    }
    if (fails_for_ending) {
        fail("the check fails because the run was cut short; --allow-cut-short accepts that");
    }
    return all_pass && !fails_for_ending ? 0 : 2;
}

} // namespace perfring::cli
