// name_offset FOLDER MODULE BUILD_ID OFFSET: prints what --symbols makes of one place in a stack.
// The perfring program itself needs simdjson, which has no package for MinGW.
#include "stacks/symbol_archive.hpp"

#include <iostream>

int main(int, char** arguments) {
    const auto archive = perfring::detail::stacks::SymbolArchive::open({arguments[1]});
    const perfring::detail::stacks::Locations found = archive->locations_of(
        {.module = arguments[2], .build_id = arguments[3], .offset = std::stoull(arguments[4])});
    if (found == nullptr) {
        std::cout << archive->misses().at(0) << '\n';
        return 0;
    }
    const perfring::StackNode& node = found->front().node;
    std::cout << node.function << ' ' << node.file << ':' << node.line << '\n';
}
