#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <span>

namespace perfring::detail {

/// A list of up to N items that never allocates. It holds no pointers, so it can be copied freely.
/// Items that do not fit are left out.
template <class Item, std::size_t N>
class FixedList {
public:
    void assign(std::span<const Item> items) noexcept {
        size_ = std::min(items.size(), N);
        std::copy_n(items.begin(), size_, items_.begin());
    }
    void add(const Item& item) noexcept {
        if (size_ < N) {
            items_[size_++] = item;
        }
    }
    [[nodiscard]] std::span<const Item> items() const noexcept { return {items_.data(), size_}; }
    [[nodiscard]] std::span<Item> items() noexcept { return {items_.data(), size_}; }

private:
    std::array<Item, N> items_{};
    std::size_t size_ = 0;
};

} // namespace perfring::detail
