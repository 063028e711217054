// windows_stress HITCHES: has that many hitches sampled, in the places where suspending a thread
// can do harm. Meanwhile another thread takes the same locks, and uses dbghelp as a crash reporter
// would.
#include <perfring/perfring.hpp>

#include "recorder/recorder.hpp"
#include "stacks/sampled_stack_source.hpp"
#include "stacks/windows/fault_guard.hpp"
#include "windows_game.hpp"

#include <dbghelp.h>

#include <array>
#include <chrono>
#include <cstdio>
#include <cstdlib>
#include <stdexcept>
#include <thread>

namespace {

using Clock = std::chrono::steady_clock;
using namespace std::chrono_literals;

std::atomic<unsigned long> waits = 0;
std::atomic<unsigned long> disturbed = 0;

void allocate() {
    std::array<void* volatile, 64> blocks{};
    for (std::size_t index = 0; index < blocks.size(); ++index) {
        blocks[index] = std::malloc(std::size_t{16} << index % 15);
    }
    for (void* const block : blocks) {
        std::free(block);
    }
}

void load_and_unload() {
    const HMODULE module = LoadLibraryA(WINDOWS_PLUG_IN);
    if (module == nullptr || FreeLibrary(module) == 0) {
        std::abort();
    }
}

// NOLINTNEXTLINE(misc-no-recursion): something to unwind
[[gnu::noinline]] int throw_from(int depth) {
    const std::string to_destroy(40, 'x');
    if (depth == 0) {
        throw std::runtime_error(to_destroy);
    }
    return depth < 0 ? 0 : throw_from(depth - 1) + to_destroy[0];
}

void throw_and_catch() {
    try {
        throw_from(12);
        std::abort();
    } catch (const std::runtime_error&) {
        return;
    }
}

/// Alertable waits, which are the ones that Windows can end early.
void wait_often() {
    static const HANDLE never = CreateEventW(nullptr, TRUE, FALSE, nullptr);
    const Clock::time_point start = Clock::now();
    const bool were_whole =
        SleepEx(1, TRUE) == 0 && WaitForSingleObjectEx(never, 1, TRUE) == WAIT_TIMEOUT;
    // Either may end up to a tick early by itself.
    disturbed += were_whole && Clock::now() - start >= 1ms ? 0 : 1;
    waits += 2;
}

void use_dbghelp() {
    const DWORD options = SYMOPT_DEFERRED_LOADS;
    SymSetOptions(options);
    disturbed += SymInitialize(GetCurrentProcess(), "", FALSE) != 0 ? 0 : 1;
    wait_often();
    disturbed += SymCleanup(GetCurrentProcess()) != 0 && SymGetOptions() == options ? 0 : 1;
}

struct Kind {
    const char* name;
    void (*work)();
    const char* inside; ///< a sample with this in a function's name was where it can do harm
};
constexpr std::array<Kind, 4> KINDS = {{{"allocation", allocate, "alloc"},
                                        {"LoadLibrary", load_and_unload, "Library"},
                                        {"exceptions", throw_and_catch, "throw"},
                                        {"waits", wait_often, "Wait"}}};

} // namespace

int main(int count, char** arguments) {
    const unsigned long wanted = count > 1 ? std::strtoul(arguments[1], nullptr, 10) : 2000;
    // As when dbghelp fails on a game's debug information.
    void* const forbidden = VirtualAlloc(nullptr, 1, MEM_RESERVE, PAGE_NOACCESS);
    using perfring::detail::stacks::survives;
    if (survives([&] { *static_cast<volatile char*>(forbidden) = 1; }) || !survives(allocate)) {
        return 1;
    }
    const DWORD games_options = SymGetOptions();
    perfring::Profiler profiler({.budget_ms = 1});
    const auto& sampler = static_cast<const perfring::detail::stacks::SampledStackSource&>(
        *recorder_of(profiler)->history().stacks().source());
    std::array<unsigned long, KINDS.size()> inside{};
    std::atomic<unsigned long> sampled = 0;
    profiler.on_hitch([&](const perfring::Hitch& hitch) {
        sampled += hitch.stack.empty() ? 0 : 1;
        for (std::size_t kind = 0; kind < KINDS.size(); ++kind) {
            const auto is_inside = [&](const perfring::StackNode& node) {
                return node.kind != perfring::StackKind::game &&
                       node.function.find(KINDS[kind].inside) != std::string_view::npos;
            };
            inside[kind] += std::ranges::any_of(hitch.stack, is_inside) ? 1 : 0;
        }
    });
    std::atomic<bool> done = false;
    std::thread other([&] {
        while (sampled == 0) {
            Sleep(1);
        }
        disturbed += SymGetOptions() == games_options ? 0 : 1;
        for (std::size_t turn = 0; !done; ++turn) {
            KINDS[turn % 3].work();
            use_dbghelp();
        }
    });

    profiler.begin_frame();
    for (std::size_t turn = 0; sampled < wanted; ++turn) {
        for (int healthy = 0; healthy < (turn == 0 ? 30 : 4); ++healthy) {
            profiler.end_frame();
        }
        const std::uint64_t before = sampler.samples_taken();
        for (const Clock::time_point start = Clock::now();
             Clock::now() - start < (sampler.samples_taken() == before ? 200ms : 6ms);) {
            KINDS[turn % KINDS.size()].work();
        }
        profiler.end_frame();
    }
    done = true;
    other.join();

    std::printf("%lu sampled hitches, %llu samples, %llu lost; %lu waits; %lu calls disturbed\n",
                sampled.load(), sampler.samples_taken(), profiler.capture().summary().losses.stacks,
                waits.load(), disturbed.load());
    for (std::size_t kind = 0; kind < KINDS.size(); ++kind) {
        std::printf("  %lu with a sample inside %s\n", inside[kind], KINDS[kind].name);
    }
    return disturbed == 0 && std::ranges::min(inside) != 0 ? 0 : 2;
}
