#include "analysis/headline.hpp"

#include "analysis/hitch_groups.hpp"
#include "analysis/mechanism.hpp"
#include "model/path_table.hpp"

#include <algorithm>

namespace perfring::detail {
namespace {

struct CauseWords {
    std::string_view action;
    std::string_view advice;
};

/// For a hitch with no mechanism. It is indexed by Cause.
constexpr std::array<CauseWords, CAUSE_NAMES.size()> CAUSE_WORDS = {{
    {"was slow", ""},
    {"ran long on the CPU", "spread the work over several frames, or move it to a worker"},
    {"made many allocations", "reserve the memory, or use a pool"},
    {"touched new memory", "touch the memory while loading"},
    {"waited for the disk", "use the disk on a worker, or while loading"},
    {"was blocked", "find what it waits for, and take that out of the frame"},
    {"lost its core", "close other programs, and run fewer busy threads"},
    {"waited for the GPU", "look for the render pass that grew"},
    {"waited for the driver or the display", "check vsync, the frame limiter and the compositor"},
}};

const CauseWords& cause_words(const Hitch& hitch) noexcept {
    return CAUSE_WORDS[static_cast<std::size_t>(cause_named(hitch.cause))];
}

Printable short_name(std::string_view name) noexcept {
    return {utf8_prefix(name, 80)};
}

/// The file that the blamed system call used, or empty.
std::string_view file_used(const Hitch& hitch) noexcept {
    const auto call = std::ranges::find_if(hitch.stack, [](const StackNode& node) {
        return node.blamed && node.kind == StackKind::system_call;
    });
    return call != hitch.stack.end() ? call->file : std::string_view();
}

std::string_view own_action(std::string_view span) noexcept {
    if (span == COLLECTION_INFO.name) {
        return "was collecting the last frame's spans";
    }
    return span.find("screenshot") != std::string_view::npos ? "was taking a screenshot"
                                                             : "was drawing its overlay";
}

void write_rival(TextWriter& out, const Hitch& hitch, const Culprit& culprit) noexcept {
    out << (is_games_own(hitch.origin) ? "" : "Not the game: ");
    if (is_perfrings_own(hitch.origin)) {
        out << "a thread of perfring's own";
    } else if (!culprit.thread.empty()) {
        out << (hitch.origin == "driver" ? "the driver's thread \"" : "The thread \"")
            << short_name(culprit.thread) << '"';
    } else if (!culprit.process.empty()) {
        out << "the process \"" << short_name(culprit.process) << '"';
    } else {
        out << "another program";
    }
    out << (hitch.confidence == "high" ? " had the core" : " probably had the core");
    if (!culprit.function.empty()) {
        out << ", in " << short_name(culprit.function);
    }
}

void write_action(TextWriter& out, const Hitch& hitch, Mechanism mechanism) noexcept {
    const Culprit culprit = hitch.culprit.value_or(Culprit{});
    const std::string_view file = file_used(hitch);
    if (!culprit.thread.empty()) {
        const bool is_lock = mechanism == Mechanism::lock;
        out << (is_lock ? "waited for a lock that " : "waited for ")
            << (hitch.origin == "driver" ? "the driver's thread \"" : "the thread \"")
            << short_name(culprit.thread) << (is_lock ? "\" held" : "\"");
        if (!culprit.function.empty()) {
            out << (is_lock ? " in " : ", which was in ") << short_name(culprit.function);
        }
    } else if (!culprit.process.empty()) {
        out << "waited for the process \"" << short_name(culprit.process) << '"';
    } else if (!file.empty() &&
               (mechanism == Mechanism::file_read || mechanism == Mechanism::file_write)) {
        out << (mechanism == Mechanism::file_read ? "read \"" : "wrote \"") << short_name(file)
            << '"';
    } else {
        out << (mechanism != Mechanism::none ? words_of(mechanism).action
                                             : cause_words(hitch).action);
    }
}

} // namespace

void write_headline(TextWriter& out, const Hitch& hitch, std::span<const PathInfo> paths) noexcept {
    const Mechanism mechanism = mechanism_named(hitch.mechanism);
    if (hitch.kind == HitchKind::pause) {
        out << "The whole process stood still";
        return;
    }
    if (mechanism == Mechanism::rival_thread || mechanism == Mechanism::rival_process) {
        write_rival(out, hitch, hitch.culprit.value_or(Culprit{}));
        return;
    }
    if (mechanism == Mechanism::throttled) {
        out << "Not the game: its container probably " << words_of(mechanism).action;
        return;
    }
    const PathInfo suspect =
        hitch.suspect_path < paths.size() ? paths[hitch.suspect_path] : PathInfo{};
    const bool has_span = hitch.suspect_path != 0 && hitch.suspect_path != UNTRACKED_PATH;
    if (suspect.kind == SpanKind::profiler && is_perfrings_own(hitch.origin)) {
        out << "Not the game: perfring " << own_action(suspect.name);
        return;
    }
    if (!hitch.function.empty()) {
        out << short_name(hitch.function);
    } else if (has_span && suspect.frame_thread) {
        out << short_name(suspect.name);
    } else {
        out << "The frame";
    }
    if (!hitch.detail.empty()) {
        out << " (" << Printable{hitch.detail} << ')';
    }
    const bool is_guess = !hitch.confidence.empty() && hitch.confidence != "high" &&
                          (!hitch.function.empty() || hitch.culprit);
    out << (is_guess ? " probably " : " ");
    if (has_span && !suspect.frame_thread && !hitch.culprit) {
        out << "waited for " << short_name(suspect.name) << " on another thread";
    } else {
        write_action(out, hitch, mechanism);
    }
}

std::string_view advice_for(const Hitch& hitch) noexcept {
    const Mechanism mechanism = mechanism_named(hitch.mechanism);
    if (is_perfrings_own(hitch.origin)) {
        return "close the panel while you measure";
    }
    if (mechanism != Mechanism::none && hitch.origin != "driver") {
        return words_of(mechanism).advice;
    }
    return hitch.origin == "driver" && hitch.culprit && !hitch.culprit->thread.empty()
               ? "draw less, or leave the driver a free core"
               : cause_words(hitch).advice;
}

} // namespace perfring::detail
