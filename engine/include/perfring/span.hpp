// The macros and functions that mark a game's work. A span is a named, timed piece of that work.
// This header is cheap to include everywhere, and needs only C++11. All of it may be used from any
// thread, and does nothing while there is no Profiler or its debug tools are off.
#pragma once

#include <cstddef>
#include <cstdint>

#if __cplusplus >= 202002L
#define PERFRING_DETAIL_LIKELY [[likely]]
#define PERFRING_DETAIL_NODISCARD [[nodiscard]]
#else
#define PERFRING_DETAIL_LIKELY
#define PERFRING_DETAIL_NODISCARD
#endif

// Microsoft's linker must be told which variables are in another module.
#if defined(_MSC_VER) && defined(PERFRING_SHARED) && !defined(perfring_core_EXPORTS)
#define PERFRING_DETAIL_CORE_DATA __declspec(dllimport)
#else
#define PERFRING_DETAIL_CORE_DATA
#endif

namespace perfring {

/// What a span's time means. Later releases may add kinds.
enum class SpanKind : std::uint8_t {
    span,      ///< ordinary work
    phase,     ///< work that is also listed in FrameTimes
    wait,      ///< idle on purpose: in frame time, not in busy time
    join,      ///< waiting for another thread's work: busy time
    profiler,  ///< perfring's own work, such as drawing the overlay
    untracked, ///< the frame thread's time that no span covers
};

/// Identifies a span opened by begin_span(). Ending a default-constructed token does nothing.
struct SpanToken {
    std::uint64_t value = 0;
};

namespace detail {

enum class SiteKind : std::uint8_t { span, phase, wait, join, profiler, asset, counter, mark, gpu };

/// One use of a macro in the game's code. On first use it is copied, and `id` is set to the copy's.
struct Site {
    const char* name;
    const char* file;
    std::uint32_t line;
    SiteKind kind;
    std::uint32_t id;
};

/// Borrows any string type, without this header having to include one.
struct Text {
    const char* data = nullptr;
    std::size_t size = 0;

    Text(const char* text) noexcept : data(text) {
        while (text != nullptr && text[size] != '\0') {
            ++size;
        }
    }
    template <class String, class = decltype(static_cast<const String*>(nullptr)->size())>
    Text(const String& text) noexcept : data(text.data()), size(text.size()) {}
};

#ifndef PERFRING_DISABLED

/// Zero while nothing records. Otherwise a number that changes each time that recording starts.
PERFRING_DETAIL_CORE_DATA extern std::uint32_t recording_session;

/// The branch is optimised for recording, since a span costs next to nothing otherwise.
inline bool recording() noexcept {
#if defined(__GNUC__) || defined(__clang__)
    return __builtin_expect(__atomic_load_n(&recording_session, __ATOMIC_RELAXED) != 0, 1) != 0;
#else
    return *static_cast<const volatile std::uint32_t*>(&recording_session) != 0;
#endif
}

std::uint64_t open_site(Site& site) noexcept;
std::uint64_t open_special_site(Site& site) noexcept;
std::uint64_t open_named(Text name, bool scoped) noexcept;
void close(std::uint64_t token) noexcept;
void write_counter(Site& site, double value) noexcept;
void write_mark(Site& site) noexcept;
void write_text(Text text) noexcept;
void set_thread_name(Text name) noexcept;
std::uint64_t open_gpu_site(Site& site) noexcept;
void close_gpu(std::uint64_t token) noexcept;

template <void (*CLOSE)(std::uint64_t) noexcept>
class Closer {
public:
    explicit Closer(std::uint64_t token) noexcept : token_(token) {}
    ~Closer() {
        if (token_ != 0)
            PERFRING_DETAIL_LIKELY {
                CLOSE(token_);
            }
    }
    Closer(const Closer&) = delete;
    Closer& operator=(const Closer&) = delete;

private:
    std::uint64_t token_;
};

using Scope = Closer<close>;
using GpuScope = Closer<close_gpu>;

#endif

} // namespace detail

/// Calls `callable` inside a span, and returns what it returns. Copies the name.
template <class Callable>
auto span(detail::Text name, Callable&& callable) -> decltype(static_cast<Callable&&>(callable)()) {
    static_cast<void>(name);
#ifndef PERFRING_DISABLED
    const detail::Scope scope(detail::recording() ? detail::open_named(name, true) : 0);
#endif
    return static_cast<Callable&&>(callable)();
}

/// Opens a span that does not match a C++ scope. Copies the name. End it on the same thread, before
/// the span around it ends; any other use is repaired, counted and reported once.
PERFRING_DETAIL_NODISCARD inline SpanToken begin_span(detail::Text name) noexcept {
    static_cast<void>(name);
    SpanToken token;
#ifndef PERFRING_DISABLED
    if (detail::recording()) {
        token.value = detail::open_named(name, false);
    }
#endif
    return token;
}

/// Ends the span that begin_span() opened.
inline void end_span(SpanToken token) noexcept {
    static_cast<void>(token);
#ifndef PERFRING_DISABLED
    const detail::Scope closer(token.value);
#endif
}

/// Names the calling thread, from its next span on. Copies the name. Works before a Profiler
/// exists. Optional: threads register and retire themselves.
inline void name_thread(detail::Text name) noexcept {
    static_cast<void>(name);
#ifndef PERFRING_DISABLED
    detail::set_thread_name(name);
#endif
}

} // namespace perfring

