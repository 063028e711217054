// stuck_game deadlock|slow: a game whose 41st frame goes wrong. The scripts know its line numbers.
#include <perfring/perfring.hpp>

#include "windows_game.hpp"

#include <atomic>
#include <chrono>
#include <mutex>
#include <thread>

namespace game {
namespace {

CriticalSection inventory;
CriticalSection world;
std::atomic<int> holders = 0;

void wait_until_both_hold_one() {
    for (++holders; holders < 2;) {
        Sleep(1);
    }
}

[[gnu::noinline]] void save_inventory() {
    PERFRING_SPAN("save");
    const std::scoped_lock first(inventory);
    wait_until_both_hold_one();
    const std::scoped_lock second(world);
}

[[gnu::noinline]] void stream_world() {
    describe_thread(L"loader");
    const std::scoped_lock first(world);
    wait_until_both_hold_one();
    const std::scoped_lock second(inventory);
}

} // namespace

[[gnu::noinline]] void find_path() {
    const auto end = std::chrono::steady_clock::now() + std::chrono::milliseconds(400);
    while (std::chrono::steady_clock::now() < end) {
    }
}

} // namespace game

int main(int, char** arguments) {
    const std::string_view fault = arguments[1];
    perfring::Profiler profiler({.budget_ms = 150});
    for (int frame = 1; frame <= 60; ++frame) {
        profiler.begin_frame();
        {
            PERFRING_PHASE("update");
            if (frame == 41 && fault == "deadlock") {
                std::thread(game::stream_world).detach();
                game::save_inventory();
            } else if (frame == 41) {
                game::find_path();
            }
            Sleep(2);
        }
        profiler.end_frame();
    }
    profiler.flush();
}
