// A game with real samples. A fault in it lasts until it has been sampled, and not for a time.
#pragma once

#include "stacks/sampled_stack_source.hpp"
#include "support/rig.hpp"
#include "support/scratch.hpp"

#include <dlfcn.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <thread>

inline void keep_diagnostic(void* said, const Diagnostic& diagnostic) {
    static_cast<Strings*>(said)->emplace_back(diagnostic.text);
}

/// A game that has played enough quick frames for its next late one to be a hitch.
struct Sampled {
    explicit Sampled(double budget_ms = 100, bool process_names = true)
        : profiler({.budget_ms = budget_ms,
                    .diagnostics = {keep_diagnostic, &said},
                    .process_names = process_names}) {
        REQUIRE(recorder_of(profiler)->history().stacks().source()->is_working());
        play_healthy();
    }

    template <class Body>
    void play(Body body) {
        profiler.begin_frame();
        body();
        profiler.end_frame();
    }
    /// Plays a frame that is to go on until `has_enough`, and returns its hitch.
    template <class Body>
    const Hitch& hitch_of(Body body) {
        // What the test has done since its last frame may have taken any time.
        profiler.discard_frame();
        wanted = taken() + 12;
        late_at_ns = detail::os::steady_ns() + ms(130);
        const std::uint64_t frame = profiler.current_frame();
        play(body);
        profiler.discard_frame();
        profiler.flush();
        profiler.capture(capture);
        REQUIRE(!capture.hitches().empty());
        REQUIRE(capture.hitches().back().frame == frame);
        return capture.hitches().back();
    }
    /// The same, played again for as long as a busy machine makes the verdict `preempted`.
    template <class Body>
    const Hitch& unhindered_hitch_of(Body body) {
        for (;;) {
            if (const Hitch& hitch = hitch_of(body); hitch.cause != "preempted") {
                return hitch;
            }
            play_healthy();
        }
    }
    /// The function and the mechanism of such a hitch, with a space between.
    template <class Body>
    std::string verdict_of(Body body) {
        const Hitch& hitch = unhindered_hitch_of(body);
        UNSCOPED_INFO(hitch.text);
        std::string verdict = std::string(hitch.function) + " " + std::string(hitch.mechanism);
        play_healthy();
        return verdict;
    }
    void play_healthy() {
        for (int frame = 0; frame < 25; ++frame) {
            play([] {});
        }
    }
    /// `wait` reads a byte from the file, which comes once there are enough samples.
    template <class Wait>
    const Hitch& blocked_hitch_of(Wait wait) {
        const std::string path = scratch.file("level 3.pak");
        mkfifo(path.c_str(), 0600);
        const int file = open(path.c_str(), O_RDWR);
        std::thread writer;
        const Hitch& hitch = hitch_of([&] {
            writer = std::thread([&] {
                while (!has_enough()) {
                    usleep(1000);
                }
                static_cast<void>(write(file, "x", 1) == 1);
            });
            wait(file);
        });
        writer.join();
        close(file);
        return hitch;
    }
    const Hitch& hitch_in_plug_in(const std::string& path) {
        void* const module = dlopen(path.c_str(), RTLD_NOW);
        REQUIRE(module != nullptr);
        const Hitch& hitch =
            blocked_hitch_of(reinterpret_cast<int (*)(int)>(dlsym(module, "plug_in_wait")));
        dlclose(module);
        return hitch;
    }

    [[nodiscard]] std::uint64_t taken() const {
        return static_cast<const detail::stacks::SampledStackSource&>(
                   *recorder_of(profiler)->history().stacks().source())
            .samples_taken();
    }
    [[nodiscard]] bool has_enough() const {
        return taken() >= wanted && detail::os::steady_ns() >= late_at_ns;
    }

    Scratch scratch;
    Strings said;
    Profiler profiler;
    Capture capture;
    std::uint64_t wanted = 0;
    std::uint64_t late_at_ns = 0;
};
