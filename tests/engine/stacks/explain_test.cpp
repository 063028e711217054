// From made-up samples to a verdict's function, mechanism and other party.
#include "analysis/mechanism.hpp"
#include "locations.hpp"
#include "stacks/hitch_explainer.hpp"
#include "stacks/sampled_cause.hpp"

namespace {

using detail::Cause;
using detail::Confidence;
using detail::Mechanism;

/// A sample of 4 ms, in `main` and then these.
Sample sample_in(std::vector<Location> calls) {
    Sample sample{.weight_ns = ms(4)};
    if (calls.back().node.kind == StackKind::system_call) {
        sample.system_call = calls.back();
        calls.pop_back();
    }
    calls.insert(calls.begin(), in_game("main"));
    sample.calls = {std::make_shared<std::vector<Location>>(std::move(calls))};
    return sample;
}

/// A 60 Hz game whose healthy frames have 5 ms of physics and 3 ms of drawing.
struct Explained {
    HitchExplainer::Explanation operator()(Cause cause, double running_ms, double blocked_ms,
                                           std::vector<Sample> samples) {
        HitchSamples hitch{.samples = std::move(samples),
                           .core_uses = core_uses,
                           .period_ns = ms(4),
                           .throttled_ns = throttled_ns};
        for (const auto& [name, time_ms] :
             {std::pair("main", 8), std::pair("physics", 5), std::pair("draw", 3)}) {
            hitch.typical.ns[function_key(in_game(name))] = ms(time_ms);
        }
        hitch.typical.all_ns = ms(8);
        return explainer.explain({.path = 1,
                                  .is_wait = cause == Cause::present,
                                  .cause = cause,
                                  .frame_ns = ms(16.7 + running_ms + blocked_ms),
                                  .growth_ns = ms(std::max(running_ms + blocked_ms, 16.0)),
                                  .running_ns = ms(running_ms),
                                  .blocked_ns = ms(blocked_ms),
                                  .typical_cpu_ns = ms(8),
                                  .slack_ns = ms(8.7),
                                  .stretches = {{{0, ms(100)}}},
                                  .stretch_count = 1},
                                 hitch);
    }

    HitchExplainer explainer{true};
    std::vector<CoreUse> core_uses;
    std::uint64_t throttled_ns = 0;
    const Sample physics = sample_in({in_game("physics")});
    const Sample scan = sample_in({in_game("scan_devices", 12)});
};

Mechanism mechanism_of(std::initializer_list<Location> locations) {
    std::vector<StackNode> calls;
    std::ranges::transform(locations, std::back_inserter(calls), &Location::node);
    return detail::mechanism_in(calls);
}

Location in_module(std::string_view module) {
    return {{.module = module, .kind = StackKind::library}};
}

} // namespace

TEST_CASE("the function that grew is named, and not the one that took longest") {
    Explained explain;
    const auto found =
        explain(Cause::cpu, 9, 0,
                {explain.scan, explain.scan, explain.physics, explain.physics, explain.physics});
    CHECK(found.stack.function == "scan_devices");
    CHECK(found.answer.line == 12);
    CHECK(found.answer.function_ns == ms(8));
    CHECK(found.answer.confidence == Confidence::medium);
    CHECK(
        explain(Cause::cpu, 12, 0, {explain.scan, explain.scan, explain.scan}).answer.confidence ==
        Confidence::high);
}

TEST_CASE("one sample, or an ordinary function that was hit by chance, names nothing") {
    CHECK(Explained()(Cause::cpu, 4, 0, {Explained().scan}).stack.function.empty());
    CHECK(Explained()(Cause::cpu, 4, 0, {Explained().physics, Explained().physics})
              .stack.function.empty());
}

TEST_CASE("growth that is spread over several functions is put down to their caller") {
    const auto under_load = [](const char* name) {
        return sample_in({in_game("load"), in_game(name)});
    };
    CHECK(Explained()(Cause::cpu, 12, 0, {under_load("a"), under_load("b"), under_load("c")})
              .stack.function == "load");
}

