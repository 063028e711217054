// How the cost grows: with the length of a run, with its size, and in a game's build.
#include "helper.hpp"
#include "measures.hpp"
#include "table.hpp"
#include "work.hpp"

#include <cstdlib>
#include <utility>

namespace overhead {
namespace {

std::string lone(const std::string& what, int count) {
    return "'" OVERHEAD_LONE "' " + what + " " + std::to_string(count);
}

/// Negative if it fails.
double compile_ns(const std::string& header) {
    const std::string command =
        "echo '" + (header.empty() ? "" : "#include <" + header + ">") +
        "' | '" OVERHEAD_COMPILER "' -std=c++20 -O2 -DTRACY_ENABLE -I'" OVERHEAD_INCLUDE
        "' -I'" OVERHEAD_TRACY_INCLUDE "' -x c++ -c - -o /dev/null 2>/dev/null";
    int status = 0;
    const double ns = time_ns([&] { status = std::system(command.c_str()); });
    return status == 0 ? ns : -1;
}

} // namespace

void measure_memory() {
    Helper game(lone("spans", SPANS));
    const auto mib_after = [&](int frames) {
        for (int frame = 0; frame < frames; ++frame) {
            game.ask();
        }
        return game.ask('m');
    };
    const double early_mib = mib_after(100);
    const double late_mib = mib_after(9900);
    row("Resident memory after 100 million spans, in MiB", {late_mib}, 48);
    row("Its growth since the first million, in MiB", {late_mib - early_mib}, 1);
}

void measure_scaling() {
    for (const auto& [what, count] :
         {std::pair("spans", 1000), {"threads", 10}, {"paths", 180}, {"tags", 100}}) {
        Helper few(lone(what, count));
        Helper many(lone(what, 10 * count));
        auto ns =
            sample(300, {{"few", [&] { return few.ask(); }}, {"many", [&] { return many.ask(); }}});
        row(std::string("Ten times the ") + what + " (from " + std::to_string(count) +
                "), in times the time",
            ratio(ns["many"], ns["few"]), 12);
    }
}

void measure_compiling() {
    const std::string what = "Compile time that span.hpp adds, as a share of Tracy.hpp's";
    if (compile_ns("tracy/Tracy.hpp") < 0) {
        skip(what, "it needs Tracy");
        return;
    }
    require(compile_ns("perfring/span.hpp") > 0, "span.hpp does not compile");
    auto ns = sample(20, {{"empty", [] { return compile_ns(""); }},
                          {"ours", [] { return compile_ns("perfring/span.hpp"); }},
                          {"tracy", [] { return compile_ns("tracy/Tracy.hpp"); }}});
    Series shares;
    for (std::size_t round = 0; round < ns["empty"].size(); ++round) {
        shares.push_back((ns["ours"][round] - ns["empty"][round]) /
                         (ns["tracy"][round] - ns["empty"][round]));
    }
    row(what, shares, 0.25);
}

} // namespace overhead
