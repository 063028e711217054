#include "gl/gpu_timer.hpp"

#include "base/arithmetic.hpp"

#include <utility>

namespace perfring::detail {

GpuTimer::GpuTimer(const Gl& gl, const GlQueryFunctions& queries, Profiler& profiler) noexcept
    : gl_(gl), queries_(queries), profiler_(profiler) {
    for (Slot& slot : slots_) {
        queries_.generate(static_cast<GLsizei>(slot.queries.size()), slot.queries.data());
    }
}

GpuTimer::~GpuTimer() {
    offer_.withdraw();
    if (gl_.is_current()) {
        for (const Slot& slot : slots_) {
            queries_.destroy(static_cast<GLsizei>(slot.queries.size()), slot.queries.data());
        }
    }
}

void GpuTimer::stamp_pass(GLuint query) const noexcept {
    queries_.counter(query, GL_TIMESTAMP);
    // The software renderer stamps a query with the time at which its whole batch is done.
    if (gl_.is_software) {
        gl_.state.flush();
    }
}

bool GpuTimer::is_idle() noexcept {
    // Asking costs as much as a stamp if the answer is no, so then it is asked only now and then.
    if (was_idle_ || last_frame_ % 64 == 0) {
        void* const fence = queries_.make_fence(GL_SYNC_GPU_COMMANDS_COMPLETE, 0);
        was_idle_ = queries_.wait_for_fence(fence, 0, 0) == GL_ALREADY_SIGNALED;
        queries_.destroy_fence(fence);
    }
    return was_idle_;
}

std::uint64_t GpuTimer::ask(GLuint query, GLenum what) const noexcept {
    std::uint64_t answer = 0;
    queries_.get(query, what, &answer);
    return answer;
}

void GpuTimer::begin_frame(std::uint64_t frame) noexcept {
    last_frame_ = frame;
    // A discarded frame's number is used again, and a frame that drew nothing has no time.
    for (Slot& slot : slots_) {
        slot.frame = slot.frame == frame || &slot == open_ ? 0 : slot.frame;
    }
    const auto free = std::ranges::find(slots_, 0U, &Slot::frame);
    open_ = free != slots_.end() && gl_.is_current() ? &*free : nullptr;
    if (open_ != nullptr) {
        open_->frame = frame;
        open_->pass_count = depth_ = 0;
        open_->started_ns = open_->finished_ns = std::nullopt;
        if (!gl_.is_software) {
            queries_.counter(open_->queries[0], GL_TIMESTAMP);
        }
    }
}

std::uint64_t GpuTimer::begin_pass(std::string_view name) noexcept {
    // begin_frame() is never called on a render thread, so there the first pass begins the frame.
    if (open_ == nullptr && profiler_.current_frame() > last_frame_) {
        begin_frame(profiler_.current_frame());
    }
    if (open_ == nullptr || open_->pass_count == PASSES || !gl_.is_current()) {
        return 0;
    }
    const std::size_t pass = open_->pass_count++;
    open_->passes[pass] = {.name = name, .depth = depth_++};
    open_->ended[pass] = false;
    if (pass == 0 && gl_.is_software && is_idle()) {
        queries_.get_time(GL_TIMESTAMP, &open_->started_ns.emplace());
    } else {
        stamp_pass(open_->queries[2 + 2 * pass]);
    }
    return open_->frame * PASSES + pass;
}

void GpuTimer::end_pass(std::uint64_t token) noexcept {
    const std::size_t pass = token % PASSES;
    if (open_ != nullptr && open_->frame == token / PASSES && pass < open_->pass_count &&
        gl_.is_current()) {
        stamp_pass(open_->queries[3 + 2 * pass]);
        open_->ended[pass] = true;
        depth_ = open_->passes[pass].depth;
    }
}

void GpuTimer::deliver(Slot& slot) noexcept {
    const auto start_of = [&](std::size_t pass) {
        return pass == 0 && slot.started_ns ? *slot.started_ns
                                            : ask(slot.queries[2 + 2 * pass], GL_QUERY_RESULT);
    };
    // A GPU gets the first stamp with the first batch of work. The software renderer would get it
    // at once, and count the game's update as its own time. It starts at the first pass, or with
    // none when the frame is handed over.
    const std::uint64_t start = !gl_.is_software       ? ask(slot.queries[0], GL_QUERY_RESULT)
                                : slot.pass_count != 0 ? start_of(0)
                                                       : slot.handed_over_ns;
    const std::uint64_t end =
        slot.finished_ns ? *slot.finished_ns : ask(slot.queries[1], GL_QUERY_RESULT);
    for (std::size_t pass = 0; pass < slot.pass_count; ++pass) {
        const std::uint64_t from = start_of(pass);
        const std::uint64_t to =
            slot.ended[pass] ? ask(slot.queries[3 + 2 * pass], GL_QUERY_RESULT) : end;
        slot.passes[pass].start_ns = excess(from, start);
        slot.passes[pass].ns = excess(to, from);
    }
    profiler_.set_gpu_time(std::exchange(slot.frame, 0), excess(end, start),
                           std::span(slot.passes).first(slot.pass_count));
}

void GpuTimer::end_frame() noexcept {
    offer_.move_to_calling_thread();
    if (Slot* const slot = std::exchange(open_, nullptr)) {
        just_ended_ = slot;
        if (gl_.is_software) {
            queries_.get_time(GL_TIMESTAMP, &slot->handed_over_ns);
        }
        queries_.counter(slot->queries[1], GL_TIMESTAMP);
    }
}

bool GpuTimer::has_passes() noexcept {
    offer_.move_to_calling_thread();
    return open_ != nullptr && open_->pass_count != 0;
}

void GpuTimer::finish_in_software() noexcept {
    offer_.move_to_calling_thread();
    Slot* const slot = std::exchange(open_, nullptr);
    if (slot != nullptr) {
        queries_.get_time(GL_TIMESTAMP, &slot->handed_over_ns);
    }
    gl_.state.finish();
    if (slot != nullptr) {
        queries_.get_time(GL_TIMESTAMP, &slot->finished_ns.emplace());
    }
}

void GpuTimer::deliver_ready() noexcept {
    const Slot* const ended = std::exchange(just_ended_, nullptr);
    // With a query buffer bound, an answer would go into the game's buffer.
    const GLuint buffer = gl_.has_query_buffers ? gl_.get(GL_QUERY_BUFFER_BINDING) : 0;
    if (buffer != 0) {
        gl_.buffers.bind(GL_QUERY_BUFFER, 0);
    }
    for (Slot& slot : slots_) {
        // Queries finish in order, so the last stands for all. Asking about the newest would flush.
        if (slot.frame != 0 && &slot != ended &&
            (slot.finished_ns || ask(slot.queries[1], GL_QUERY_RESULT_AVAILABLE) != 0)) {
            deliver(slot);
        }
    }
    if (buffer != 0) {
        gl_.buffers.bind(GL_QUERY_BUFFER, buffer);
    }
}

} // namespace perfring::detail