TEST_CASE("a function with just over half of the samples gives way to its caller") {
    const auto named_with = [](std::size_t of_twelve) {
        std::vector<Sample> samples(of_twelve, sample_in({in_game("load"), in_game("parse")}));
        samples.resize(12, sample_in({in_game("load"), in_game("link")}));
        return Explained()(Cause::cpu, 48, 0, samples).stack.function;
    };
    CHECK(named_with(7) == "load");
    CHECK(named_with(8) == "parse");
}

TEST_CASE("the main loop is named only when many samples have nothing else in common") {
    std::vector<Sample> samples;
    for (const char* const name : {"a", "b", "c", "d", "e", "f", "g"}) {
        samples.push_back(sample_in({in_game(name)}));
    }
    CHECK(Explained()(Cause::cpu, 20, 0, samples).stack.function.empty());
    samples.push_back(sample_in({in_game("h")}));
    CHECK(Explained()(Cause::cpu, 24, 0, samples).stack.function == "main");
}

TEST_CASE("a script engine that the main loop calls is a mechanism with no function") {
    const Sample script = sample_in({in_module("libluajit-5.1.so.2")});
    const auto found = Explained()(Cause::cpu, 12, 0, {script, script, script});
    CHECK(found.stack.function.empty());
    CHECK(found.answer.mechanism == Mechanism::script);
}

TEST_CASE("a new caller of the main loop has not grown") {
    Explained explain;
    const auto from_level = [](const char* name) {
        Sample sample = sample_in({in_game(name)});
        sample.calls.insert(sample.calls.begin(),
                            std::make_shared<std::vector<Location>>(1, in_game("run_level")));
        return sample;
    };
    CHECK(
        explain(Cause::cpu, 4, 0, {from_level("draw"), from_level("sort")}).stack.function.empty());
}

TEST_CASE("a short hitch is named from its repeats, and another fault among them is not") {
    Explained explain;
    CHECK(explain(Cause::cpu, 4, 0, {explain.scan, explain.physics}).stack.function.empty());
    const auto second = explain(Cause::cpu, 4, 0, {explain.scan});
    CHECK(second.stack.function == "scan_devices");
    CHECK(second.answer.confidence == Confidence::medium);
    for (int repeat = 3; repeat < 6; ++repeat) {
        static_cast<void>(explain(Cause::cpu, 4, 0, {explain.scan}));
    }
    CHECK(explain(Cause::cpu, 4, 0, {explain.scan}).answer.confidence == Confidence::high);
    CHECK(explain(Cause::cpu, 4, 0, {sample_in({in_game("sort")})}).stack.function.empty());
}

TEST_CASE("an unmarked wait for vsync is not blamed for the work that missed it") {
    Explained explain;
    Sample vsync = sample_in({in_game("present"), in_call("clock_nanosleep")});
    vsync.is_usual_wait = true;
    const auto overran =
        explain(Cause::blocked, 8, 8.7, {explain.scan, explain.scan, vsync, vsync});
    CHECK(overran.answer.cause == Cause::cpu);
    CHECK(overran.stack.function == "scan_devices");

    const auto unseen = explain(Cause::blocked, 0, 16.7, {vsync, vsync, vsync});
    CHECK(unseen.stack.function.empty());
    CHECK(unseen.looked_too_late);
    CHECK(explain(Cause::blocked, 0, 24, std::vector(6, vsync)).stack.function == "present");
    // No vsync ends a frame at 25 ms, so this wait is for something else, and is what grew.
    CHECK(explain(Cause::blocked, 0, 8.3, {vsync, vsync}).stack.function == "present");
}

