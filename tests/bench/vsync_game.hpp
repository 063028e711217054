// A game with no spans at all, faults to plant in it, and a score for their verdicts.
#pragma once

#include <perfring/perfring.hpp>

#include <algorithm>
#include <array>
#include <chrono>
#include <cmath>
#include <condition_variable>
#include <cstdio>
#include <functional>
#include <mutex>
#include <random>
#include <thread>

using Clock = std::chrono::steady_clock;
using Ms = std::chrono::duration<double, std::milli>;

/// It is inlined and makes no call, so each function that uses it is the one that runs.
#define SPIN(time)                                                                                 \
    for (const auto end = Clock::now() + (time); Clock::now() < end;) {                            \
        for (volatile int step = 0; step < 500;) {                                                 \
            step = step + 1;                                                                       \
        }                                                                                          \
    }

// A verdict passes over a function that is in a header, so these are not.
void scan_devices(Ms time);
void rebuild_paths(Ms time);
void decode_ogg(Ms time);
void wait_for_pad(Ms time);

/// GCC 12's own can miss a release, on Windows.
class Semaphore {
public:
    void release() {
        const std::scoped_lock lock(mutex_);
        ++count_;
        released_.notify_one();
    }
    void acquire() {
        std::unique_lock lock(mutex_);
        released_.wait(lock, [&] { return count_ > 0; });
        --count_;
    }

private:
    std::mutex mutex_;
    std::condition_variable released_;
    int count_ = 0;
};

/// A thread that holds a lock while it decodes, whenever it is told to.
template <class Mutex>
class SoundThread {
public:
    /// `name` tells the system that the calling thread is "sound".
    explicit SoundThread(void (*name)()) : name_(name) {}
    ~SoundThread() {
        time_ = Ms(-1);
        go_.release();
    }
    void decode(Ms time) {
        time_ = time;
        go_.release();
        is_held_.acquire();
    }

    Mutex mutex;

private:
    void run() {
        name_();
        for (go_.acquire(); time_ > Ms(0); go_.acquire()) {
            const std::scoped_lock lock(mutex);
            const Ms time = time_;
            is_held_.release();
            decode_ogg(time);
        }
    }

    void (*name_)();
    Ms time_{};
    Semaphore go_;
    Semaphore is_held_;
    std::jthread thread_{[this] { run(); }};
};

/// Four functions share each frame's work, and then it sleeps until the next refresh.
class Game {
public:
    using Fault = std::function<void(Ms)>;

    Game(double hertz, std::mt19937_64& random)
        : refresh_(1000 / hertz), random_(random), profiler_({.budget_ms = 1000 / hertz}) {
        for (Ms& share : shares_) {
            share = refresh_ * between(0.04, 0.16);
        }
        for (int frame = 0; frame < 60; ++frame) {
            play({}, {});
        }
    }

    /// A fault this long makes the frame miss one refresh, and no more.
    Ms one_refresh() {
        return refresh_ * between(0.1, 0.5) + refresh_ - shares_[0] - shares_[1] - shares_[2] -
               shares_[3];
    }

    /// Plants the fault anywhere in a frame. Returns the hitch, which lasts until the next call.
    perfring::Hitch hitch_from(const Fault& fault, Ms time) {
        const std::uint64_t frame = profiler_.current_frame();
        play(fault, time);
        for (auto healthy = random_() % 6 + 8; healthy > 0; --healthy) {
            play({}, {});
        }
        profiler_.flush();
        profiler_.capture(capture_);
        profiler_.discard_frame();
        play({}, {});
        const auto found =
            std::ranges::find_if(capture_.hitches(), [&](const perfring::Hitch& hitch) {
                return frame - hitch.first_frame < hitch.frame_count;
            });
        return found != capture_.hitches().end() ? *found : perfring::Hitch{};
    }

private:
    double between(double low, double high) {
        return std::uniform_real_distribution(low, high)(random_);
    }

    void play(const Fault& fault, Ms time);

    Ms refresh_;
    std::mt19937_64& random_;
    std::array<Ms, 4> shares_{};
    Clock::time_point start_ = Clock::now();
    perfring::Profiler profiler_;
    perfring::Capture capture_;
};

struct Score {
    int all = 0;
    int right = 0;
    int wrong = 0;

    void add(std::string_view named, std::string_view expected, const perfring::Hitch& hitch) {
        ++all;
        right += named == expected ? 1 : 0;
        wrong += named != expected && !named.empty() ? 1 : 0;
        if (named != expected) {
            std::fprintf(stderr, "not %s: %s\n", std::string(expected).c_str(),
                         std::string(hitch.text).c_str());
        }
    }
    /// Prints its row, and returns whether it meets the targets, which are percentages.
    bool report(const char* name, int least_right, int most_wrong) const {
        std::printf("| %s | %d | %d | %d | %d%% right |\n", name, all, right, wrong, least_right);
        return 100 * right >= least_right * all && 100 * wrong <= most_wrong * all;
    }
};
