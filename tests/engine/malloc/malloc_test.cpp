// perfring::malloc, together with perfring::heap and perfring::stacks.
#include "support/rig.hpp"

#include <dlfcn.h>
#include <malloc.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <cstring>
#include <thread>

namespace {

TagRow span_row(const Rig& rig, std::string_view name) {
    return tag_row(rig.profiler.heap_snapshot(), TagClass::span, name);
}

/// Allocates at many sizes, so that some blocks are samples.
void churn(int count) {
    for (int index = 0; index < count; ++index) {
        void* volatile const block = std::malloc(1 + index * 211 % 900);
        std::free(std::realloc(block, 1000));
    }
}

bool is_aligned(const void* block, std::size_t alignment) {
    return block != nullptr && reinterpret_cast<std::uintptr_t>(block) % alignment == 0;
}

} // namespace

TEST_CASE("each function of malloc's family is counted once, at the size that was asked for") {
    Rig rig;
    std::array<void*, 10> blocks{};
    rig.frame([&] {
        PERFRING_SPAN("c");
        blocks = {std::malloc(1),
                  std::calloc(2, 5),
                  std::realloc(nullptr, 100),
                  reallocarray(nullptr, 10, 100),
                  aligned_alloc(64, 6400),
                  memalign(4096, 20'000),
                  valloc(300'000),
                  strdup("abc"),
                  std::malloc(4'000'000)};
        static_cast<void>(posix_memalign(&blocks[9], 256, 50) == 0);
    });
    CHECK(span_row(rig, "c").live_bytes == 4'327'565);
    CHECK(span_row(rig, "c").allocs == 10);
    CHECK(must(rig.last().heap).allocs == 10);
    CHECK(is_aligned(blocks[4], 64));
    CHECK(is_aligned(blocks[5], 4096));
    CHECK(is_aligned(blocks[6], 4096));
    CHECK(is_aligned(blocks[9], 256));
    std::ranges::for_each(blocks, std::free);
    CHECK(span_row(rig, "c").live_bytes == 0);
    CHECK(rig.said.empty());
}

TEST_CASE("beside malloc, each form of new is counted once") {
    Rig rig;
    constexpr std::align_val_t PAGE{4096};
    std::array<void*, 4> blocks{};
    rig.frame([&] {
        PERFRING_SPAN("c++");
        blocks = {::operator new(10), ::operator new[](0), ::operator new(200, std::nothrow),
                  ::operator new(3000, PAGE)};
    });
    CHECK(span_row(rig, "c++").live_bytes == 3210);
    CHECK(span_row(rig, "c++").allocs == 4);
    CHECK(is_aligned(blocks[3], 4096));
    ::operator delete(blocks[0]);
    ::operator delete[](blocks[1]);
    ::operator delete(blocks[2], std::nothrow);
    ::operator delete(blocks[3], PAGE);
    CHECK(span_row(rig, "c++").live_blocks == 0);
    const volatile std::size_t huge = SIZE_MAX - 100;
    CHECK_THROWS_AS(::operator delete(::operator new(huge, PAGE), PAGE), std::bad_alloc);
}

TEST_CASE("a call to malloc's family that fails, or asks for nothing, leaves the counts right") {
    Rig rig;
    const volatile std::size_t huge = SIZE_MAX - 100;
    void* volatile block = nullptr;
    rig.frame([&] { block = span("c", [] { return std::malloc(70); }); });
    CHECK(std::malloc(huge) == nullptr);
    CHECK(std::calloc(huge, 2) == nullptr);
    CHECK(std::realloc(block, huge) == nullptr);
    CHECK(reallocarray(block, huge, 2) == nullptr);
    void* unset = nullptr;
    CHECK(posix_memalign(&unset, 24, 10) == EINVAL);
    CHECK(span_row(rig, "c").live_bytes == 70);

    rig.frame([&] {
        PERFRING_SPAN("c");
        std::free(std::realloc(block, 0));
        std::free(std::malloc(0));
        churn(5000);
    });
    CHECK(span_row(rig, "c").live_blocks == 0);
}

TEST_CASE("what the graphics driver allocates has a tag of its own, and is not the game's") {
    Rig rig;
    void* const driver = dlopen(MOCK_DRIVER, RTLD_NOW);
    REQUIRE(driver != nullptr);
    std::array<void*, 4> blocks{};
    const auto allocate =
        reinterpret_cast<void (*)(decltype(blocks)&)>(dlsym(driver, "driver_allocate"));
    rig.frames(1, 1);
    const std::uint64_t before = must(rig.last().heap).driver_bytes;
    rig.frame([&] {
        PERFRING_SPAN("draw");
        std::free(strdup("the game's"));
        allocate(blocks);
    });
    CHECK(must(rig.last().heap).driver_bytes - before == 4000);
    CHECK(must(rig.last().heap).allocs == 1);
    CHECK(must(rig.last().heap).frame_thread_allocs == 1);
    CHECK(span_row(rig, "draw").allocs == 1);
    CHECK(tag_row(rig.profiler.heap_snapshot(), TagClass::other, "driver").live_bytes >= 4000);
}

TEST_CASE("libraries load and threads come and go, and what they allocated goes with them") {
    Rig rig;
    const auto come_and_go = [] {
        std::jthread([] {
            thread_local const std::string text(300, 'x');
            dlclose(dlopen(MOCK_DRIVER, RTLD_NOW));
            static_cast<void>(strerror(-1)); // the C library frees this after the exit hooks
        }).join();
        std::jthread([] {}).join();
    };
    const auto live_blocks = [&] {
        const HeapSnapshot snapshot = rig.profiler.heap_snapshot();
        return tag_row(snapshot, TagClass::other, "other").live_blocks +
               tag_row(snapshot, TagClass::other, "driver").live_blocks;
    };
    rig.repeat(20, come_and_go);
    const std::uint64_t before = live_blocks();
    rig.repeat(400, come_and_go);
    CHECK(live_blocks() <= before + 4);

    // More threads have ended than there are shards.
    bool has_shard = false;
    std::jthread([&] {
        churn(1);
        has_shard = detail::this_thread().shard != nullptr;
    }).join();
    CHECK(has_shard);
}

TEST_CASE("the child of a fork allocates and exits, whatever another thread was doing in malloc") {
    Rig rig;
    const std::jthread busy([](const std::stop_token& stop) {
        while (!stop.stop_requested()) {
            churn(100);
        }
    });
    for (int child = 0; child < 100; ++child) {
        rig.frames(1, 1);
        const pid_t process = fork();
        if (process == 0) {
            churn(2000);
            std::exit(42);
        }
        int status = 0;
        REQUIRE(waitpid(process, &status, 0) == process);
        REQUIRE(WEXITSTATUS(status) == 42);
    }
}

TEST_CASE("malloc never waits for a thread that was stopped while it counted a block") {
    static std::atomic<bool> is_stopped = false;
    Rig rig;
    std::signal(SIGUSR1, [](int) {
        for (is_stopped = true; is_stopped;) {
            usleep(100);
        }
    });
    // Its blocks are too few and small to leave its own cache, so it holds no lock of the
    // allocator's.
    std::atomic<bool> is_warm = false;
    std::jthread other([&](const std::stop_token& stop) {
        for (; !stop.stop_requested(); is_warm = true) {
            void* volatile const block = std::malloc(900);
            std::free(block);
        }
    });
    while (!is_warm) {
        usleep(100);
    }
    for (int round = 0; round < 300; ++round) {
        pthread_kill(other.native_handle(), SIGUSR1);
        while (!is_stopped) {
            usleep(100);
        }
        rig.frame([] { span("beside", [] { churn(500); }); });
        is_stopped = false;
    }
    CHECK(span_row(rig, "beside").allocs == 300 * 1000);
}
