#include "os/code_kind.hpp"
#include "stacks/linux/proc_text.hpp"
#include "stacks/names.hpp"
#include "support/rig.hpp"

using namespace perfring::detail::stacks;

TEST_CASE("a function is called what a person would call it") {
    for (const auto& [demangled, name] : std::vector<std::pair<const char*, const char*>>{
             {"inflate", "inflate"},
             {"__libc_read", "read"},
             {"load.part.0", "load"},
             {"game::Level::load(std::vector<int, std::allocator<int> > const&) const",
              "game::Level::load"},
             {"game::Level::name[abi:cxx11]() const &", "game::Level::name"},
             {"(anonymous namespace)::spin(int) [clone .isra.0]", "spin"},
             {"char const* game::find<int, 3>(void (*)(int))", "game::find"},
             {"std::__cxx11::list<int>::~list()", "std::list::~list"},
             {"operator new[](unsigned long)", "operator new[]"},
             {"bool game::operator< <int>(A<int>, A<int>)", "game::operator<"},
             {"game::Grid::operator()(int) const", "game::Grid::operator()"},
             {"game::Handle::operator->() const", "game::Handle::operator->"},
             {"game::Handle::operator bool() const", "game::Handle::operator bool"},
             {"game::Tree<&(operator<(A, A))>::walk()", "game::Tree::walk"},
             {"game::tick(float)::{lambda(int)#2}::operator()(int) const", "game::tick::lambda"},
             {"decltype (({parm#1}>{parm#2})) game::most<int>(int, int)", "game::most"},
             {"non-virtual thunk to game::Door::open()", "game::Door::open"},
             {"game::`anonymous namespace'::spin", "game::spin"},
             {"std::vector<int,std::allocator<int> >::_Emplace_reallocate<int const &>",
              "std::vector::_Emplace_reallocate"},
             {"`game::tick'::`2'::<lambda_1>::operator()", "game::tick::lambda"},
             {"game::each<<lambda_7f3a> >", "game::each"},
             {"cut<short(", "cut"},
             {"", ""}}) {
        CHECK(short_function_name(demangled) == name);
    }
}

TEST_CASE("the system's libraries are no game's, in Steam's container or on Nix") {
    using enum perfring::detail::os::CodeKind;
    using perfring::detail::os::code_kind_of;
    CHECK(code_kind_of("/run/host/usr/lib64/libxcb.so.1") == library);
    CHECK(code_kind_of("/nix/store/1a2b-zstd-1.5.6/lib/libzstd.so.1") == library);
    CHECK(code_kind_of("/nix/store/1a2b-mesa-24.2/lib/dri/iris_dri.so") == driver);
    CHECK(code_kind_of("/nix/store/1a2b-game-1.0/share/game/ai.so") == game);
}

TEST_CASE("a thread's files say what it is blocked in") {
    const BlockedCall read =
        must(parse_blocked_call("0 0x7 0x10 0x1 0x0 0x0 0x0 0x7ffe10 0x7f2a9d\n"));
    CHECK(read.number == 0);
    CHECK(read.arguments[0] == 7);
    CHECK(read.stack_pointer == 0x7ffe10);
    CHECK(read.program_counter == 0x7f2a9d);
    const BlockedCall fault = must(parse_blocked_call("-1 0x7ffe10 0x401000\n"));
    CHECK(fault.number == -1);
    CHECK(fault.program_counter == 0x401000);
    for (const char* const none : {"running\n", "", "-1 0x0 0x0\n", "0 0x7"}) {
        CHECK(!parse_blocked_call(none));
    }
    const ThreadStatus status =
        parse_thread_status(
            "Name:\tSigBlk:\nState:\tR (running)\nSigPnd:\t00\nSigBlk:\t0000000000400400\n")
            .value_or(ThreadStatus{});
    CHECK(status.blocked_signals == 0x400400U);
    CHECK(status.is_running);
    CHECK(!parse_thread_status("State:\tS (sleeping)\nSigBlk:\t00\n").value_or(status).is_running);
    CHECK(!parse_thread_status("Name:\tgame\n"));
}

TEST_CASE("the list of mappings gives the code, whatever its files are called") {
    const std::vector<CodeMapping> code =
        parse_code_mappings("1000-2000 r--p 00000000 fe:00 12     /games/my game/run\n"
                            "2000-3000 r-xp 00001000 fe:00 12     /games/my game/run (deleted)\n"
                            "2000-3000 r-xp 00001000 fe:00 12     /games/my game/run (deleted)\n"
                            "7000-9000 rwxp 00000000 00:00 0 \n");
    REQUIRE(code.size() == 2);
    CHECK(code[0].path == "/games/my game/run");
    CHECK(code[0].deleted);
    CHECK(code[0].file_offset == 0x1000);
    CHECK(code[0].inode == 12);
    CHECK(code[1].path.empty());
    CHECK(code[1].end == 0x9000);
}

TEST_CASE("a blocked thread's file is named without its folder") {
    CHECK(short_file_name("/home/someone/level 3.pak (deleted)") == "level 3.pak");
    CHECK(short_file_name("socket:[8123]") == "socket");
    CHECK(short_file_name("anon_inode:[eventfd]") == "eventfd");
    CHECK(short_file_name("anon_inode:sync_file") == "sync_file");
}

TEST_CASE("a task's name may have brackets and spaces") {
    const std::string fields =
        " 1 1 1 0 -1 4194560 1 0 0 0 5 3 0 0 20 0 1 0 7 1 2 3 4 5 6 0 0 0 0 0 0 0 0 0 17 11 0 0\n";
    const auto task = must(detail::stacks::parse_task_state("42 (a) R (b) R" + fields));
    CHECK(task.is_running);
    CHECK(task.core == 11);
    const std::string sleeping = "42 (a) R (b) S" + fields;
    CHECK(must(detail::stacks::parse_task_state(sleeping)).name == "a) R (b");
    CHECK(!must(detail::stacks::parse_task_state(sleeping)).is_running);
    CHECK(!detail::stacks::parse_task_state("42 (cut short) R 1 1"));
}

TEST_CASE("a CPU limit is looked for in the process's cgroup and in each one around it") {
    CHECK(cpu_stat_files("0::/games/a:b\n") == Strings{"/sys/fs/cgroup/games/a:b/cpu.stat",
                                                       "/sys/fs/cgroup/games/cpu.stat",
                                                       "/sys/fs/cgroup/cpu.stat"});
    CHECK(cpu_stat_files("3:cpuset:/other\n2:cpuacct,cpu:/\n") ==
          Strings{"/sys/fs/cgroup/cpu/cpu.stat"});
    CHECK(parse_throttled_ns("nr_periods 9\nnr_throttled 1\nthrottled_usec 250\n") == 250'000U);
    CHECK(parse_throttled_ns("nr_periods 9\nnr_throttled 1\nthrottled_time 250\n") == 250U);
    CHECK(!parse_throttled_ns("nr_periods 0\nnr_throttled 0\nthrottled_usec 0\n"));
}

TEST_CASE("an OpenGL loader's variable gives the name of its function") {
    for (const char* const variable :
         {"glad_glFinish", "__glewFinish@GLEW_2.2", "epoxy_glFinish", "qglFinish", "glFinish"}) {
        CHECK(gl_function_of_variable(variable) == "glFinish");
    }
    CHECK(gl_function_of_variable("global_hook").empty());
}
