#pragma once

#include "faults.hpp"

#include <perfring/sdl.hpp>

#include <array>
#include <chrono>
#include <functional>
#include <mutex>
#include <optional>
#include <random>
#include <semaphore>
#include <string>
#include <thread>
#include <vector>

namespace bench {

using Time = std::chrono::nanoseconds;

inline constexpr Time FRAME = std::chrono::milliseconds(10);

enum class Kind : std::uint8_t {
    slow,
    calls,
    alloc,
    faults,
    io,
    sleep,
    lock,
    worker,
    rival,
    overdraw,
    limiter,
    untracked
};

struct Fault {
    Kind kind = Kind::slow;
    std::size_t place = 0; ///< a node, in whichever tree the kind needs
    Time time{};
};

/// A call tree made at random on the frame thread, another on a worker, a little drawing and a
/// limiter. Its faults are real, and the profiler is told nothing of them.
class RandomGame {
public:
    RandomGame(std::uint64_t seed, perfring::Profiler& profiler, perfring::SdlOverlay& overlay,
               demo::PackFile& pack);
    ~RandomGame();
    RandomGame(const RandomGame&) = delete;
    RandomGame& operator=(const RandomGame&) = delete;

    /// One that makes the frame last about `frames` frames.
    Fault choose(Kind kind, double frames);
    /// The path that a verdict should name.
    [[nodiscard]] std::string guilty_path(const Fault& fault) const;
    void play_frame(const std::optional<Fault>& fault);

    std::chrono::steady_clock::time_point fault_ended{}; ///< the last frame's

private:
    struct Node {
        std::string name;
        std::string path;
        Time work{};
        std::vector<std::size_t> children{};
    };
    using Tree = std::vector<Node>;

    Tree grow(const std::string& prefix, std::size_t size, Time total);
    void run(const Tree& tree, std::size_t node, const std::optional<Fault>& fault);
    void misbehave(const Fault& fault);
    void start_on_worker(std::function<void()> job);
    void draw(Time overdraw);

    std::mt19937_64 random_;
    perfring::Profiler& profiler_;
    perfring::SdlOverlay& overlay_;
    demo::PackFile& pack_;
    Tree main_;
    Tree jobs_;
    Time layer_time_{};
    Time usual_busy_{};
    std::mutex lock_;
    std::function<void()> job_;
    std::binary_semaphore started_{0};
    std::binary_semaphore locked_{0};
    std::binary_semaphore finished_{0};
    std::thread worker_;
};

} // namespace bench