TEST_CASE("a read that is mostly on the CPU still has its file") {
    const Location pread{{.function = "pread", .module = "libc.so.6", .kind = StackKind::library}};
    const Sample running = sample_in({in_game("load"), pread});
    const Sample blocked = sample_in({in_game("load"), pread, in_call("pread64", "a.pak")});
    const auto found = Explained()(Cause::io, 12, 8, {running, running, running, blocked});
    CHECK(found.stack.where == "pread64 \"a.pak\" ← load (a.cpp:1)");
    CHECK(found.answer.mechanism == Mechanism::file_read);
}

TEST_CASE("a collector that is compiled into the game is a mechanism, and not the function") {
    Location step = in_game("luaC_step");
    step.is_bundled = detail::is_bundled_library(step.node);
    const Sample sample = sample_in({in_game("run_quest"), step, {{.function = "sweepstep"}}});
    const auto found = Explained()(Cause::cpu, 12, 0, {sample, sample, sample});
    CHECK(found.stack.function == "run_quest");
    CHECK(found.answer.mechanism == Mechanism::garbage_collection);
}

TEST_CASE("a mechanism outranks its side effects") {
    CHECK(mechanism_of({in_module("swrast_dri.so"), in_module("libLLVM-15.so.1"),
                        in_library("free")}) == Mechanism::shader_compile);
    CHECK(mechanism_of({in_library("png_read_image"), in_library("fread"), in_call("read")}) ==
          Mechanism::asset_decode);
    CHECK(mechanism_of({in_module("libudev.so.1"), in_call("openat")}) == Mechanism::device_scan);
    CHECK(mechanism_of({in_module("libluajit-5.1.so.2"), in_module("libc.so.6")}) ==
          Mechanism::script);
    CHECK(mechanism_of({in_module("libc.so.6"), in_call("fsync", "save.dat")}) ==
          Mechanism::file_write);
    CHECK(mechanism_of({in_module("libc.so.6"), in_call("read", "socket")}) == Mechanism::network);
    CHECK(mechanism_of({in_module("libxcb.so.1"), in_call("poll", "socket")}) == Mechanism::none);
    CHECK(mechanism_of({in_module("iris_dri.so"), in_call("ioctl")}) == Mechanism::gpu_sync);
    CHECK(mechanism_of({in_module("iris_dri.so"), in_module("libc.so.6")}) == Mechanism::none);
    CHECK(mechanism_of({{{.function = "glTexImage2D"}}}) == Mechanism::texture_upload);
}

TEST_CASE("Windows's calls and drivers have their mechanisms") {
    CHECK(mechanism_of({in_game("RtlEnterCriticalSection"), in_call("NtWaitForAlertByThreadId")}) ==
          Mechanism::lock);
    CHECK(mechanism_of({in_call("NtWaitForSingleObject")}) == Mechanism::join);
    CHECK(mechanism_of({in_game("SDL_Delay"), in_call("NtWaitForSingleObject")}) ==
          Mechanism::sleep);
    CHECK(mechanism_of({in_game("LoadLibraryW"), in_call("NtOpenFile")}) ==
          Mechanism::library_load);
    CHECK(mechanism_of({in_game("FlushFileBuffers"), in_call("NtFlushBuffersFile")}) ==
          Mechanism::file_write);
    CHECK(mechanism_of({in_module("d3dcompiler_47.dll"), in_game("RtlFreeHeap")}) ==
          Mechanism::shader_compile);
    CHECK(mechanism_of({in_module("nvwgf2umx.dll"), in_call("NtWaitForSingleObject")}) ==
          Mechanism::gpu_sync);
}

