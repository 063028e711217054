#pragma once

#include <string>

namespace perfring {

/// Whether something that can fail did. True if it worked.
struct [[nodiscard]] Outcome {
    std::string error{}; ///< one line that names the cause; empty if it worked

    explicit operator bool() const noexcept { return error.empty(); }
};

} // namespace perfring
