#include "recorder/heap_watch.hpp"
#include "support/rig.hpp"

#include <algorithm>
#include <map>
#include <utility>

namespace {

/// An engine's own allocator, which knows nothing of perfring but MemoryScopes.
struct Arena {
    void allocate(std::uint64_t bytes) {
        for (MemoryReading* reading : {&whole, &tags[current]}) {
            reading->peak_bytes = reading->live_bytes += bytes;
            ++reading->allocs;
            ++reading->live_blocks;
        }
    }

    MemoryScopes scopes() {
        return {
            .user = this,
            .tag =
                [](void* self, TagClass tag_class, const char* name) {
                    auto& known = static_cast<Arena*>(self)->numbers;
                    return known.try_emplace({tag_class, name}, 100 + known.size()).first->second;
                },
            .enter =
                [](void* self, std::uint32_t tag) {
                    return std::exchange(static_cast<Arena*>(self)->current, tag);
                },
            .leave = [](void* self,
                        std::uint32_t previous) { static_cast<Arena*>(self)->current = previous; },
            .read = [](void* self) { return static_cast<Arena*>(self)->whole; },
            .read_tag = [](void* self,
                           std::uint32_t tag) { return static_cast<Arena*>(self)->tags[tag]; }};
    }

    std::map<std::pair<TagClass, std::string>, std::uint32_t> numbers = {
        {{TagClass::other, "other"}, 100}};
    std::map<std::uint32_t, MemoryReading> tags;
    MemoryReading whole;
    std::uint32_t current = 100;
};

/// Plays for some seconds at 10 fps, while "cache" holds what `bytes_at` says.
std::vector<HeapGrowth> growth_after(int seconds, const std::function<double(double)>& bytes_at) {
    Arena arena;
    Rig rig({.memory = arena.scopes()});
    span("cache", [&] { arena.allocate(1); });
    rig.repeat(seconds * 10, [&] {
        rig.pass(100);
        arena.tags[arena.numbers[{TagClass::span, "cache"}]].live_bytes =
            static_cast<std::uint64_t>(bytes_at(static_cast<double>(rig.now) / 1e9));
    });
    return rig.settled().summary().heap_growth;
}

} // namespace

TEST_CASE("an engine's own arena plugs in and its rows are in order") {
    Arena arena;
    Rig rig({.memory = arena.scopes()});
    rig.frame([&] {
        arena.allocate(10);
        PERFRING_PHASE("z");
        arena.allocate(50);
        span("b", [&] { arena.allocate(50); });
        span("a", [&] { arena.allocate(50); });
        PERFRING_ASSET("texture");
        arena.allocate(900);
    });
    CHECK(must(rig.last().heap).live_bytes == 1060);
    CHECK(must(rig.last().heap).allocs == 5);
    const HeapSnapshot snapshot = rig.profiler.heap_snapshot();
    Strings rows;
    for (const TagRow& row : snapshot.tags) {
        rows.push_back(row.name + " " + std::to_string(row.live_bytes));
    }
    CHECK(rows == Strings{"texture 900", "z 50", "a 50", "b 50", "other 10"});
    CHECK(snapshot.frame == 1);

    rig.frame([&] {
        PERFRING_SPAN("open when tools go off");
        rig.profiler.set_debug_tools(false);
    });
    CHECK(arena.current == 100);
}

TEST_CASE("a diff lists what changed with the largest change first") {
    const auto row = [](TagClass tag_class, const char* name, std::uint64_t bytes,
                        std::uint64_t blocks) { return TagRow{tag_class, name, bytes, blocks}; };
    const HeapSnapshot older{
        1,
        1000,
        1000,
        {row(TagClass::span, "gone", 700, 7), row(TagClass::span, "same", 100, 1),
         row(TagClass::span, "split", 100, 1), row(TagClass::span, "b", 100, 1)}};
    const HeapSnapshot newer{9,
                             400,
                             1000,
                             {row(TagClass::span, "same", 100, 1),
                              row(TagClass::span, "split", 100, 4), row(TagClass::span, "b", 50, 1),
                              row(TagClass::span, "a", 50, 1), row(TagClass::phase, "z", 50, 1)}};
    const HeapDiff diff = older.diff(newer);
    Strings rows;
    for (const TagDelta& delta : diff.tags) {
        rows.push_back(delta.name + " " + std::to_string(delta.bytes) + " " +
                       std::to_string(delta.blocks));
    }
    CHECK(rows == Strings{"gone -700 -7", "z 50 1", "a 50 1", "b -50 0", "split 0 3"});
    CHECK(diff.bytes == -600);
}

TEST_CASE("a tag that grows steadily is named with its rate") {
    const auto [seconds, rate] = GENERATE(std::pair(15, 50'000.0), std::pair(1000, 100.0));
    const auto growth = growth_after(seconds, [rate = rate](double at) {
        return 1e6 + at * rate + (std::fmod(at, 0.75) > 0.3 ? 200'000 : 0);
    });
    REQUIRE(growth.size() == 1);
    CHECK(growth[0].name == "cache");
    CHECK(growth[0].bytes_per_second == Approx(rate).epsilon(0.1));
}

TEST_CASE("a tag that filled up or stepped or churns is not named") {
    const int seconds = GENERATE(25, 40, 100, 900);
    CHECK(growth_after(seconds, [](double at) { return std::min(at, 20.0) * 1e6; }).empty());
    CHECK(growth_after(seconds, [](double at) { return 1e8 * (1 - std::exp(-at / 4)); }).empty());
    CHECK(growth_after(seconds, [&](double at) { return at > seconds - 2 ? 9e6 : 1e6; }).empty());
    CHECK(growth_after(seconds, [](double at) { return std::fmod(at, 5) * 1e6; }).empty());
}

TEST_CASE("resident memory is named as a leak only if the counted heap does not explain it") {
    constexpr std::uint64_t MIB = 1U << 20U;
    const auto growth_with = [](std::uint64_t resident_rate, std::uint64_t counted_rate,
                                std::uint64_t counted_bytes = 50U << 20U) {
        const detail::HeapSource heap({});
        detail::HeapWatch watch(heap, nullptr);
        FrameRecord frame;
        for (std::uint64_t step = 1; step <= 80; ++step) {
            frame.start_ns = ms(250) * step;
            frame.heap = HeapCounts{.live_bytes = counted_bytes + counted_rate * step / 4,
                                    .resident_bytes = 200 * MIB + resident_rate * step / 4};
            watch.add(frame);
        }
        RunSummary summary;
        watch.write_growth(summary);
        return summary.resident_growth;
    };
    CHECK(must(growth_with(2 * MIB, 0)).bytes_per_second == Approx(2 * MIB));
    CHECK_FALSE(growth_with(2 * MIB, 2 * MIB));
    CHECK_FALSE(growth_with(MIB / 10, 0));
    // A large block is being filled.
    CHECK_FALSE(growth_with(2 * MIB, 0, 400 * MIB));
}
