#pragma once

#include "report/smoothness.hpp"
#include "ui/panel/flame_graph.hpp"
#include "ui/panel/timeline.hpp"
#include "ui/panel/view.hpp"

#include <tuple>

namespace perfring::detail {

/// The list of the run's problems and hitches, and one frame in full: the selected one, or else the
/// worst hitch, or else the newest. A problem that is chosen takes the place of that frame.
class HitchesTab {
public:
    void draw(const View& view);

private:
    /// What is under the verdict. The evidence is a page only where there is no room for it above.
    enum class Page : std::uint8_t { spans, stack, evidence };

    void load(const View& view, const FrameRecord& frame, const Hitch* hitch);
    /// With a button that copies them and `notes`.
    void draw_verdict(const std::string& headline, const std::string& advice,
                      const std::string& notes);
    /// The one to explain, or null.
    [[nodiscard]] const RunProblem* shown_problem(const View& view) const noexcept;
    void draw_evidence(const View& view, const FrameRecord& frame, const Hitch* hitch) const;
    /// Offers the pages that there are, and returns the one to show. `with_stack` may be null.
    [[nodiscard]] Page draw_switch(const Hitch* with_stack, bool with_evidence);
    void draw_frame(const View& view, const FrameRecord& frame, const Hitch* hitch);

    std::uint64_t newest_frame_ = 0;
    std::tuple<std::uint64_t, bool, bool> loaded_{}; // the frame, had a hitch, had a stack
    std::optional<Page> chosen_page_;
    float copied_seconds_left_ = 0; // for the button to say so
    std::vector<RunProblem> problems_;
    std::optional<std::size_t> chosen_problem_; // until a frame is selected
    std::string headline_;
    std::string advice_;
    std::string notes_;
    Timeline timeline_;
    Table table_;
    FlameGraph stack_;
};

/// True if it was clicked.
bool draw_problem_entry(const RunProblem& problem, std::size_t index, bool selected);
/// The run's hitches by suspect, most time lost first, and then its pauses. The group of `shown`,
/// which may be null, is open. A click selects a hitch.
void draw_hitch_list(const View& view, const Hitch* shown);

} // namespace perfring::detail
