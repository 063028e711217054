// The page for a playtest. It writes the data that playtest.js shows.
#include "playtest/playtest_tables.hpp"

#include "report/page/page.hpp"
#include "report/words.hpp"

#include <algorithm>
#include <ranges>

namespace perfring::detail {
namespace {

constexpr char PLAYTEST_BODY[] = {
#include "playtest.html.inc"
};
constexpr char PLAYTEST_SCRIPT[] = {
#include "playtest.js.inc"
};

/// These keep the page under 10 MB.
constexpr std::size_t MOST_SUSPECTS = 1000;
constexpr std::size_t EXAMPLE_BYTES = 6'000'000;
constexpr std::size_t MOST_ROWS = 2000;

void write_suspects(Json& json, const Playtest& playtest) {
    std::size_t example_bytes = 0;
    json.field("allSuspects", std::uint64_t{playtest.suspects.size()});
    json.list("suspects", std::views::take(playtest.suspects, MOST_SUSPECTS),
              [&](const RankedSuspect& suspect) {
                  const WorstExample* const example = suspect.example;
                  json.open('{')
                      .field("name", Line(Printable{suspect.text}))
                      .field("place", suspect.place());
                  json.field("reason", reason_text(suspect)).field("change", suspect.change_text());
                  json.field("lost", Line(duration_text(suspect.lost_ns), " lost in ",
                                          Count{suspect.count, "hitch", "hitches"}));
                  json.field("lostNs", suspect.lost_ns)
                      .field("runs", share_of_runs_text(playtest, suspect));
                  json.field("advice", advice_text(example != nullptr ? example->advice : ""))
                      .field("worst", worst_text(suspect));
                  example_bytes += example != nullptr ? example->page_json.size() : 0;
                  if (example != nullptr && !example->page_json.empty() &&
                      example_bytes < EXAMPLE_BYTES) {
                      json.key("example").word(example->page_json);
                  }
                  json.close('}');
              });
}

/// "game · 2 builds · 3 machines"
std::string playtest_details(const Playtest& playtest) {
    Line text;
    for (const std::string& program : std::views::take(playtest.programs, 3)) {
        text << Printable{utf8_prefix(program, 100)} << " · ";
    }
    return (text << Count{playtest.builds.size(), "build", "builds"} << " · "
                 << Count{playtest.machines.size(), "kind of machine", "kinds of machine"})
        .c_str();
}

} // namespace

std::string playtest_page(const Playtest& playtest, const ReportStyle& style) {
    std::string data;
    Json json(data);
    json.open('{').field("latestBuild", playtest.latest_build_text());
    json.list("warnings", playtest.warnings,
              [&](const std::string& warning) { json.value(warning); });
    write_suspects(json, playtest);
    std::vector<ReportTable> tables = playtest_tables(playtest);
    tables.push_back(runs_table(playtest));
    for (ReportTable& table : tables) {
        if (table.rows.size() > MOST_ROWS) {
            table.notes.push_back(join_text("The first ", Grouped{MOST_ROWS}, " of ",
                                            Grouped{table.rows.size()}, "; --json has all."));
            table.rows.resize(MOST_ROWS);
        }
    }
    json.list("tables", tables, [&](const ReportTable& table) { table.write(json); }).close('}');
    return page_of({playtest.finding(),
                    playtest_details(playtest),
                    {PLAYTEST_BODY, sizeof(PLAYTEST_BODY)},
                    data,
                    {PLAYTEST_SCRIPT, sizeof(PLAYTEST_SCRIPT)}},
                   style);
}

} // namespace perfring::detail
