#pragma once

#include <perfring/hitch.hpp>

#include "model/frame_context.hpp"

#include <algorithm>
#include <array>
#include <cstdint>
#include <optional>
#include <string_view>

namespace perfring::detail {

enum class Cause : std::uint8_t {
    unknown,
    cpu,
    allocation,
    page_faults,
    io,
    blocked,
    preempted,
    gpu,
    present,
};

/// Indexed by Cause.
inline constexpr std::array<std::string_view, 9> CAUSE_NAMES = {
    "unknown", "cpu", "allocation", "page_faults", "io", "blocked", "preempted", "gpu", "present"};

/// Cause::unknown for a name from a later release.
constexpr Cause cause_named(std::string_view name) noexcept {
    const auto index =
        static_cast<std::size_t>(std::ranges::find(CAUSE_NAMES, name) - CAUSE_NAMES.begin());
    return static_cast<Cause>(index % CAUSE_NAMES.size());
}

/// What the slow code was doing. analysis/mechanism.cpp has the evidence and the words for each.
enum class Mechanism : std::uint8_t {
    none,
    shader_compile,
    texture_upload,
    gpu_sync,
    garbage_collection,
    script,
    container_growth,
    mass_free,
    asset_decode,
    file_read,
    file_write,
    network,
    lock,
    join,
    sleep,
    library_load,
    process_spawn,
    device_scan,
    exception,
    rival_thread,
    rival_process,
    throttled,
};

enum class Origin : std::uint8_t { unknown, game, driver, system, perfring };
inline constexpr std::array<std::string_view, 5> ORIGIN_NAMES = {"", "game", "driver", "system",
                                                                 "perfring"};

enum class Confidence : std::uint8_t { low, medium, high };
inline constexpr std::array<std::string_view, 3> CONFIDENCE_NAMES = {"low", "medium", "high"};

/// Why a frame was slow, as data. explain() makes it from the frame's evidence, and evidence that
/// arrives later, such as a stack, changes it. The verdict's sentence is rendered from it each time
/// that it is wanted (analysis/sentence.hpp), and is never edited.
struct Finding {
    /// For a suspect on another thread: how it held the frame thread up.
    struct OtherParty {
        std::string_view thread{}; ///< the suspect's; the name lasts as long as the run
        PathChange held_up{};      ///< the frame thread's path that waited for it
        bool is_certain = false;   ///< false if nothing but timing links the two
    };

    Cause cause = Cause::unknown;
    PathChange suspect{}; ///< its `path` is 0 if there is no suspect
    std::optional<OtherParty> other_party{};
    bool is_first_run = false;    ///< the suspect had never run before
    bool lost_spans = false;      ///< the frame dropped spans, so the true suspect may be missing
    bool was_catching_up = false; ///< the next frame made more calls, as a fixed time step does
    bool is_own_work = false;     ///< the suspect is a span of perfring's own
    std::uint64_t gpu_ns = 0;
    std::uint64_t typical_gpu_ns = 0;
    Mechanism mechanism = Mechanism::none;
    Origin origin = Origin::unknown;
    Confidence confidence = Confidence::low;
    std::optional<Culprit> culprit{}; ///< its names last as long as the run
    ShortText detail{};

    // From the stack samples.
    FixedList<char, 255> function{}; ///< the game's function to go and fix
    FixedList<char, 1535> where{};   ///< "inflate ← load_texture (texture.cpp:88)"
    bool names_system_call = false;  ///< `where` has the call that the thread was blocked in
    std::string_view file{};         ///< it lasts as long as the program
    std::uint32_t line = 0;
    std::uint64_t function_ns = 0;
    std::optional<AllocationSite> site{}; ///< its names last as long as the program
};

} // namespace perfring::detail
