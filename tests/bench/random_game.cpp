#include "random_game.hpp"

#include "stutter.hpp"

#include <SDL_opengl.h>

#include <algorithm>
#include <list>
#include <utility>

namespace bench {
namespace {

using Clock = std::chrono::steady_clock;
using namespace std::chrono_literals;

void spin(Time time) {
    demo::overdo([] {}, time);
}

// Each fault has a function of its own, for a stack to be judged by.
void slow_function(Time time) {
    spin(time);
}

void untracked_work(Time time) {
    spin(time);
}

void burst_of_calls(const std::string& name, Time each, Time time) {
    demo::overdo([&] { perfring::span(name, [&] { spin(each); }); }, time);
}

void allocation_storm(Time time) {
    demo::overdo([] { const std::list<std::string> garbage(200, std::string(40, 'x')); }, time);
}

void draw_layers(long count) {
    glEnable(GL_BLEND);
    glBlendFunc(GL_SRC_ALPHA, GL_ONE_MINUS_SRC_ALPHA);
    glColor4f(1, 1, 1, 0.1F);
    for (long layer = 0; layer < count; ++layer) {
        glRectf(-1, -1, 1, 1);
    }
}

} // namespace

RandomGame::RandomGame(std::uint64_t seed, perfring::Profiler& profiler,
                       perfring::SdlOverlay& overlay, demo::PackFile& pack)
    : random_(seed), profiler_(profiler), overlay_(overlay), pack_(pack),
      usual_busy_(2ms + Time(random_() % 4'000'000)), worker_([this] {
          for (;;) {
              {
                  PERFRING_WAIT("idle");
                  started_.acquire();
              }
              if (!job_) {
                  return;
              }
              job_();
              finished_.release();
          }
      }) {
    main_ = grow("f", 8 + random_() % 50, usual_busy_ - 500us);
    jobs_ = grow("job", 2 + random_() % 8, 500us);
    for (int attempt = 0; attempt < 2; ++attempt) {
        const Clock::time_point start = Clock::now();
        draw_layers(32);
        glFinish();
        layer_time_ = (Clock::now() - start) / 32;
    }
}

RandomGame::~RandomGame() {
    start_on_worker(nullptr);
    worker_.join();
}

RandomGame::Tree RandomGame::grow(const std::string& prefix, std::size_t size, Time total) {
    Tree tree;
    Time weights{};
    for (std::size_t index = 0; index < size; ++index) {
        // A few nodes take most of the time, as in a real game.
        const auto weight = static_cast<long>(1 + random_() % 10);
        Node node{prefix + std::to_string(index), {}, Time(weight * weight * weight)};
        node.path = node.name;
        if (index > 0) {
            Node& parent = tree[random_() % index];
            parent.children.push_back(index);
            node.path = parent.path + "/" + node.name;
        }
        weights += node.work;
        tree.push_back(node);
    }
    for (Node& node : tree) {
        node.work = total * node.work.count() / weights.count();
    }
    return tree;
}

Fault RandomGame::choose(Kind kind, double frames) {
    const Tree& tree = kind == Kind::worker ? jobs_ : main_;
    const Time frame = std::chrono::duration_cast<Time>(FRAME * frames);
    return {kind, random_() % tree.size(), frame - (kind == Kind::limiter ? FRAME : usual_busy_)};
}

std::string RandomGame::guilty_path(const Fault& fault) const {
    switch (fault.kind) {
    case Kind::worker:
        return jobs_[fault.place].path;
    case Kind::lock:
        return "save";
    case Kind::overdraw:
        return "present";
    case Kind::limiter:
        return "limiter";
    case Kind::untracked:
        return "(untracked)";
    default:
        return main_[fault.place].path;
    }
}

void RandomGame::start_on_worker(std::function<void()> job) {
    job_ = std::move(job);
    started_.release();
}

void RandomGame::misbehave(const Fault& fault) {
    switch (fault.kind) {
    case Kind::slow:
    case Kind::worker:
        slow_function(fault.time);
        break;
    case Kind::alloc:
        allocation_storm(fault.time);
        break;
    case Kind::faults:
        demo::overdo(demo::touch_fresh_memory, fault.time);
        break;
    case Kind::io:
        demo::overdo([&] { pack_.read_cold(); }, fault.time);
        break;
    case Kind::sleep:
        std::this_thread::sleep_for(fault.time);
        break;
    case Kind::rival:
        demo::wait_out_a_rival(fault.time);
        break;
    case Kind::lock: {
        start_on_worker([&] {
            PERFRING_SPAN("save");
            const std::scoped_lock held(lock_);
            locked_.release();
            spin(fault.time);
        });
        locked_.acquire();
        const std::scoped_lock wanted(lock_);
        finished_.acquire();
        break;
    }
    default:
        return;
    }
    fault_ended = Clock::now();
}

// NOLINTNEXTLINE(misc-no-recursion): it is a call tree
void RandomGame::run(const Tree& tree, std::size_t node, const std::optional<Fault>& fault) {
    const bool here =
        fault && fault->place == node && (fault->kind == Kind::worker) == (&tree == &jobs_);
    if (here && fault->kind == Kind::calls) {
        burst_of_calls(tree[node].name, std::max<Time>(tree[node].work, 20us), fault->time);
        fault_ended = Clock::now();
    }
    PERFRING_SPAN_DYNAMIC(tree[node].name);
    spin(tree[node].work * static_cast<long>(85 + random_() % 31) / 100);
    if (here) {
        misbehave(*fault);
    }
    for (const std::size_t child : tree[node].children) {
        run(tree, child, fault);
    }
}

void RandomGame::draw(Time overdraw) {
    {
        PERFRING_SPAN("draw");
        PERFRING_GPU_SPAN("scene");
        draw_layers(1 + overdraw / layer_time_);
    }
    overlay_.draw();
    PERFRING_WAIT("present");
    glFinish();
}

void RandomGame::play_frame(const std::optional<Fault>& fault) {
    const auto time_of = [&](Kind kind) {
        return fault && fault->kind == kind ? fault->time : Time();
    };
    const Clock::time_point start = Clock::now();
    profiler_.begin_frame();
    untracked_work(time_of(Kind::untracked));
    fault_ended = Clock::now();
    run(main_, 0, fault);
    {
        PERFRING_JOIN("jobs");
        start_on_worker([&] { run(jobs_, 0, fault); });
        finished_.acquire();
    }
    draw(time_of(Kind::overdraw));
    {
        PERFRING_WAIT("limiter");
        std::this_thread::sleep_until(start + FRAME + time_of(Kind::limiter));
        fault_ended = time_of(Kind::limiter) != Time() ? Clock::now() : fault_ended;
    }
    profiler_.end_frame();
}

} // namespace bench
