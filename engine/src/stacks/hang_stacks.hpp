#pragma once

#include "stacks/sample_book.hpp"

#include <cstdint>

namespace perfring::detail {

/// As StackSource::add_stacks(). A frame thread that is running has its stack from the samples of
/// the frame that started then. No other running thread has one.
void add_hang_stacks(Hang& hang, SampleBook& book, std::uint64_t frame_start_ns);

} // namespace perfring::detail
