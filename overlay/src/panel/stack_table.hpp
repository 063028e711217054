#pragma once

#include <perfring/stack.hpp>

#include "draw/table.hpp"

#include <span>

namespace perfring::detail {

/// Merged samples, as a tree that folds. What the verdict blames is orange, and starts in view.
class StackTable {
public:
    void load(std::span<const StackNode> stack);
    void draw();

private:
    Table table_;
};

} // namespace perfring::detail
