#include "stutter.hpp"

#include <utility>

namespace demo {

Stutters::Stutters(std::vector<Fault> in_turn, std::uint64_t every)
    : in_turn_(std::move(in_turn)), every_(every) {
    if (std::erase(in_turn_, Fault::leak) != 0) {
        plant(Fault::leak);
    }
}

void Stutters::next_frame() noexcept {
    if (++frame_ % every_ == 0 && !in_turn_.empty()) {
        plant(in_turn_[(frame_ / every_ - 1) % in_turn_.size()]);
    }
}

bool Stutters::take(Fault fault) noexcept {
    const auto index = static_cast<std::size_t>(fault);
    const bool due = due_[index];
    due_[index] = due && fault == Fault::leak;
    return due;
}

} // namespace demo
