// Allocation sites. The dice are seeded, and here their clock moves only when a test says so.
#include "sampled.hpp"

#include "heap/ledger.hpp"
#include "heap/site_sampling.hpp"
#include "os/own_allocations.hpp"
#include "stacks/site_names.hpp"
#include "stacks/site_watch.hpp"
#include "support/given_sites.hpp"

#include <ucontext.h>

#include <map>
#include <random>

namespace {

std::atomic<std::uint64_t> sampling_now_ns = ms(1000);

// Samples of Catch's own blocks would make the dice depend on the machine and the command line.
[[gnu::constructor(102)]] void wait_for_a_test_to_sample() {
    detail::stop_site_sampling();
}

void start_sampling() {
    detail::start_site_sampling([]() noexcept { return sampling_now_ns.load(); });
}

std::unique_ptr<detail::stacks::Unwinder> make_unwinder() {
    const detail::OwnAllocations own;
    return detail::stacks::Unwinder::make();
}

/// Reads the sites as the resolver does, on the test's own thread.
struct SiteRig {
    explicit SiteRig(std::uint16_t seed = 1) {
        start_sampling();
        watch = std::make_unique<detail::stacks::SiteWatch>(*detail::site_table(), *unwinder);
        seeded_dice.set_number(seed);
        detail::own_shard()->dice = seeded_dice;
        read(0);
    }

    /// Keeps the seeded dice for the blocks of these calls alone. What a Profiler allocates between
    /// them depends on the command line and the machine.
    template <class Allocate>
    void sample_only(Allocate allocate) {
        detail::own_shard()->dice = seeded_dice;
        start_sampling();
        allocate();
        detail::stop_site_sampling();
        seeded_dice = detail::own_shard()->dice;
    }

    void read(std::uint64_t frame) {
        const detail::OwnAllocations own;
        // How much naming allocates depends on the machine.
        const detail::AllocationDice dice = detail::own_shard()->dice;
        list = std::make_shared<detail::SiteList>(
            must(watch->read(sampling_now_ns, frame, [] { return false; })));
        detail::own_shard()->dice = dice;
    }
    [[nodiscard]] detail::SiteReading at(std::string_view function) const {
        const auto found = std::ranges::find(
            list->sites, function, [](const auto& reading) { return reading.site.function; });
        return found != list->sites.end() ? *found : detail::SiteReading{};
    }

    std::unique_ptr<detail::stacks::Unwinder> unwinder = make_unwinder();
    std::unique_ptr<detail::stacks::SiteWatch> watch;
    std::shared_ptr<const detail::SiteList> list;
    detail::AllocationDice seeded_dice{};
};

using OwnedBlock = std::unique_ptr<char[]>;

#define DEFINE_SITE(name)                                                                          \
    OwnedBlock name(std::size_t size) {                                                            \
        return OwnedBlock(new char[size]);                                                         \
    }
DEFINE_SITE(load_mesh)
DEFINE_SITE(load_names)
DEFINE_SITE(load_texture)
DEFINE_SITE(spawn_spark)
DEFINE_SITE(plan_route)
#undef DEFINE_SITE

OwnedBlock remember_event(std::size_t size) {
    return OwnedBlock(new char[size]);
}
constexpr std::uint32_t REMEMBER_LINE = __LINE__ - 2;

void list_enemies(std::map<int, std::vector<std::string>>& enemies, int id) {
    enemies[id].emplace_back(100, 'x');
}
constexpr std::uint32_t LIST_LINE = __LINE__ - 2;

void* zone_alloc(std::size_t size) {
    static std::uintptr_t next = 4096;
    next += size;
    track_allocation(reinterpret_cast<void*>(next), size); // NOLINT(performance-no-int-to-ptr)
    return &next;
}

void load_level() {
    for (int thing = 0; thing < 2000; ++thing) {
        zone_alloc(1000);
    }
}

void save_state(std::map<int, std::vector<std::string>>& saved,
                const std::map<int, std::vector<std::string>>& enemies) {
    saved = enemies;
}

/// Comes to one allocation in four to the power of `depth` ways.
void parse_value(std::minstd_rand& random, int depth) {
    // NOLINTBEGIN(bugprone-branch-clone): each is another call
    switch (depth == 0 ? 4 : random() / 16 % 4) {
    case 0:
        parse_value(random, depth - 1);
        break;
    case 1:
        parse_value(random, depth - 1);
        break;
    case 2:
        parse_value(random, depth - 1);
        break;
    case 3:
        parse_value(random, depth - 1);
        break;
    default:
        load_names(40);
    }
    // NOLINTEND(bugprone-branch-clone)
}

void scatter_debris(const Sampled& game) {
    while (!game.has_enough()) {
        for (int piece = 0; piece < 1000; ++piece) {
            delete[] new char[40];
        }
    }
}
constexpr std::uint32_t SCATTER_LINE = __LINE__ - 4;

bool is_near(double estimate, double truth) {
    return std::abs(estimate - truth) <= truth / 5;
}

} // namespace

