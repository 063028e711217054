#include "heap/block_table.hpp"
#include "heap/counted_malloc.hpp"
#include "support/rig.hpp"
#include "support/worker.hpp"

#include <algorithm>
#include <cstring>
#include <random>
#include <thread>
#include <tuple>

namespace {

TagRow row_of(Rig& rig, std::string_view name, TagClass tag_class = TagClass::span) {
    return tag_row(rig.profiler.heap_snapshot(), tag_class, name);
}

void* allocate_in(std::string_view name, std::size_t size) {
    return span(name, [&] { return ::operator new(size); });
}

} // namespace

TEST_CASE("a block belongs to the innermost tag and a tag is a class and a name") {
    Rig rig;
    std::array<void*, 4> blocks{};
    rig.frame([&] {
        PERFRING_PHASE("world");
        blocks[0] = ::operator new(1);
        {
            PERFRING_SPAN("world");
            blocks[1] = ::operator new(20);
            PERFRING_ASSET("world");
            blocks[2] = ::operator new(300);
        }
        blocks[3] = ::operator new(4000);
    });
    CHECK(must(rig.last().heap).allocs == 4);
    CHECK(row_of(rig, "world", TagClass::phase).live_bytes == 4001);
    CHECK(row_of(rig, "world", TagClass::span).live_bytes == 20);
    CHECK(row_of(rig, "world", TagClass::asset).live_bytes == 300);
    for (void* block : blocks) {
        ::operator delete(block);
    }
    const TagRow freed = row_of(rig, "world", TagClass::phase);
    CHECK(std::tuple(freed.live_bytes, freed.live_blocks, freed.allocated_bytes,
                     freed.peak_bytes) == std::tuple(0U, 0U, 4001U, 4001U));
}

TEST_CASE("a free returns to the tag that took the block whoever frees it") {
    Rig rig;
    void* const tagged = allocate_in("taker", 500);
    std::thread([&] { span("freer", [&] { ::operator delete(tagged); }); }).join();
    CHECK(row_of(rig, "taker").live_bytes == 0);
    CHECK(row_of(rig, "taker").allocated_bytes == 500);

    rig.profiler.set_debug_tools(false);
    void* const untagged = allocate_in("taker", 1 << 20);
    rig.profiler.set_debug_tools(true);
    const std::uint64_t before = row_of(rig, "other", TagClass::other).live_bytes;
    span("freer", [&] { ::operator delete(untagged); });
    CHECK(before - row_of(rig, "other", TagClass::other).live_bytes == 1 << 20);
    CHECK(row_of(rig, "freer").live_bytes == 0);
}

