// Plants real faults in random games, and scores the verdicts. It prints a Markdown table, and the
// wrong verdicts on standard error. Takes a seed. Exit status 2 if a target is missed.
#include "playtest.hpp"

#include <cstdio>
#include <map>

namespace bench {
namespace {

/// By Kind.
constexpr std::array<std::string_view, KIND_NAMES.size()> RIGHT_CAUSES = {
    "cpu",     "cpu",     "allocation", "page_faults", "io",      "blocked",
    "blocked", "blocked", "preempted",  "gpu",         "present", "cpu"};
constexpr std::array<const char*, 9> CAUSES = {
    "cpu", "allocation", "page_faults", "io", "blocked", "preempted", "gpu", "present", "unknown"};

struct Score {
    int planted = 0;
    int crossed = 0;
    int caught = 0;
    int right_suspect = 0;
    int right_cause = 0;
    std::map<std::string, int> causes{};
};
using Scores = std::array<Score, KIND_NAMES.size()>;

void score(const Planted& planted, Scores& scores) {
    const auto kind = static_cast<std::size_t>(planted.kind);
    const bool crossed = planted.frame_time >= FRAME * 1.42;
    Score& row = scores[kind];
    ++row.planted;
    row.crossed += crossed ? 1 : 0;
    if (!crossed || planted.hitch == nullptr) {
        return;
    }
    const perfring::Hitch& hitch = *planted.hitch;
    ++row.caught;
    ++row.causes[std::string(hitch.cause)];
    row.right_suspect += hitch.suspect == planted.path ? 1 : 0;
    row.right_cause += hitch.cause == RIGHT_CAUSES[kind] ? 1 : 0;
    if (hitch.suspect != planted.path || hitch.cause != RIGHT_CAUSES[kind]) {
        std::fprintf(stderr, "%s in %s: %s\n", KIND_NAMES[kind], planted.path.c_str(),
                     std::string(hitch.text).c_str());
    }
}

bool report(Scores& scores) {
    std::printf("| Planted | Count | Crossed | Caught | Right suspect |");
    for (const char* cause : CAUSES) {
        std::printf(" `%s` |", cause);
    }
    std::printf("\n|---|--:|--:|--:|--:|--:|--:|--:|--:|--:|--:|--:|--:|--:|\n");
    Score total;
    for (std::size_t kind = 0; kind < KIND_NAMES.size(); ++kind) {
        Score& row = scores[kind];
        std::printf("| %s | %d | %d | %d | %d |", KIND_NAMES[kind], row.planted, row.crossed,
                    row.caught, row.right_suspect);
        for (const char* cause : CAUSES) {
            const char* const bold = cause == RIGHT_CAUSES[kind] ? "**" : "";
            const std::string count =
                row.causes[cause] != 0 || *bold != '\0' ? std::to_string(row.causes[cause]) : "";
            std::printf(" %s%s%s |", bold, count.c_str(), bold);
        }
        std::printf("\n");
        for (const auto field : {&Score::planted, &Score::crossed, &Score::caught,
                                 &Score::right_suspect, &Score::right_cause}) {
            total.*field += row.*field;
        }
    }
    const auto percent = [&](int count) { return 100.0 * count / total.crossed; };
    std::printf(
        "\nOf %d planted, %d crossed the threshold. Caught %.1f%% (target 99), right suspect "
        "%.1f%% (95), right cause %.1f%% (90).\n",
        total.planted, total.crossed, percent(total.caught), percent(total.right_suspect),
        percent(total.right_cause));
    return percent(total.caught) >= 99 && percent(total.right_suspect) >= 95 &&
           percent(total.right_cause) >= 90;
}

} // namespace
} // namespace bench

int main(int count, char** arguments) {
    bench::Scores scores;
    if (!bench::playtest(count, arguments,
                         [&](const bench::Planted& planted) { bench::score(planted, scores); })) {
        return 1;
    }
    return bench::report(scores) ? 0 : 2;
}
