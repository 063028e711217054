#pragma once

#include <perfring/hitch.hpp>

#include "report/flame_bars.hpp"
#include "ui/draw/canvas.hpp"

#include <optional>
#include <vector>

namespace perfring::detail {

/// A call tree as bars. A function is as wide as its time, and the functions that it calls are
/// under it. Calls inside a library are folded into one. A click zooms in on a function.
class FlameGraph {
public:
    /// It keeps the zoom, if the tree still has that function.
    void load(std::span<const StackNode> nodes, bool shows_typical);
    /// What grew is orange. The function to fix is outlined, and starts in view.
    void load(const Hitch& hitch);
    /// It takes the rest of the window.
    void draw();

private:
    /// The bar that the zoom's names lead to.
    [[nodiscard]] std::uint32_t zoomed_bar() const noexcept;
    void zoom_to(std::uint32_t bar);
    void draw_bar(const Box& box, const FlameBar& bar, bool is_marked) const;
    void describe(const FlameBar& bar) const;

    std::vector<FlameBar> bars_ =
        std::vector<FlameBar>(1);   // the first is the root, which is not drawn
    std::vector<std::string> zoom_; // a function and its callers, outermost first
    std::uint32_t marked_ = 0;
    std::optional<std::uint32_t> row_to_reveal_;
    bool shows_typical_ = false;
};

} // namespace perfring::detail
