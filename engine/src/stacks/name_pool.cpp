#include "stacks/names.hpp"

#include "base/labels.hpp"
#include "base/text.hpp"

#include <array>
#include <mutex>
#include <set>
#include <string>

namespace perfring::detail::stacks {

std::string_view keep_stack_name(std::string_view name, StackNames pool) {
    static constexpr std::array<std::size_t, 3> LIMITS = {16'384, 4'096, 16'384};
    struct Pools {
        std::mutex mutex;
        std::array<std::set<std::string, std::less<>>, LIMITS.size()> names;
    };
    // Never destroyed: a Capture may outlive anything.
    static Pools& pools = *new Pools;

    name = utf8_prefix(name, MAX_NAME_BYTES);
    const auto index = static_cast<std::size_t>(pool);
    const std::scoped_lock lock(pools.mutex);
    auto& names = pools.names[index];
    if (const auto known = names.find(name); known != names.end()) {
        return *known;
    }
    if (names.size() == LIMITS[index]) {
        ++names_lost;
        return OVERFLOW_NAME;
    }
    return *names.emplace(name).first;
}

} // namespace perfring::detail::stacks
