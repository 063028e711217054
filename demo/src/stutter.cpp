#include "stutter.hpp"

#include <utility>

namespace demo {

Stutters::Stutters(std::vector<Fault> in_turn, std::uint64_t every)
    : in_turn_(std::move(in_turn)), every_(every) {
    for (const Fault fault : in_turn_) {
        due_[static_cast<std::size_t>(fault)] = is_lasting(fault);
    }
    std::erase_if(in_turn_, is_lasting);
}

void Stutters::plant(Fault fault) noexcept {
    const auto index = static_cast<std::size_t>(fault);
    due_[index] = !is_of_pacing(fault) || !due_[index];
}

void Stutters::next_frame() noexcept {
    if (++frame_ % every_ == 0 && !in_turn_.empty()) {
        plant(in_turn_[(frame_ / every_ - 1) % in_turn_.size()]);
    }
}

bool Stutters::take(Fault fault) noexcept {
    const auto index = static_cast<std::size_t>(fault);
    const bool due = due_[index];
    due_[index] = due && is_lasting(fault);
    return due;
}

} // namespace demo
