#include "analysis/sentence.hpp"

#include "analysis/headline.hpp"
#include "analysis/mechanism.hpp"
#include "analysis/stack_text.hpp"
#include "analysis/verdict.hpp"
#include "model/path_text.hpp"

#include <algorithm>

namespace perfring::detail {
namespace {

void write_short_path(TextWriter& out, std::span<const PathInfo> paths,
                      std::uint32_t path) noexcept {
    TextBuffer<528> text;
    write_path(text, paths, path, 160);
    // A name of control characters is four times as long once it is printable.
    out << TextBuffer<528>(Printable{text}).view();
}

void write_against(TextWriter& out, const Count& count, std::uint64_t typical) noexcept {
    out << "; " << count << ", typical " << Grouped{typical};
}

std::string_view words_for_cause(const Finding& finding, SpanKind kind) noexcept {
    switch (finding.cause) {
    case Cause::cpu:
        if (kind == SpanKind::untracked) {
            return finding.lost_spans ? "on the CPU, perhaps in a span that was dropped"
                                      : "on the CPU outside every span";
        }
        return has_more_calls(finding.suspect) ? "on the CPU with more calls"
                                               : "on the CPU with slower calls";
    case Cause::allocation:
        return "allocating";
    case Cause::page_faults:
        return "touching new memory";
    case Cause::io:
        return "blocked on disk";
    case Cause::blocked:
        if (kind == SpanKind::wait) {
            return "blocked in a sleep";
        }
        if (kind == SpanKind::join) {
            return "waiting for work in which no span grew";
        }
        return finding.names_system_call ? "blocked" : "blocked on a lock or a sleep";
    case Cause::preempted:
        return "ready to run while something else had the core";
    case Cause::gpu:
        return "waiting for the GPU";
    case Cause::present:
        return "waiting on the driver, the compositor or a limiter";
    case Cause::unknown:
        break;
    }
    return "cause unknown";
}

/// The count that grew, beside its typical value.
void write_figures(TextWriter& out, const Hitch& hitch, const Finding& finding) noexcept {
    const PathChange& suspect = finding.suspect;
    if (finding.cause == Cause::allocation) {
        write_against(out, {suspect.allocs, "allocation", "allocations"}, suspect.typical_allocs);
        if (finding.site) {
            out << ", most of them in " << site_text(*finding.site).view();
        }
    } else if (finding.cause == Cause::page_faults) {
        write_against(out, {hitch.activity.minor_faults.value_or(0), "page fault", "page faults"},
                      hitch.typical_activity.minor_faults.value_or(0));
    } else if (finding.cause == Cause::gpu) {
        out << "; GPU " << Ms{finding.gpu_ns} << " ms, typical " << Ms{finding.typical_gpu_ns};
    } else if (finding.cause != Cause::present && suspect.calls != 0) {
        write_against(out, {suspect.calls, "call", "calls"}, suspect.typical_calls);
    }
}

void write_reason(TextWriter& out, const Hitch& hitch, const Finding& finding,
                  std::span<const PathInfo> paths) noexcept {
    const std::string_view where = text_of(finding.where);
    const std::string_view before_where = where.empty()                            ? ""
                                          : finding.confidence == Confidence::high ? ": "
                                                                                   : ": probably ";
    if (finding.suspect.path == 0) {
        out << "cause unknown, with no spans to tell by" << before_where << where;
        return;
    }
    out << '+' << Ms{growth_of(finding.suspect)} << " ms in ";
    write_short_path(out, paths, finding.suspect.path);
    if (const std::optional<Finding::OtherParty>& other = finding.other_party) {
        out << " on " << TextBuffer<64>(Printable{other->thread}).view()
            << (other->is_certain ? ", which held up " : ", which probably blocked ");
        write_short_path(out, paths, other->held_up.path);
    }
    out << before_where << where;
    if (finding.cause == Cause::unknown && hitch.activity.cpu_ns) {
        out << ", off the CPU, and the system does not say why";
    } else if (!finding.other_party) {
        out << ", " << words_for_cause(finding, paths[finding.suspect.path].kind);
    }
    write_figures(out, hitch, finding);
}

void write_sentence(TextWriter& out, const Hitch& hitch, const Finding& finding,
                    std::span<const PathInfo> paths) noexcept {
    if (hitch.kind == HitchKind::pause) {
        if (hitch.frame_ns == 0) {
            out << "The clock was reset";
        } else {
            out << "The process stood still for " << Fixed{to_ms(hitch.frame_ns) / 1000} << " s";
        }
        out << " in frame " << hitch.frame << ", as in a debugger or a suspend";
        return;
    }
    if (hitch.kind == HitchKind::slowdown) {
        out << "A slowdown from frame " << hitch.first_frame << ", at up to " << Ms{hitch.frame_ns}
            << " ms (typical was " << Ms{hitch.typical_ns} << ')';
    } else {
        out << "Frame " << hitch.frame << " took " << Ms{hitch.frame_ns} << " ms (typical "
            << Ms{hitch.typical_ns} << ')';
        if (hitch.frame_count > 1) {
            out << ", the worst of " << hitch.frame_count << " in a row";
        }
        if (hitch.frame != hitch.first_frame) {
            out << " from frame " << hitch.first_frame;
        }
    }
    write_reason(out << ": ", hitch, finding, paths);
    if (finding.was_catching_up) {
        out << "; more calls after it are probably a fixed time step catching up";
    }
}

} // namespace

WordedHitch::WordedHitch(const HitchRecord& record, std::span<const PathInfo> paths) noexcept
    : hitch(record.figures) {
    const Finding& finding = record.finding;
    write_path(suspect_, paths, finding.suspect.path, MAX_SUSPECT_BYTES);
    write_sentence(text_, hitch, finding, paths);
    hitch.suspect_path = finding.suspect.path;
    hitch.suspect = suspect_;
    hitch.cause = CAUSE_NAMES[static_cast<std::size_t>(finding.cause)];
    hitch.text = text_;
    hitch.function = text_of(finding.function);
    hitch.changes = record.changes.items();
    hitch.counters = record.counters.items();
    hitch.marks = record.marks.items();
    hitch.stack = record.stack.items();
    hitch.file = finding.file;
    hitch.line = finding.line;
    hitch.function_ns = finding.function_ns;
    hitch.mechanism = words_of(finding.mechanism).name;
    hitch.origin = ORIGIN_NAMES[static_cast<std::size_t>(finding.origin)];
    hitch.confidence = hitch.kind != HitchKind::pause
                           ? CONFIDENCE_NAMES[static_cast<std::size_t>(finding.confidence)]
                           : "";
    hitch.culprit = finding.culprit;
    hitch.site = finding.site;
    hitch.detail = text_of(finding.detail);
    for (const GameState::Entry& entry : record.state.entries) {
        if (!text_of(entry.value).empty()) {
            state_.add({text_of(entry.key), text_of(entry.value)});
        }
    }
    hitch.state = state_.items();
    write_headline(headline_, hitch, paths);
    hitch.headline = headline_;
    hitch.advice = advice_for(hitch);
}

void rewrite_sentence(TextWriter& out, const Hitch& hitch, std::string_view where,
                      std::span<const PathInfo> paths) noexcept {
    Finding finding{.cause = cause_named(hitch.cause),
                    .suspect = hitch.changes.empty() ? PathChange{} : hitch.changes[0],
                    .was_catching_up = hitch.explained_frame < hitch.frame,
                    .confidence =
                        hitch.confidence == "high" ? Confidence::high : Confidence::medium};
    finding.site = hitch.site;
    assign_text(finding.where, where);
    finding.names_system_call = std::ranges::any_of(hitch.stack, [](const StackNode& node) {
        return node.blamed && node.kind == StackKind::system_call;
    });
    const auto held_up = std::ranges::find_if(
        hitch.changes, [&](const PathChange& change) { return paths[change.path].frame_thread; });
    if (held_up != hitch.changes.begin() && held_up != hitch.changes.end()) {
        const std::string_view thread = hitch.culprit.value_or(Culprit{}).thread;
        finding.other_party = {thread.empty() ? "another thread" : thread, *held_up,
                               paths[held_up->path].kind == SpanKind::join};
    }
    write_sentence(out, hitch, finding, paths);
}

} // namespace perfring::detail