TEST_CASE("where the system does not say why a thread left its core, the samples do") {
    // 48 ms too long, in a game that has no other work. The CPU time may be off by `error_ms`.
    const auto cause_of = [](double counted_ms, std::optional<double> error_ms,
                             const Sample& sample) {
        const HitchSamples hitch{.samples = std::vector(12, sample),
                                 .cpu_time_error_ns =
                                     error_ms ? std::optional(ms(*error_ms)) : std::nullopt};
        return with_sampled_cause({.growth_ns = ms(48),
                                   .running_ns = ms(counted_ms),
                                   .cause_if_running = Cause::allocation},
                                  hitch)
            .cause;
    };
    const Sample awake = sample_in({in_game("spawn")});
    const Sample reading = sample_in({in_game("load"), in_call("NtReadFile")});
    CHECK(cause_of(16, 32, awake) == Cause::allocation);
    CHECK(cause_of(31, 32, reading) == Cause::blocked);
    CHECK(cause_of(2, 0, reading) == Cause::blocked);
    CHECK(cause_of(2, 0, awake) == Cause::unknown);
    // It was copying from the system's cache.
    CHECK(cause_of(47, 0, reading) == Cause::allocation);
    CHECK(cause_of(47, std::nullopt, awake) == Cause::unknown);
}

TEST_CASE("a slow wait is put down to a rival only if that left no core free") {
    Explained explain;
    explain.core_uses = {
        {.in_wait = true, .window_ns = ms(10), .rival_ns = ms(9), .rival_name = {"indexer"}}};
    CHECK(!explain(Cause::present, 16, 16, {}).answer.culprit);
    explain.core_uses[0].were_cores_full = true;
    const auto found = explain(Cause::present, 16, 16, {});
    CHECK(must(found.answer.culprit).process == "indexer");
    CHECK(found.answer.origin == detail::Origin::system);
    CHECK(found.answer.confidence == Confidence::medium);
}

TEST_CASE("a lost core is put down to a CPU limit if that held the game for most of the time") {
    Explained explain;
    explain.throttled_ns = ms(7);
    CHECK(explain(Cause::preempted, 0, 0, {}).answer.mechanism == Mechanism::none);
    explain.throttled_ns = ms(9);
    const auto found = explain(Cause::preempted, 0, 0, {});
    CHECK(found.answer.mechanism == Mechanism::throttled);
    CHECK(found.answer.origin == detail::Origin::system);
    CHECK(explain(Cause::gpu, 0, 16, {}).answer.mechanism == Mechanism::throttled);
    CHECK(explain(Cause::cpu, 16, 0, {}).answer.mechanism == Mechanism::none);
    const Sample nap = sample_in({in_game("nap"), in_call("nanosleep")});
    CHECK(explain(Cause::blocked, 0, 12, {nap, nap, nap}).answer.mechanism == Mechanism::sleep);
}

TEST_CASE("a slow wait is put down to the party that it was seen to wait for most") {
    const auto in_wait = [](const char* call, double time_ms) {
        Sample sample = sample_in({in_game("present"), in_call(call)});
        sample.in_wait = true;
        sample.weight_ns = ms(time_ms);
        return sample;
    };
    const auto for_thread = [&](std::uint64_t id, ShortName name) {
        Sample sample = in_wait("futex", 1);
        sample.awaited = {SystemThreadId{id}, false, name};
        return sample;
    };
    const auto for_display = [&](double time_ms) {
        Sample sample = in_wait("poll", time_ms);
        sample.peer = {"Xorg"};
        return sample;
    };
    const auto culprit_of = [](std::vector<Sample> samples) {
        return Explained()(Cause::present, 8, 8, std::move(samples)).answer.culprit;
    };
    Sample running = sample_in({in_game("present")});
    running.in_wait = true;
    CHECK(must(culprit_of({in_wait("futex", 6), for_thread(7, {"llvmpipe-0"}), running,
                           for_thread(8, {"llvmpipe-1"}), for_display(1)}))
              .thread == "llvmpipe-1");
    CHECK(must(culprit_of({for_display(6), for_display(1), for_display(1)})).process == "Xorg");
    CHECK(must(culprit_of({in_wait("futex", 6), in_wait("futex", 2), for_thread(7, {"llvmpipe-0"}),
                           for_display(2.5)}))
              .process == "Xorg");
    // Only the last moment of this wait was seen.
    CHECK(!culprit_of({for_display(8), for_display(0.3)}));
}
