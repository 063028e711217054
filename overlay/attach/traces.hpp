#pragma once

#include <string>

namespace perfring::attach {

/// Each process that presents takes the next number, from 1, by making this file in the folder.
[[nodiscard]] inline std::string claim_file(unsigned number) {
    return "run-" + std::to_string(number);
}

/// "run.jsonl", then "run.2.jsonl"
[[nodiscard]] inline std::string trace_path(std::string first, unsigned number) {
    const std::size_t dot = first.rfind('.');
    const bool has_extension = dot != std::string::npos && dot > first.rfind('/') + 1;
    return number == 1
               ? first
               : first.insert(has_extension ? dot : first.size(), '.' + std::to_string(number));
}

} // namespace perfring::attach
