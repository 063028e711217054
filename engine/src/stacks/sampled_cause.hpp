#pragma once

#include "analysis/stack_question.hpp"
#include "stacks/sample.hpp"

namespace perfring::detail::stacks {

/// Where the system's counts cannot tell running from blocked, this divides the question's time as
/// the samples do, and gives it the cause with the most. Elsewhere it changes nothing.
[[nodiscard]] StackQuestion with_sampled_cause(StackQuestion question,
                                               const HitchSamples& hitch) noexcept;

} // namespace perfring::detail::stacks