#define PERFRING_DETAIL_PASTE(a, b) a##b
#define PERFRING_DETAIL_NAME(a, b) PERFRING_DETAIL_PASTE(a, b)

#ifndef PERFRING_DISABLED

#define PERFRING_DETAIL_SITE(variable, name, kind)                                                 \
    static ::perfring::detail::Site variable = {name, __FILE__, __LINE__,                          \
                                                ::perfring::detail::SiteKind::kind, 0}

#define PERFRING_DETAIL_SCOPE(name, kind, type, open, unique)                                      \
    PERFRING_DETAIL_SITE(PERFRING_DETAIL_NAME(perfring_site_, unique), name, kind);                \
    const ::perfring::detail::type PERFRING_DETAIL_NAME(perfring_scope_, unique)(                  \
        ::perfring::detail::recording()                                                            \
            ? ::perfring::detail::open(PERFRING_DETAIL_NAME(perfring_site_, unique))               \
            : 0)

/// Times the scope and tags its allocations. `name` must be a string literal.
#define PERFRING_SPAN(name) PERFRING_DETAIL_SCOPE("" name, span, Scope, open_site, __COUNTER__)
/// A span named after the function that it is in.
#define PERFRING_FUNCTION() PERFRING_DETAIL_SCOPE(__func__, span, Scope, open_site, __COUNTER__)
/// A span that is also listed in FrameTimes.
#define PERFRING_PHASE(name) PERFRING_DETAIL_SCOPE("" name, phase, Scope, open_site, __COUNTER__)
/// Idle on purpose (vsync, a limiter, a worker with no job): in frame time, not in busy time.
#define PERFRING_WAIT(name)                                                                        \
    PERFRING_DETAIL_SCOPE("" name, wait, Scope, open_special_site, __COUNTER__)
/// Waiting for another thread's work. It is busy time, and a verdict looks at that thread.
#define PERFRING_JOIN(name) PERFRING_DETAIL_SCOPE("" name, join, Scope, open_site, __COUNTER__)
/// Tags the scope's allocations as a kind of asset. It is not timed.
#define PERFRING_ASSET(name)                                                                       \
    PERFRING_DETAIL_SCOPE("" name, asset, Scope, open_special_site, __COUNTER__)
/// Times a render pass on the GPU's clock. Works only on the thread with an SdlOverlay's context.
#define PERFRING_GPU_SPAN(name)                                                                    \
    PERFRING_DETAIL_SCOPE("" name, gpu, GpuScope, open_gpu_site, __COUNTER__)

/// A span with a name made at run time, from any string type. The text is copied.
#define PERFRING_SPAN_DYNAMIC(text)                                                                \
    const ::perfring::detail::Scope PERFRING_DETAIL_NAME(perfring_scope_, __COUNTER__)(            \
        ::perfring::detail::recording() ? ::perfring::detail::open_named(text, true) : 0)

/// Records a value for this frame; the last one wins. `value` is evaluated only while recording.
#define PERFRING_COUNTER(name, value)                                                              \
    do {                                                                                           \
        PERFRING_DETAIL_SITE(perfring_site, "" name, counter);                                     \
        if (::perfring::detail::recording()) {                                                     \
            ::perfring::detail::write_counter(perfring_site, static_cast<double>(value));          \
        }                                                                                          \
    } while (false)

/// Marks a moment, such as an event in the game, on the frame graph.
#define PERFRING_MARK(name)                                                                        \
    do {                                                                                           \
        PERFRING_DETAIL_SITE(perfring_site, "" name, mark);                                        \
        if (::perfring::detail::recording()) {                                                     \
            ::perfring::detail::write_mark(perfring_site);                                         \
        }                                                                                          \
    } while (false)

/// Says what the innermost open span is working on, such as an asset's name. A verdict shows the
/// text of the suspect's longest call. Copies up to 95 bytes, and is evaluated only while
/// recording.
#define PERFRING_TEXT(text)                                                                        \
    (::perfring::detail::recording() ? ::perfring::detail::write_text(text) : void())

#else

// Arguments are still checked, and count as used, but leave nothing in the program.
#define PERFRING_DETAIL_UNUSED(value) static_cast<void>(sizeof(value))
#define PERFRING_SPAN(name) PERFRING_DETAIL_UNUSED("" name)
#define PERFRING_FUNCTION() static_cast<void>(0)
#define PERFRING_PHASE(name) PERFRING_SPAN(name)
#define PERFRING_WAIT(name) PERFRING_SPAN(name)
#define PERFRING_JOIN(name) PERFRING_SPAN(name)
#define PERFRING_ASSET(name) PERFRING_SPAN(name)
#define PERFRING_GPU_SPAN(name) PERFRING_SPAN(name)
#define PERFRING_MARK(name) PERFRING_SPAN(name)
#define PERFRING_SPAN_DYNAMIC(text) PERFRING_DETAIL_UNUSED(::perfring::detail::Text(text))
#define PERFRING_TEXT(text) PERFRING_SPAN_DYNAMIC(text)
#define PERFRING_COUNTER(name, value)                                                              \
    (PERFRING_SPAN(name), PERFRING_DETAIL_UNUSED(static_cast<double>(value)))

#endif
