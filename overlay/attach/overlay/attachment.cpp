#include "attachment.hpp"

#include <perfring/span.hpp>

#include "base/arithmetic.hpp"
#include "base/text.hpp"
#include "os/counter.hpp"
#include "recorder/extensions.hpp"

#include <new>
#include <utility>

namespace perfring::attach {
namespace {

/// Another window replaces one that has stopped presenting (a splash screen) after so many frames.
constexpr unsigned MOST_OTHER_FRAMES = 10;
constexpr std::uint32_t IDLE_AFTER_MS = 250;
/// A game that would wait longer for an event is not pacing its frames, but has nothing to do.
constexpr int LONGEST_PACING_MS = 100;

std::uint32_t clock_ms() noexcept {
    return static_cast<std::uint32_t>(detail::os::steady_ns() / detail::NS_PER_MS);
}

/// Gives the open span a text that tells a sleep which the game chose from one that ended late.
void describe_delay(std::uint32_t asked_ms, std::uint32_t took_ms) noexcept {
    constexpr std::uint32_t ROUNDING_MS = 2;
    detail::TextBuffer<64> text("asked for ", asked_ms, " ms");
    if (took_ms > asked_ms + ROUNDING_MS) {
        text << ", but was woken after " << took_ms;
    }
    PERFRING_TEXT(text.view());
}

} // namespace

Attachment::Attachment(const Config& config, FindFunction find) : profiler_(config), find_(find) {
    if (!detail::adapt_to_attached_game(profiler_, "SDL_Delay")) {
        throw std::bad_alloc();
    }
}

void Attachment::drop_window() {
    const std::scoped_lock lock(window_mutex_);
    mode_ = window_ ? window_->mode() : mode_;
    if (!on_frame_thread()) {
        // Only its own thread may free what it drew with.
        [[maybe_unused]] const AttachedWindow* const abandoned = window_.release();
    }
    window_.reset();
}

bool Attachment::follow(const Present& frame) {
    const std::uintptr_t handle = is_sdl(frame.way) ? sdl_window_of(frame) : frame.target;
    if (handle == 0) {
        return false;
    }
    const std::scoped_lock lock(window_mutex_);
    const bool has_window = window_ && window_->exists();
    const bool is_same = has_window && handle == window_handle_;
    if (!is_same && has_window && ++others_in_a_row_ < MOST_OTHER_FRAMES) {
        return false;
    }
    frame_thread_.store(std::this_thread::get_id());
    others_in_a_row_ = 0;
    delayed_at_ms_.store(clock_ms() - IDLE_AFTER_MS);
    if (!is_same) {
        profiler_.discard_frame();
        drop_window();
        window_ = is_sdl(frame.way) ? attach_to_sdl(handle, profiler_, mode_)
                                    : attach_below_sdl(frame, find_, profiler_, mode_);
        window_handle_ = handle;
    }
    return true;
}

std::uint32_t Attachment::throttled_from_ms() {
    const std::scoped_lock lock(window_mutex_);
    return window_ && window_->exists() ? window_->throttled_from_ms()
                                        : AttachedWindow::OUT_OF_SIGHT;
}

void Attachment::present(Present& frame, Call call) {
    std::unique_lock lock(frame_mutex_, std::try_to_lock);
    if (!lock || !follow(frame)) {
        // The main window may be presented meanwhile, on another thread.
        lock = {};
        call();
        return;
    }
    window_->before_present(frame);
    const std::uint32_t start_ms = clock_ms();
    {
        PERFRING_WAIT("present");
        call();
    }
    window_->after_present();
    const std::uint32_t took_ms = clock_ms() - start_ms + acquiring_ms_.exchange(0);
    // It may have been hidden for only a part of the frame.
    const std::uint32_t limit_ms = throttled_from_ms();
    if (took_ms >= std::min(limit_ms, std::exchange(last_limit_ms_, limit_ms))) {
        profiler_.discard_frame();
    } else {
        profiler_.end_frame();
    }
    profiler_.begin_frame();
}

void Attachment::vulkan(VulkanCall kind, Call call) {
    if (kind == VulkanCall::acquire) {
        PERFRING_WAIT("acquire");
        const std::uint32_t start_ms = clock_ms();
        call();
        acquiring_ms_ += clock_ms() - start_ms;
    } else if (kind == VulkanCall::fence) {
        PERFRING_WAIT("fence");
        call();
    } else if (kind == VulkanCall::drain) {
        PERFRING_SPAN("wait until idle");
        call();
    } else {
        PERFRING_SPAN("create pipeline");
        call();
    }
}

void Attachment::idle(Call call) {
    if (const std::unique_lock lock(frame_mutex_, std::try_to_lock); lock) {
        profiler_.discard_frame();
    }
    call();
    if (const std::unique_lock lock(frame_mutex_, std::try_to_lock); lock && window_) {
        profiler_.begin_frame();
    }
}

bool Attachment::is_idle() {
    const std::uint32_t now_ms = clock_ms();
    const bool was_quick = now_ms - delayed_at_ms_.exchange(now_ms) <= 2 * LONGEST_PACING_MS;
    if (!has_polled_.exchange(false) || !was_quick) {
        only_polling_since_ms_.store(now_ms);
    }
    return now_ms - only_polling_since_ms_.load() >= IDLE_AFTER_MS ||
           throttled_from_ms() == AttachedWindow::OUT_OF_SIGHT;
}

void Attachment::delay(std::uint32_t ms, Call call) {
    if (!on_frame_thread()) {
        call();
    } else if (is_idle()) {
        idle(call);
    } else {
        PERFRING_WAIT("SDL_Delay");
        const std::uint32_t start_ms = clock_ms();
        call();
        describe_delay(ms, clock_ms() - start_ms);
    }
}

void Attachment::wait_for_event(int timeout_ms, Call call) {
    if (!on_frame_thread() || timeout_ms == 0) {
        call();
    } else if (timeout_ms < 0 || timeout_ms > LONGEST_PACING_MS) {
        idle(call);
    } else {
        PERFRING_WAIT("SDL_WaitEventTimeout");
        call();
    }
}

bool Attachment::take_event(const SDL_Event& event) {
    const std::scoped_lock lock(window_mutex_);
    return window_ && window_->exists() && window_->take_event(event);
}

void Attachment::before_quit() {
    if (const std::unique_lock lock(frame_mutex_, std::try_to_lock); lock) {
        profiler_.discard_frame();
        drop_window();
    }
}

} // namespace perfring::attach
