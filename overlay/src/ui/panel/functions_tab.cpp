#include "ui/panel/tabs.hpp"

#include "report/call_tree.hpp"
#include "report/words.hpp"

namespace perfring::detail {
namespace {

std::string call_tree_title(const CallTree& tree, const Selection& selection) {
    Line title;
    if (selection.empty()) {
        title << "A typical frame";
    } else if (selection.is_frame()) {
        title << "Frame " << selection.first;
    } else {
        title << "The mean of the selected frames";
    }
    // Few samples can add up to more than the frame.
    return std::string(title << " runs for about " << Ms{std::min(tree.running_ns, tree.frame_ns)}
                             << " of its " << Ms{tree.frame_ns} << " ms");
}

} // namespace

void FunctionsTab::load(const View& view) {
    const Selection& selection = view.selection;
    const Hitch* const hitch =
        selection.is_frame() ? hitch_of(view.capture, selection.first) : nullptr;
    if (hitch != nullptr && !hitch->stack.empty()) {
        title_ = join_text(size_and_time(*hitch), "   ", hitch->headline);
        note_ = Line("Frame ", hitch->explained_frame,
                     hitch->function.empty() ? "" : ". What grew is orange");
        graph_.load(*hitch);
        return;
    }
    const FunctionProfile* const profile = profile_of(view.capture);
    const std::span<const FrameRecord> all = view.capture.frames();
    CallTree tree;
    if (profile != nullptr) {
        tree =
            selection.empty()
                ? typical_call_tree(*profile, all)
                : call_tree_of(*profile, frames_between(all, selection.first, selection.last), all);
    }
    // One old sample may stand for more time than its whole frame took.
    tree = tree.samples >= 2 ? std::move(tree) : CallTree{};
    graph_.load(tree.nodes, !selection.empty());
    note_.clear();
    if (tree.samples != 0) {
        title_ = call_tree_title(tree, selection);
        note_ = Line(Count{tree.samples, "sample", "samples"}, " of ",
                     Count{tree.frames, "frame", "frames"});
    } else if (view.is_file) {
        title_ = "A file has stacks only for its hitches, if the game had them. Select a hitch.";
    } else if (profile == nullptr) {
        title_ = "This game has no stacks. On Linux, link perfring::stacks to see its functions.";
    } else {
        title_ = selection.empty() ? "There are no samples yet."
                                   : "There are too few samples of this. Select more frames.";
    }
}

void FunctionsTab::draw(const View& view) {
    if (view.refresh) {
        load(view);
    }
    show_wrapped(title_);
    show_at_right(note_);
    graph_.draw();
}

} // namespace perfring::detail
