#pragma once

#include "attached_window.hpp"

#include <atomic>
#include <memory>
#include <mutex>
#include <thread>

namespace perfring::attach {

/// The frame loop that a game would have written, made of the calls that it makes to present and to
/// wait. A frame runs from one present to the next, of one window. Any thread may call any of it.
class Attachment {
public:
    Attachment(const Config& config, FindFunction find);

    void present(Present& frame, Call call);
    void vulkan(VulkanCall kind, Call call);
    void delay(std::uint32_t ms, Call call);
    void wait_for_event(int timeout_ms, Call call);
    [[nodiscard]] bool take_event(const SDL_Event& event);
    void note_poll() noexcept { has_polled_.store(true, std::memory_order_relaxed); }
    /// Drops the overlay and the frame in progress, before SDL_Quit destroys the window.
    void before_quit();

private:
    [[nodiscard]] bool on_frame_thread() const noexcept {
        return frame_thread_.load() == std::this_thread::get_id();
    }
    /// It is OUT_OF_SIGHT if there is no window.
    [[nodiscard]] std::uint32_t throttled_from_ms();
    /// These two need the frame's lock. False for a window that is not the game's main one.
    [[nodiscard]] bool follow(const Present& frame);
    void drop_window();
    /// At a delay: whether the game is out of sight, or has long done nothing but poll and sleep.
    [[nodiscard]] bool is_idle();
    /// Makes the call outside any frame, since a game that idles on purpose is not slow.
    void idle(Call call);

    std::mutex frame_mutex_;
    /// For events, which may be on a thread of their own. Changing the window takes both.
    /// SDL may deliver an event while it is held.
    std::recursive_mutex window_mutex_;
    Profiler profiler_;
    FindFunction find_;
    std::unique_ptr<AttachedWindow> window_;
    OverlayMode mode_ = OverlayMode::hud;
    std::uintptr_t window_handle_ = 0;
    unsigned others_in_a_row_ = 0;                           // presents of other windows
    std::uint32_t last_limit_ms_ = AttachedWindow::IN_SIGHT; // as of the last present
    std::atomic<std::uint32_t> acquiring_ms_ = 0; // in this frame; Vulkan is throttled there
    std::atomic<bool> has_polled_ = false;
    std::atomic<std::uint32_t> only_polling_since_ms_ = 0;
    std::atomic<std::uint32_t> delayed_at_ms_ = 0;
    std::atomic<std::thread::id> frame_thread_;
};

} // namespace perfring::attach