TEST_CASE("every form of new is aligned and counted and every delete undoes it") {
    const std::size_t size = GENERATE(0U, 1U, 24U, 5000U, 300'000U);
    const std::size_t bytes = GENERATE(1U, 16U, 64U, 4096U);
    const std::align_val_t to{bytes};
    Rig rig;
    const auto plain = span("forms", [&] {
        return std::array{
            ::operator new(size),   ::operator new(size),   ::operator new(size, std::nothrow),
            ::operator new[](size), ::operator new[](size), ::operator new[](size, std::nothrow)};
    });
    const auto aligned = span("forms", [&] {
        return std::array{::operator new(size, to),
                          ::operator new(size, to),
                          ::operator new(size, to, std::nothrow),
                          ::operator new[](size, to),
                          ::operator new[](size, to),
                          ::operator new[](size, to, std::nothrow)};
    });
    for (std::size_t index = 0; index < plain.size(); ++index) {
        CHECK(reinterpret_cast<std::uintptr_t>(aligned[index]) % bytes == 0);
        std::memset(plain[index], 0xFF, size);
        std::memset(aligned[index], 0xFF, size);
    }
    CHECK(row_of(rig, "forms").live_bytes == 12 * size);
    CHECK(row_of(rig, "forms").live_blocks == 12);
    ::operator delete(plain[0]);
    ::operator delete(plain[1], size);
    ::operator delete(plain[2], std::nothrow);
    ::operator delete[](plain[3]);
    ::operator delete[](plain[4], size);
    ::operator delete[](plain[5], std::nothrow);
    ::operator delete(aligned[0], to);
    ::operator delete(aligned[1], size, to);
    ::operator delete(aligned[2], to, std::nothrow);
    ::operator delete[](aligned[3], to);
    ::operator delete[](aligned[4], size, to);
    ::operator delete[](aligned[5], to, std::nothrow);
    CHECK(row_of(rig, "forms").live_bytes == 0);
    CHECK(row_of(rig, "forms").live_blocks == 0);
}

TEST_CASE("a size that overflows fails as the standard says") {
    const volatile std::size_t huge = GENERATE(SIZE_MAX, SIZE_MAX - 7, SIZE_MAX / 2);
    CHECK_THROWS_AS(::operator delete(::operator new(huge)), std::bad_alloc);
    CHECK_THROWS_AS(::operator delete[](::operator new[](huge, std::align_val_t{4096})),
                    std::bad_alloc);
    CHECK(::operator new(huge, std::nothrow) == nullptr);

    static int calls = 0;
    calls = 0;
    std::set_new_handler([] {
        if (++calls == 3) {
            throw std::bad_alloc();
        }
    });
    CHECK(::operator new[](huge, std::align_val_t{64}, std::nothrow) == nullptr);
    std::set_new_handler(nullptr);
    CHECK(calls == 3);
}

TEST_CASE("a block from plain malloc is freed uncounted") {
    Rig rig;
    ::operator delete(allocate_in("stale", 40));
    const std::uint64_t before = rig.profiler.heap_snapshot().live_bytes;
    for (std::size_t size = 1; size < 100; ++size) {
        detail::counted_free(std::malloc(size));
    }
    const std::uint64_t after = rig.profiler.heap_snapshot().live_bytes;
    CHECK(after == before);
    void* const kept = allocate_in("stale", 40);
    CHECK(row_of(rig, "stale").live_blocks == 1);
    ::operator delete(kept);
}

TEST_CASE("blocks of every size keep their own sizes, however close they lie") {
    Rig rig;
    std::vector<void*> blocks;
    std::uint64_t bytes = 0;
    for (const std::size_t size :
         {0U, 1U, 8U, 9U, 2'097'150U, 2'097'151U, 2'097'152U, 70'000'000U}) {
        for (int copy = 0; copy < (size < 10 ? 100 : 2); ++copy) {
            blocks.push_back(allocate_in("sizes", size));
            bytes += size;
        }
    }
    CHECK(row_of(rig, "sizes").live_bytes == bytes);
    CHECK(row_of(rig, "sizes").live_blocks == blocks.size());
    for (void* const block : blocks) {
        ::operator delete(block);
    }
    CHECK(row_of(rig, "sizes").live_bytes == 0);
    CHECK(row_of(rig, "sizes").live_blocks == 0);
}

TEST_CASE("a block that another module freed is counted as freed once its address comes again") {
    const std::size_t size = GENERATE(40U, 5'000'000U);
    // The table never touches a block, so any address will do, aligned or not.
    alignas(16) static std::array<char, 32> memory;
    Rig rig;
    span("lost", [&] { detail::register_block(&memory[3], size, nullptr); });
    CHECK(row_of(rig, "lost").live_bytes == size);
    span("next", [&] { detail::register_block(&memory[3], 7, nullptr); });
    CHECK(row_of(rig, "lost").live_blocks == 0);
    detail::unregister_block(memory.data());
    CHECK(row_of(rig, "next").live_bytes == 7);
    detail::unregister_block(&memory[3]);
    CHECK(row_of(rig, "next").live_bytes == 0);
}

TEST_CASE("realloc and calloc are counted like the rest") {
    Rig rig;
    void* block = span("c", [] { return detail::counted_calloc(10, 30); });
    CHECK(static_cast<char*>(block)[299] == 0);
    block = span("c", [&] { return detail::counted_realloc(block, 70'000); });
    CHECK(detail::counted_realloc(block, SIZE_MAX) == nullptr);
    CHECK(detail::counted_calloc(SIZE_MAX / 2, 4) == nullptr);
    CHECK(row_of(rig, "c").live_bytes == 70'000);
    detail::counted_free(block);
    CHECK(row_of(rig, "c").live_blocks == 0);
}

TEST_CASE("heap counts agree with a plain model") {
    const bool two_threads = GENERATE(false, true);
    std::mt19937_64 random(5);
    struct Block {
        void* memory;
        std::size_t size;
        std::size_t tag;
    };
    std::array<TagRow, 3> model;
    for (std::size_t tag = 0; tag < model.size(); ++tag) {
        model[tag].name = std::to_string(tag) + (two_threads ? " shared" : " alone");
    }
    std::vector<Block> blocks;
    Rig rig;
    Worker worker;
    const auto on_some_thread = [&](const std::function<void()>& job) {
        two_threads&& random() % 2 == 0 ? worker.run(job) : job();
    };
    for (int step = 1; step <= 4000 || !blocks.empty(); ++step) {
        if (step <= 4000 && (blocks.empty() || random() % 2 == 0)) {
            Block& block =
                blocks.emplace_back(Block{nullptr, random() % (1U << random() % 17), random() % 3});
            TagRow& row = model[block.tag];
            on_some_thread([&] { block.memory = allocate_in(row.name, block.size); });
            row.allocated_bytes += block.size;
            row.peak_bytes = std::max(row.peak_bytes, row.live_bytes += block.size);
            ++row.live_blocks;
        } else {
            std::swap(blocks[random() % blocks.size()], blocks.back());
            on_some_thread([&] { ::operator delete(blocks.back().memory); });
            model[blocks.back().tag].live_bytes -= blocks.back().size;
            --model[blocks.back().tag].live_blocks;
            blocks.pop_back();
        }
        if (step % 50 == 0) {
            const TagRow& expected = model[random() % 3];
            const TagRow actual = row_of(rig, expected.name);
            REQUIRE(actual.live_bytes == expected.live_bytes);
            REQUIRE(actual.live_blocks == expected.live_blocks);
            REQUIRE(actual.allocated_bytes == expected.allocated_bytes);
            REQUIRE(detail::abs_difference(actual.peak_bytes, expected.peak_bytes) <=
                    (two_threads ? 2 * 65'536U : 0));
        }
    }
}

TEST_CASE("a frame has the live bytes and their peak and its own allocations") {
    Rig rig;
    rig.frames(2, 1);
    const HeapCounts before = rig.last().heap.value_or(HeapCounts{});
    void* kept = nullptr;
    rig.frame([&] {
        ::operator delete(::operator new(500'000'000));
        kept = ::operator new(123);
        static_cast<void>(rig.profiler.capture());
    });
    const HeapCounts after = must(rig.last().heap);
    CHECK(after.allocs == 2);
    CHECK(after.live_bytes == before.live_bytes + 123);
    CHECK(after.peak_bytes == before.live_bytes + 500'000'000);
    ::operator delete(kept);
}
