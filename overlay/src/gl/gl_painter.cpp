#include "gl/gl_painter.hpp"

namespace perfring::detail {
namespace {

Screenshot empty_screenshot(ImVec2 size) noexcept {
    return {static_cast<std::uint32_t>(size.x), static_cast<std::uint32_t>(size.y), {}, true};
}

/// Into memory, or with null into the bound pixel buffer. The state must be plain.
void read_back_buffer(const Gl& gl, const Screenshot& size, void* into) noexcept {
    const GLenum before = gl.get(GL_READ_BUFFER);
    gl.buffers.read_buffer(gl.get(gl.is_es ? GL_DRAW_BUFFER0 : GL_DRAW_BUFFER));
    gl.buffers.read_pixels(0, 0, static_cast<GLsizei>(size.width),
                           static_cast<GLsizei>(size.height), GL_RGBA, GL_UNSIGNED_BYTE, into);
    gl.buffers.read_buffer(before);
}

} // namespace

Outcome GlPainter::start(Profiler* profiler) {
    Outcome outcome = gl_.check();
    if (outcome && (!textures_.is_supported() || !layer_.is_supported())) {
        return {"the driver lacks part of OpenGL 3.0"};
    }
    outcome = outcome ? triangles_.start() : outcome;
    if (outcome && profiler != nullptr && !gl_.is_es &&
        (gl_.version >= "3.3" || gl_.window.has_gl_extension("GL_ARB_timer_query"))) {
        if (const GlQueryFunctions queries{gl_.window}; queries.find.has_all) {
            timer_.emplace(gl_, queries, *profiler);
        }
    }
    return outcome;
}

bool GlPainter::is_usable() const noexcept {
    if (gl_.is_current() && !triangles_.has_its_program()) {
        gl_.context = nullptr;
    }
    return gl_.is_current();
}

void GlPainter::game_has_drawn() noexcept {
    if (timer_) {
        timer_->end_frame();
        timer_->deliver_ready();
    }
}

bool GlPainter::has_games_work(bool shows) noexcept {
    // Passes are being drawn already, by threads that would take the core from the overlay's span.
    return gl_.is_software && (shows || (timer_ && timer_->has_passes()));
}

void GlPainter::finish() noexcept {
    timer_ ? timer_->finish_in_software() : gl_.state.finish();
}

Texture GlPainter::replace_texture(Texture old, const void* rgba, int width, int height) {
    const PlainGlState plain(gl_);
    textures_.destroy(old);
    return rgba != nullptr ? textures_.make(rgba, width, height) : 0;
}

void GlPainter::update_texture(Texture texture, const void* rgba, int first_row, int rows) {
    const PlainGlState plain(gl_);
    textures_.update(texture, rgba, first_row, rows);
}

Screenshot GlPainter::read_window() {
    Screenshot screenshot = empty_screenshot(pixels());
    screenshot.rgba.resize(full_bytes(screenshot));
    const PlainGlState plain(gl_);
    read_back_buffer(gl_, screenshot, screenshot.rgba.data());
    return screenshot;
}

Screenshot GlPainter::start_reading() {
    Screenshot screenshot = empty_screenshot(pixels());
    screenshot.rgba.reserve(full_bytes(screenshot));
    const PlainGlState plain(gl_);
    gl_.buffers.generate(1, &pixel_buffer_);
    gl_.buffers.bind(GL_PIXEL_PACK_BUFFER, pixel_buffer_);
    gl_.buffers.set_data(GL_PIXEL_PACK_BUFFER, static_cast<GLsizeiptr>(full_bytes(screenshot)),
                         nullptr, GL_STREAM_READ);
    read_back_buffer(gl_, screenshot, nullptr);
    return screenshot;
}

void GlPainter::continue_reading(Screenshot& screenshot, std::size_t most_bytes) noexcept {
    const std::size_t from = screenshot.rgba.size();
    const std::size_t bytes = std::min(most_bytes, full_bytes(screenshot) - from);
    screenshot.rgba.resize(from + bytes);
    const PlainGlState plain(gl_);
    gl_.buffers.bind(GL_PIXEL_PACK_BUFFER, pixel_buffer_);
    if (const std::uint8_t* const slice =
            gl_.buffers.map(GL_PIXEL_PACK_BUFFER, static_cast<GLsizeiptr>(from),
                            static_cast<GLsizeiptr>(bytes), GL_MAP_READ_BIT)) {
        std::copy_n(slice, bytes, &screenshot.rgba[from]);
        gl_.buffers.unmap(GL_PIXEL_PACK_BUFFER);
    }
    if (from + bytes == full_bytes(screenshot)) {
        gl_.buffers.destroy(1, &pixel_buffer_);
    }
}

} // namespace perfring::detail
