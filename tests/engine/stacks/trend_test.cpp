#include "locations.hpp"
#include "os/system.hpp"
#include "stacks/function_watch.hpp"

#include <random>
#include <thread>

namespace {

/// Each function is called by `update`, and takes as long as `costs_ms` says at that second. The
/// samples are as few and as late as a healthy game's.
template <class Costs>
FunctionWatch watched(double seconds, const std::vector<std::string_view>& functions,
                      Costs costs_ms) {
    constexpr std::uint64_t WEIGHT_MS = 20;
    FunctionWatch watch;
    std::mt19937 random(1);
    const auto frames = static_cast<std::uint64_t>(seconds * 60);
    for (std::uint64_t frame = 0; frame < frames; frame += 9) {
        watch.mark({frame * ms(1000) / 60, frame});
    }
    for (std::uint64_t frame = 0; frame < frames; ++frame) {
        const std::vector<double> costs = costs_ms(static_cast<double>(frame) / 60);
        for (std::size_t index = 0; index < functions.size(); ++index) {
            if (random() % ms(WEIGHT_MS) < ms(costs[index])) {
                const std::array stack = {in_game("main"), in_game("update"),
                                          in_game(functions[index], 7), in_library("memcpy")};
                watch.add(stack, frame * ms(1000) / 60, ms(WEIGHT_MS));
            }
        }
    }
    return watch;
}

Strings functions_in(const detail::Trends& trends) {
    Strings names;
    for (const Trend& trend : trends.items()) {
        names.emplace_back(trend.function);
    }
    return names;
}

std::uint64_t thread_cpu_ns() {
    return detail::os::thread_cpu_ns().value_or(0);
}

/// A lambda is never named, so its time is its caller's.
constexpr auto SPIN = [](double time_ms) {
    for (const std::uint64_t end_ns = thread_cpu_ns() + ms(time_ms); thread_cpu_ns() < end_ns;) {
        for (std::atomic<int> turn = 0; turn.fetch_add(1) < 2000;) {
        }
    }
};

/// The fence keeps the call from becoming a jump.
[[gnu::noinline]] void update_particles(double time_ms) {
    SPIN(time_ms);
    std::atomic_signal_fence(std::memory_order_seq_cst);
}

[[gnu::noinline]] void draw_world() {
    SPIN(1);
    std::atomic_signal_fence(std::memory_order_seq_cst);
}

} // namespace

TEST_CASE("a trend is in the innermost function that has half of the rise") {
    const FunctionWatch watch = watched(100, {"find_path", "move_particles"}, [](double seconds) {
        return std::vector{6.0, 1 + 0.1 * seconds};
    });
    CHECK(functions_in(watch.trends()) == Strings{"move_particles"});
    REQUIRE(watch.times().size() == 2);
    CHECK(detail::to_ms(watch.times()[1].ns_per_frame) == Approx(6).margin(0.3));
}

TEST_CASE("a rise that is spread over several functions is their caller's") {
    const FunctionWatch watch = watched(100, {"a", "b", "c", "d"}, [](double seconds) {
        return std::vector<double>(4, 0.5 + 0.05 * seconds);
    });
    CHECK(functions_in(watch.trends()) == Strings{"update"});
}

TEST_CASE("the noise of sampling makes no trend") {
    for (int seconds = 40; seconds < 150; seconds += 3) {
        const FunctionWatch watch = watched(seconds, {"a", "b", "c", "d", "e", "f"}, [](double) {
            return std::vector{0.5, 1.0, 1.5, 2.0, 2.0, 3.0};
        });
        CHECK(functions_in(watch.trends()).empty());
    }
}

TEST_CASE("a span and a function that rise together are one trend") {
    const auto trends_of = [](std::initializer_list<Trend> list) {
        detail::Trends trends;
        trends.assign(list);
        return trends;
    };
    const detail::Trends merged = merge_trends(
        trends_of({{.path = 5, .from_ns = ms(2), .to_ns = ms(8), .over_ns = ms(60'000)}}),
        trends_of({{.function = "move", .from_ns = ms(4), .to_ns = ms(7), .over_ns = ms(33'000)},
                   {.function = "save", .from_ns = ms(1), .to_ns = ms(2), .over_ns = ms(90'000)}}));
    REQUIRE(functions_in(merged) == Strings{"move", "save"});
    CHECK((merged.items()[0].path == 5 && merged.items()[1].path == 0));
}

// It plays until the trend is found, which takes about 40 s. A busy machine only makes it longer.
TEST_CASE("on the real clock a trend is found in a game that has no spans") {
    if (SLOW_BUILD) {
        WARN("skipped in a slow build");
        return;
    }
    using Clock = std::chrono::steady_clock;
    Profiler profiler({.budget_ms = 50});
    Capture capture;
    const auto named = [&] {
        const std::vector<Trend>& trends = capture.summary().trends;
        const auto found = std::ranges::find_if(
            trends, [](const Trend& trend) { return !trend.function.empty(); });
        return found != trends.end() ? found->function : "";
    };
    const Clock::time_point start = Clock::now();
    for (int frame = 1; named().empty() && frame < 30 * 150; ++frame) {
        profiler.begin_frame();
        update_particles(1 + 0.5 * std::chrono::duration<double>(Clock::now() - start).count());
        draw_world();
        std::this_thread::sleep_until(start + frame * std::chrono::microseconds(33'333));
        profiler.end_frame();
        if (frame % 30 == 0) {
            profiler.capture(capture);
        }
    }
    INFO(named());
    CHECK(named().ends_with("update_particles"));
    REQUIRE_FALSE(capture.summary().functions.empty());
    CHECK(capture.summary().functions[0].function == named());
}
