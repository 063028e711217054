#pragma once

#include "host/camera.hpp"
#include "host/overlay_state.hpp"
#include "host/own_imgui.hpp"
#include "host/pace.hpp"
#include "os/counter.hpp"

#include <atomic>
#include <functional>

namespace perfring::detail {

/// The overlay with its own ImGui context, shown in a window of any library. It picks the Painter,
/// replaces it when the game changes how it presents, and routes the events. SdlOverlay wraps it.
class WindowOverlay {
public:
    /// `window` must outlive it.
    WindowOverlay(Profiler& profiler, HostWindow& window, const OverlayConfig& config);
    ~WindowOverlay() { stop(); }

    /// True if the game should ignore the event.
    [[nodiscard]] bool handle(const InputEvent& event);
    /// Call it when the window has moved, perhaps to a display with another refresh rate.
    void note_move() noexcept { may_have_new_display_ = true; }
    void draw();
    Outcome save_screenshot(const std::string& path);

    OverlayState state;
    std::optional<Presenter> known_presenter; ///< if it is set, there is no need to guess
    /// Decides when the UI is built again.
    std::function<std::uint64_t()> clock_ns = os::steady_ns;

private:
    [[nodiscard]] bool can_draw() const noexcept { return imgui_ && painter_->is_usable(); }
    /// Calls `work` and gives the game its context back. If memory runs out, the overlay goes off.
    template <class Work>
    void guarded(Work work);
    void start(Presenter presenter);
    void stop() noexcept;
    /// None if it can go on as it is.
    [[nodiscard]] std::optional<Presenter> presenter_to_start();
    [[nodiscard]] FontSizes font_sizes(ImVec2 pixels) const noexcept;
    void follow_display(ImVec2 pixels);
    void build_if_due(ImVec2 pixels);
    void paint();

    Profiler& profiler_;
    HostWindow& window_;
    PanelInput input_;
    PresenterGuess guess_;
    std::optional<Presenter> presenter_; // none until it has started
    bool has_reported_failure_ = false;
    std::unique_ptr<Painter> painter_;
    std::optional<Camera> camera_;
    std::unique_ptr<OwnImGui> imgui_;
    Pace pace_;
    std::uint64_t revision_built_ = 0; // of the state
    float pixels_a_unit_ = 1;
    ImVec2 pixels_{}; // as last told to the Profiler
    std::atomic<bool> may_have_new_display_ = true;
};

} // namespace perfring::detail
