// What perfring costs. Exit status 2 if a target is missed.
#include "measures.hpp"
#include "table.hpp"

#include <algorithm>
#include <cstdio>
#include <exception>
#include <string_view>

int main(int count, char** arguments) {
    using namespace overhead;
    const std::span<char*> chosen(arguments + 1, arguments + count);
    try {
        for (const auto& [name, measure] :
             {std::pair<std::string_view, void (*)()>{"spans", measure_spans},
              {"allocations", measure_allocations},
              {"sites", measure_sites},
              {"stats", measure_stats},
              {"frame", measure_frame},
              {"views", measure_views},
              {"overlay", measure_overlay},
              {"end_frame", measure_end_frame},
              {"memory", measure_memory},
              {"scaling", measure_scaling},
              {"compiling", measure_compiling}}) {
            if (chosen.empty() || std::ranges::find(chosen, name) != chosen.end()) {
                measure();
            }
        }
        return all_hold() ? 0 : 2;
    } catch (const std::exception& error) {
        std::fprintf(stderr, "overhead: %s\n", error.what());
        return 1;
    }
}
