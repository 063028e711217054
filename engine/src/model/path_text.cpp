#include "model/path_text.hpp"

#include "base/arithmetic.hpp"

#include <algorithm>

namespace perfring::detail {
namespace {

bool needs_escape(char letter) noexcept {
    return letter == '/' || letter == '\\';
}

std::size_t name_bytes(std::string_view name) noexcept {
    return name.size() + to_unsigned(std::ranges::count_if(name, needs_escape));
}

} // namespace

std::size_t path_bytes(std::span<const PathInfo> paths, std::uint32_t path) noexcept {
    std::size_t bytes = 0;
    for (; path != 0; path = paths[path].parent) {
        bytes += name_bytes(paths[path].name) + (paths[path].parent != 0 ? 1 : 0);
    }
    return bytes;
}

// NOLINTNEXTLINE(misc-no-recursion): a path is at most 128 deep
void write_path(TextWriter& out, std::span<const PathInfo> paths, std::uint32_t path,
                std::size_t limit) noexcept {
    const PathInfo& info = paths[path];
    if (info.parent != 0) {
        const std::size_t used = name_bytes(info.name) + 1;
        if (used + name_bytes(paths[info.parent].name) <= limit) {
            write_path(out, paths, info.parent, limit - used);
        } else {
            out << "...";
        }
        out << '/';
    }
    for (const char letter : info.name) {
        out << (needs_escape(letter) ? "\\" : "") << letter;
    }
}

std::string standing_text(const HungThread& thread) {
    std::vector<PathInfo> paths(1);
    for (const std::string& name : thread.spans) {
        paths.push_back({static_cast<std::uint32_t>(paths.size() - 1), name});
    }
    TextBuffer<528> path;
    write_path(path, paths, static_cast<std::uint32_t>(thread.spans.size()), 240);
    return Line(Printable{thread.spans.empty() ? "(untracked)" : path.view()},
                thread.where.empty() ? "" : ": ", thread.where)
        .c_str();
}

std::string hang_sentence(const Hang& hang) {
    return Line("Frame ", hang.frame, " hung for at least ", Fixed{to_ms(hang.ns) / 1000}, " s in ",
                standing_text(hang.threads[0]))
        .c_str();
}

} // namespace perfring::detail
