#include "support/rig.hpp"

#include <map>
#include <random>
#include <thread>

namespace {

/// Nothing is read or written there.
const void* address(std::uintptr_t number) {
    return reinterpret_cast<const void*>(number); // NOLINT(performance-no-int-to-ptr)
}

TagRow tracked_under(Rig& rig, std::string_view name) {
    return tag_row(rig.profiler.heap_snapshot(), TagClass::span, name);
}

} // namespace

TEST_CASE("an engine's blocks go to the innermost tag and count in the frame and the path") {
    Rig rig;
    rig.frame([] {
        PERFRING_SPAN("pool");
        track_allocation(address(64), 100);
        track_allocation(address(128), 20);
        track_allocation(nullptr, 5);
    });
    CHECK(must(rig.last().heap).allocs == 2);
    CHECK(rig.last().paths.back().allocs == 2);
    CHECK(tracked_under(rig, "pool").live_bytes == 120);

    std::thread([] { track_free(address(64)); }).join();
    track_free(address(64));
    track_free(address(4096));
    track_free(nullptr);
    CHECK(tracked_under(rig, "pool").live_bytes == 20);

    // An arena that is reset hands an address out again, having freed nothing.
    span("arena", [] { track_allocation(address(128), 7); });
    CHECK(tracked_under(rig, "pool").live_blocks == 0);
    CHECK(tracked_under(rig, "arena").live_bytes == 7);
}

TEST_CASE("tracked blocks agree with a plain model as the table grows") {
    Rig rig;
    std::array<std::uint64_t, 2> expected{};
    const auto churn = [&](std::size_t side) {
        std::mt19937_64 random(side);
        std::map<std::uintptr_t, std::size_t> model;
        for (int step = 0; step < 120'000; ++step) {
            const std::uintptr_t at = 32 * (1 + random() % 80'000) + 16 * side;
            if (step % 3 == 2) {
                track_free(address(at));
                model.erase(at);
            } else {
                const std::size_t size = model[at] = random() % 1000;
                span("churn", [&] { track_allocation(address(at), size); });
            }
        }
        for (const auto& [at, size] : model) {
            expected[side] += size;
        }
    };
    std::thread other(churn, 1);
    churn(0);
    other.join();
    CHECK(tracked_under(rig, "churn").live_bytes == expected[0] + expected[1]);
    for (std::uintptr_t at = 16; at < 32 * 80'002; at += 16) {
        track_free(address(at));
    }
    CHECK(tracked_under(rig, "churn").live_blocks == 0);
}
