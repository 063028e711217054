// What counting with allocation sites costs, beside heaptrack.
#include "helper.hpp"
#include "measures.hpp"
#include "table.hpp"
#include "work.hpp"

#include <filesystem>

namespace overhead {

void measure_sites() {
    if (std::string_view(OVERHEAD_COUNTED_GAME).empty()) {
        skip("Counted with sites", "it needs perfring::stacks");
        return;
    }
    // Its output is thrown away, so the process that would interpret it costs nothing here.
    const std::string heaptrack = "/usr/lib/heaptrack/libheaptrack_preload.so";
    const bool has_heaptrack = std::filesystem::exists(heaptrack);
    Helper counted("'" OVERHEAD_COUNTED_GAME "'");
    Helper tracked(
        (has_heaptrack ? "DUMP_HEAPTRACK_OUTPUT=/dev/null LD_PRELOAD=" + heaptrack : "") +
        " '" OVERHEAD_PLAIN_GAME "'");
    // Each round starts cold, since the other process has had the core.
    const auto second_of = [](Helper& helper, char letter) {
        return [&helper, letter] {
            helper.ask(letter);
            return helper.ask(letter);
        };
    };
    // Sites come only once the symbols have loaded, which can take longer than all of the rounds.
    const double give_up_ns = clock_ns(CLOCK_MONOTONIC) + 30e9;
    while (counted.ask('s') == 0) {
        require(clock_ns(CLOCK_MONOTONIC) < give_up_ns, "no site was named in 30 s");
    }
    auto ns = sample(1000, {{"bare", second_of(counted, 'b')},
                            {"malloc", second_of(counted, 'm')},
                            {"new", second_of(counted, 'n')}});
    require(counted.ask('s') > 1e7, "allocations were not sampled");
    row("Counted malloc and free with sites, against bare", ratio(ns["malloc"], ns["bare"]), 1.9);
    row("Counted new and delete with sites, against bare", ratio(ns["new"], ns["bare"]), 1.9);
    if (!has_heaptrack) {
        skip("What that adds, as a share of what heaptrack adds", "it needs heaptrack");
        return;
    }
    ns = sample(100, {{"bare", second_of(counted, 'b')},
                      {"malloc", second_of(counted, 'm')},
                      {"heaptrack", second_of(tracked, 'm')}});
    row("heaptrack's malloc and free, against bare", ratio(ns["heaptrack"], ns["bare"]));
    row("What counting with sites adds, as a share of what heaptrack adds",
        ratio(difference(ns["malloc"], ns["bare"]), difference(ns["heaptrack"], ns["bare"])), 0.1);
}

} // namespace overhead
