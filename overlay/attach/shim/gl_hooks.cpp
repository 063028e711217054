// Stands in for the functions of GLX and EGL that present a frame, make a window or look others up.
#include "gl_hooks.hpp"

#include "hooks.hpp"

#include <bit>
#include <cstring>
#include <utility>

namespace perfring::attach {
namespace {

/// Each of them has at most four arguments and a result, all of which are integers or pointers. On
/// x86-64 those are in registers, so one signature fits all.
using Word = std::uintptr_t;
using GlCall = Word(Word, Word, Word, Word);
using Handler = Word (*)(GlCall* real, Word a, Word b, Word c, Word d);

Word swap_glx(GlCall* real, Word display, Word drawable, Word, Word) {
    // A plain X window is a drawable too.
    const Word window = recall(drawable);
    Present frame{Way::glx, drawable, display,
                  static_cast<std::uint32_t>(window != 0 ? window : drawable)};
    return present(frame, [&] { return real(display, drawable, 0, 0); });
}

Word swap_egl(GlCall* real, Word display, Word surface, Word damage, Word count) {
    Present frame{Way::egl, surface, display, static_cast<std::uint32_t>(recall(surface))};
    // A game may say which parts it changed, and the HUD is not among them. None means all.
    return present(frame, [&] { return real(display, surface, damage, is_inside ? 0 : count); });
}

Word make_window(GlCall* real, Word display, Word config, Word window, Word attributes) {
    const Word made = real(display, config, window, attributes);
    // On Wayland it is a pointer.
    remember(made, window <= UINT32_MAX ? window : 0);
    return made;
}

Word make_platform_window(GlCall* real, Word display, Word config, Word pointer, Word attributes) {
    const Word made = real(display, config, pointer, attributes);
    // On X11 it points to the window's number. Elsewhere the X server will know no such window.
    remember(made, made != 0 && pointer != 0 ? *std::bit_cast<const std::uint32_t*>(pointer) : 0);
    return made;
}

Word look_up_gl(GlCall* real, Word name, Word, Word, Word) {
    void* const function = std::bit_cast<void*>(real(name, 0, 0, 0));
    return std::bit_cast<Word>(stand_in_for_gl(std::bit_cast<const char*>(name), function));
}

// clang-format off
#define PERFRING_GL_FUNCTIONS(EACH) \
    EACH(glXSwapBuffers, swap_glx) \
    EACH(glXCreateWindow, make_window) \
    EACH(glXGetProcAddress, look_up_gl) \
    EACH(glXGetProcAddressARB, look_up_gl) \
    EACH(eglSwapBuffers, swap_egl) \
    EACH(eglCreateWindowSurface, make_window) \
    EACH(eglCreatePlatformWindowSurface, make_platform_window) \
    EACH(eglGetProcAddress, look_up_gl)
#define PERFRING_ROW(name, handler) {#name, handler},
/// No library exports the last three, so the shim does not either.
constexpr auto HANDLERS = std::to_array<std::pair<const char*, Handler>>({
    PERFRING_GL_FUNCTIONS(PERFRING_ROW)
    {"eglSwapBuffersWithDamageEXT", swap_egl},
    {"eglSwapBuffersWithDamageKHR", swap_egl},
    {"eglCreatePlatformWindowSurfaceEXT", make_platform_window}});
// clang-format on

/// A lookup may give another function than the linker would, as when the game or another tool has
/// its own layer. So each function that was looked up gets a stand-in that calls that very one.
struct Slot {
    std::atomic<GlCall*> real;
    std::atomic<Handler> handler;
};
constexpr std::size_t SLOTS = 64;
constinit std::array<Slot, SLOTS> slots{};

} // namespace
} // namespace perfring::attach

/// A verdict shows this name, as the function that the game called.
template <std::size_t INDEX>
static std::uintptr_t glx_or_egl(std::uintptr_t a, std::uintptr_t b, std::uintptr_t c,
                                 std::uintptr_t d) {
    const auto& slot = perfring::attach::slots[INDEX];
    return slot.handler.load()(slot.real.load(), a, b, c, d);
}

namespace perfring::attach {
namespace {

constexpr auto SLOT_FUNCTIONS = []<std::size_t... INDEX>(std::index_sequence<INDEX...>) {
    return std::array{glx_or_egl<INDEX>...};
}(std::make_index_sequence<SLOTS>());

void* take_slot(Handler handler, void* function) noexcept {
    const auto real = reinterpret_cast<GlCall*>(function);
    for (std::size_t index = 0; index < SLOTS && SLOT_FUNCTIONS[index] != real; ++index) {
        if (GlCall* taken = nullptr;
            slots[index].real.compare_exchange_strong(taken, real) || taken == real) {
            slots[index].handler.store(handler);
            return reinterpret_cast<void*>(SLOT_FUNCTIONS[index]);
        }
    }
    return function;
}

} // namespace

void* stand_in_for_gl(const char* name, void* function) noexcept {
    for (const auto& [hooked, handler] : HANDLERS) {
        if (function != nullptr && std::strcmp(name, hooked) == 0) {
            return take_slot(handler, function);
        }
    }
    return function;
}

#define PERFRING_EXPORT(name, handler)                                                             \
    extern "C" [[gnu::visibility("default")]] Word name(Word a, Word b, Word c, Word d) {          \
        static constinit Real<GlCall> real(#name);                                                 \
        return real.function() != nullptr ? (handler)(real.function(), a, b, c, d) : 0;            \
    }
PERFRING_GL_FUNCTIONS(PERFRING_EXPORT) // NOLINT(readability-identifier-naming): they are OpenGL's

} // namespace perfring::attach