TEST_CASE("sampled blocks stand for all of the bytes and all of the blocks, whatever the load") {
    // From a few blocks a second, all sampled, to a rate at which the spacing has to keep rising.
    const std::uint64_t ns_apart = GENERATE(1'000'000U, 10'000U, 20U);
    detail::AllocationDice dice{};
    dice.set_number(1);
    std::minstd_rand random(1);
    std::array<double, 2> truth{};
    std::array<double, 2> estimate{};
    std::uint64_t samples = 0;
    constexpr std::uint64_t BLOCKS = 200'000;
    for (std::uint64_t block = 0; block < BLOCKS; ++block) {
        const std::uint64_t size = random() % (block % 100 == 0 ? 100'000 : 100);
        truth = {truth[0] + 1, truth[1] + static_cast<double>(size)};
        if (const auto sample =
                dice.lets_pass(size) ? std::nullopt : dice.roll(size, block * ns_apart, 8)) {
            const double weight = 1 / sample->chance;
            estimate = {estimate[0] + weight, estimate[1] + weight * static_cast<double>(size)};
            ++samples;
        }
    }
    CHECK(std::abs(estimate[0] / truth[0] - 1) < 0.08);
    CHECK(std::abs(estimate[1] / truth[1] - 1) < 0.05);
    CHECK(samples < 15'000 + BLOCKS * ns_apart / 250'000);
}

TEST_CASE("each site with a tenth of the live bytes or of the allocations is within a fifth") {
    const unsigned seed = GENERATE(range(1U, SLOW_BUILD ? 4U : 16U));
    std::minstd_rand random(seed);
    SiteRig rig(seed);
    struct Holder {
        std::string_view name;
        OwnedBlock (*allocate)(std::size_t);
        std::size_t most_size;
        std::size_t bytes = 0;
    };
    std::array holders = {Holder{"load_names", load_names, 60},
                          Holder{"load_mesh", load_mesh, 4000},
                          Holder{"load_texture", load_texture, 100'000}};
    // They take turns at having just a tenth, of a heap of 1 to 16 MB that is loaded in one burst.
    const std::size_t heap_bytes = std::size_t{1'000'000} << seed % 5;
    std::vector<OwnedBlock> held;
    held.reserve(300'000);
    for (Holder& holder : holders) {
        const std::size_t percent = &holder == &holders[seed % 3] ? 10 : 45;
        while (holder.bytes < heap_bytes / 100 * percent) {
            const std::size_t size = 1 + random() % holder.most_size;
            held.push_back(holder.allocate(size));
            holder.bytes += size;
            sampling_now_ns += 50;
        }
    }
    for (int frame = 1; frame <= 120; ++frame) {
        for (int block = 0; block < 500; ++block) {
            block % 10 == 0 ? plan_route(24) : spawn_spark(random() % 2000);
        }
        sampling_now_ns += ms(16);
    }
    rig.read(120);
    for (const Holder& holder : holders) {
        INFO(holder.name << " has " << holder.bytes << ", estimated as "
                         << rig.at(holder.name).live_bytes);
        CHECK(is_near(rig.at(holder.name).live_bytes, holder.bytes));
    }
    CHECK(is_near(rig.at("plan_route").allocs_per_frame, 50));
    CHECK(is_near(rig.at("spawn_spark").allocs_per_frame, 450));
    CHECK(rig.at("spawn_spark").live_bytes == 0);

    held.clear();
    rig.read(121);
    CHECK(rig.at("load_mesh").live_bytes == 0);
}

TEST_CASE("a leak among heavy churn is named with its line within a minute, and a cache is not") {
    // The cache's estimate wanders by more than the leak grows in ten seconds.
    const unsigned seed = GENERATE(range(1U, SLOW_BUILD ? 3U : 21U));
    CAPTURE(seed);
    std::minstd_rand random(1);
    std::vector<OwnedBlock> leaked;
    leaked.reserve(40'000);
    // 8 MB, of which half is replaced every second
    std::vector<OwnedBlock> cache(2000);
    SiteRig sites(seed);
    sites.sample_only([&] { std::ranges::generate(cache, [] { return load_texture(4000); }); });
    // 60,000 blocks and 240 MB a second, beside 100 KB a second that stay
    const auto update = [&] {
        for (int block = 0; block < 1000; ++block) {
            spawn_spark(random() % 8000);
        }
        for (int block = 0; block < 16; ++block) {
            cache[random() % cache.size()] = load_texture(4000);
        }
        for (int block = 0; block < 10; ++block) {
            leaked.push_back(remember_event(170));
        }
    };
    GivenSites::give(sites.list);
    Rig rig;
    std::optional<AllocationSite> named;
    for (int frame = 1; frame <= 3600 && !named; ++frame) {
        rig.frame([&] {
            PERFRING_SPAN("update");
            sites.sample_only(update);
            rig.run(16.667);
        });
        sampling_now_ns += ms(16.667);
        if (frame % 15 == 0) {
            sites.read(frame);
        }
        for (const HeapGrowth& growth :
             frame % 60 == 0 ? rig.settled().summary().heap_growth : std::vector<HeapGrowth>()) {
            named = growth.name == "update" ? growth.site : named;
        }
    }
    CHECK(must(named).function == "remember_event");
    CHECK(must(named).file == "sites_test.cpp");
    CHECK(must(named).line == REMEMBER_LINE);

    const HeapSnapshot before = rig.profiler.heap_snapshot();
    leaked.clear();
    sites.read(4000);
    rig.frames(16, 16.667);
    const std::vector<SiteDelta> changes = before.diff(rig.profiler.heap_snapshot()).sites;
    const auto gone = std::ranges::find(changes, "remember_event", &SiteDelta::function);
    REQUIRE(gone != changes.end());
    CHECK(gone->tag == "update");
    CHECK(gone->bytes < -500'000);
}

TEST_CASE("a site is the game's line, and not a container's or that of its own allocator") {
    SiteRig rig;
    std::map<int, std::vector<std::string>> enemies;
    // The second round's walks stop at the site that the first has named.
    for (int round = 0; round < 2; ++round) {
        for (int id = 0; id < 3000; ++id) {
            list_enemies(enemies, round * 3000 + id);
        }
        load_level();
        sampling_now_ns += ms(10'000);
        rig.read(round + 1);
    }
    CHECK(rig.at("list_enemies").site.line == LIST_LINE);
    CHECK(is_near(rig.at("list_enemies").live_blocks, 3 * 6000));
    CHECK(is_near(rig.at("load_level").live_bytes, 4'000'000));
}

TEST_CASE("a site is found through many calls of the standard library that were not inlined") {
    std::map<int, std::vector<std::string>> enemies;
    for (int id = 0; id < 2000; ++id) {
        list_enemies(enemies, id);
    }
    SiteRig rig;
    std::map<int, std::vector<std::string>> saved;
    save_state(saved, enemies);
    rig.read(1);
    CHECK(is_near(rig.at("save_state").live_blocks, 3 * 2000));
}

TEST_CASE("a recursive loader leaves room in the table") {
    const SiteRig rig;
    std::minstd_rand random(1);
    for (int value = 0; value < 30'000; ++value) {
        parse_value(random, 8);
        sampling_now_ns += ms(1);
    }
    CHECK(detail::site_table()->size() < 1000);
}

TEST_CASE("a block from an unloaded module is not given to the one that took its place") {
    SiteRig rig;
    detail::AllocationStack stack;
    const auto call = reinterpret_cast<std::uintptr_t>(&load_mesh) + 1;
    const std::uint64_t module = detail::os::code_identity_at(call);
    const bool is_there = GENERATE(true, false);
    stack.add(call, is_there ? module : module + 1);
    CHECK(detail::stacks::name_site(stack, UINT64_MAX, *rig.unwinder, *detail::site_table())
              .function == (is_there ? "load_mesh" : "(unloaded code)"));
}

TEST_CASE("a site that has stopped growing is not blamed for its tag's leak") {
    SiteRig sites;
    GivenSites::give(sites.list);
    Rig rig;
    std::vector<OwnedBlock> held;
    held.reserve(1000);
    for (int frame = 1; frame <= 44 * 4; ++frame) {
        rig.frame([&] {
            PERFRING_SPAN("update");
            held.push_back(load_texture(frame <= 26 * 4 ? 300'000 : 1));
            held.push_back(remember_event(25'000));
            rig.run(250);
        });
        sampling_now_ns += ms(250);
        sites.read(frame);
    }
    const std::vector<HeapGrowth> leaks = rig.settled().summary().heap_growth;
    const auto leak = std::ranges::find(leaks, "update", &HeapGrowth::name);
    REQUIRE(leak != leaks.end());
    CHECK(must(leak->site).function == "remember_event");
}

TEST_CASE("a site is blamed only if its estimate grows about as fast as its tag does") {
    const auto [estimated_rate, is_blamed] = GENERATE(table<double, bool>(
        {{40'000, false}, {60'000, true}, {140'000, true}, {160'000, false}, {225'000, false}}));
    CAPTURE(estimated_rate);
    const auto list = std::make_shared<detail::SiteList>();
    list->sites.push_back({.site = {"load_texture"}, .growth = {estimated_rate}});
    const std::shared_ptr<const detail::SiteList> given = list;
    GivenSites::give(given);
    Rig rig;
    std::vector<OwnedBlock> held;
    held.reserve(100);
    rig.repeat(20 * 4, [&] {
        PERFRING_SPAN("update");
        list->sites[0].tag = detail::this_thread().tag;
        held.push_back(remember_event(25'000));
        rig.run(250);
    });
    const std::vector<HeapGrowth> leaks = rig.settled().summary().heap_growth;
    const auto leak = std::ranges::find(leaks, "update", &HeapGrowth::name);
    REQUIRE(leak != leaks.end());
    CHECK(leak->bytes_per_second == Approx(100'000));
    CHECK(leak->site.has_value() == is_blamed);
}

TEST_CASE("a walk on a fiber's own stack names its site, and ends") {
    if (SANITIZED) {
        return; // the sanitizers have to be told of each switch
    }
    SiteRig rig;
    static OwnedBlock block;
    std::vector<char> stack(std::size_t{64} << 10U, '\x55');
    ucontext_t back{};
    ucontext_t fiber{};
    getcontext(&fiber);
    fiber.uc_stack = {stack.data(), 0, stack.size()};
    fiber.uc_link = &back;
    makecontext(&fiber, +[] { block = load_mesh(5'000'000); }, 0);
    REQUIRE(swapcontext(&back, &fiber) == 0);
    rig.read(1);
    CHECK(rig.at("load_mesh").live_bytes == 5'000'000);
}

TEST_CASE("stacks past the table's room keep their tag, and are counted and reported") {
    SiteRig sites;
    GivenSites::give(sites.list);
    Rig rig;
    detail::SiteTable& table = *detail::site_table();
    for (std::uint64_t hash = 1; table.size() < detail::SiteTable::MOST_STACKS; ++hash) {
        REQUIRE(table.intern({.hash = hash * 7919}) != 0);
    }
    CHECK(table.overflows() == 0);
    OwnedBlock block;
    rig.frame([&] { block = span("late", [] { return load_mesh(5'000'000); }); });
    sites.read(1);
    CHECK(detail::tag_at(sites.at("(overflow)").tag).name == "late");
    CHECK(sites.at("(overflow)").live_bytes == 5'000'000);
    CHECK(rig.losses().site_samples >= 1);
    CHECK(std::ranges::count(rig.said, "sites-overflow") == 1);
}

TEST_CASE("a hitch that allocates names its site") {
    Sampled game;
    for (;;) {
        const Hitch& hitch = game.hitch_of([&] { scatter_debris(game); });
        // On a busy machine it may have lost its core instead.
        if (hitch.cause == "allocation") {
            CHECK(must(hitch.site).line == SCATTER_LINE);
            CHECK(has(hitch.text, "most of them in scatter_debris (sites_test.cpp:"));
            break;
        }
        game.play_healthy();
    }
}

TEST_CASE("a live game's snapshot has its sites and its resident memory") {
    Sampled game;
    const OwnedBlock block = load_mesh(5'000'000);
    HeapSnapshot snapshot;
    while (snapshot.sites.empty() || snapshot.sites[0].function != "load_mesh") {
        game.play([] { usleep(10'000); });
        snapshot = game.profiler.heap_snapshot();
    }
    CHECK(snapshot.sites[0].live_bytes == 5'000'000);
    CHECK(snapshot.resident_bytes > 1'000'000);
}
