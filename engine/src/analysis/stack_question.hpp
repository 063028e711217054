// What a verdict asks of the stack samples, and what it gets back.
#pragma once

#include <perfring/frame.hpp>
#include <perfring/stack.hpp>

#include "analysis/verdict.hpp"
#include "base/ids.hpp"
#include "model/hitch_record.hpp"

#include <array>
#include <cstdint>
#include <span>

namespace perfring::detail {

/// Asks for the samples of one hitch, and says what they have to account for.
struct StackQuestion {
    HitchSerial serial{};
    std::uint64_t first_frame = 0;
    std::uint64_t frame_count = 0;
    std::uint64_t frame = 0; ///< the one to explain
    std::uint32_t path = 0;  ///< the frame thread's path that grew, or 0
    bool is_wait = false;    ///< that path is a wait, so only samples inside waits count
    Cause cause = Cause::unknown;
    std::uint64_t frame_ns = 0;
    std::uint64_t growth_ns = 0;  ///< the path's
    std::uint64_t running_ns = 0; ///< how much of that was on the CPU
    std::uint64_t blocked_ns = 0; ///< how much of it was spent blocked
    std::uint64_t typical_cpu_ns = 0;
    /// How much longer than typical the work could have taken, without making the frame late.
    std::uint64_t slack_ns = 0;
    /// The path's self time in the frame. A function is blamed only if it was sampled there.
    std::array<Stretch, 32> stretches{};
    std::size_t stretch_count = 0;
    /// The cause, should the samples show that it ran. None for a span that says it is a wait or a
    /// join.
    std::optional<Cause> cause_if_running{};

    /// Whether a time from the frame's start is in one of those stretches.
    [[nodiscard]] bool is_in_suspect(std::uint64_t ns) const noexcept;
};

/// What the samples of one hitch showed. Its names last as long as the program, except for `where`
/// and `function`.
struct StackAnswer {
    /// The kind of system call that the thread was blocked in, if any.
    enum class Call : std::uint8_t { none, sleep_or_lock, other };

    HitchSerial serial{};
    std::string_view where{}; ///< "inflate ← load_texture (texture.cpp:88)", or empty
    std::string_view function{};
    std::span<const StackNode> stack{};
    Call call = Call::none;
    std::string_view file{};
    std::uint32_t line = 0;
    std::uint64_t function_ns = 0;
    Confidence confidence = Confidence::high; ///< in the function and the culprit
    Mechanism mechanism = Mechanism::none;
    std::optional<Culprit> culprit{};
    std::optional<Origin> origin{}; ///< if the samples say better than the Finding did
    std::optional<Cause> cause{};   ///< likewise
    std::optional<AllocationSite> site{};
};

/// The question for a frame's Finding. Its serial and its hitch's frames are not filled in.
[[nodiscard]] StackQuestion stack_question_for(const Finding& finding,
                                               const Evidence& evidence) noexcept;
/// Adds the stack to a hitch, and corrects its cause if the stack shows that it was wrong.
void apply_stack(HitchRecord& record, const StackAnswer& answer) noexcept;

} // namespace perfring::detail
