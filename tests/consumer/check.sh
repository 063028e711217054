#!/usr/bin/env bash
# check.sh BUILD WAY: builds games outside the checkout, one way in, plays them and reads the screen.
# Their screenshots stay in BUILD/consumers.
here=$(cd "$(dirname "$0")" && pwd)
root=$(cd "$here/../.." && pwd)
source "$here/../e2e/screen.sh"
build=$1
way=$2
mkdir -p "$build/consumers"
cp -r "$here" source
export PERFRING_OUT=reports
title=game

build_games() { # CMAKE-OPTION...
    cmake -S source -B games -G Ninja --log-level=WARNING "$@"
    cmake --build games
    # A game's files get the language that the headers need, where they are, and nothing else.
    local flags
    flags=$(grep '"command".* -c [^ ]*/source/game.cpp' games/compile_commands.json | head -n 1 | tr ' ' '\n' | grep '^-')
    if grep -vE '^-([coI]|isystem|std=gnu\+\+20|D_REENTRANT|DPERFRING_DISABLED|Wall|Wextra|Werror|Wfloat-equal|Wswitch-default|Wuseless-cast|ffast-math|fno-exceptions|fno-rtti|fvisibility=hidden)' <<<"$flags"; then
        fail "a flag leaked"
    fi
}

play() { # PROGRAM [ARGUMENT...]
    demo=$1
    start_game "${@:2}"
}

stop() { # WHAT-IT-PRINTED
    xdotool key Escape
    wait "$game" || fail "$demo did not exit cleanly"
    game=
    grep -qE "$1" output.txt || fail "$demo should print: $1"
}

see() { # PICTURE'S-NAME GEOMETRY PATTERN
    eventually "$demo shows $3" shows "$2" "$3"
    cp shot.png "$build/consumers/$way-$1.png"
}

see_hud() {
    xdotool key F3
    see "$1" "$HUD" 'p50.*fps'
}

check_game() { # PROGRAM [RENDERER]
    play "$@"
    see_hud "${2:-gl}-hud"
    xdotool key F3
    see "${2:-gl}-panel" "$TOOLBAR" 'Freeze on hitch'
    xdotool key F4
    eventually "the report is saved" grep -q report-saved errors.txt
    stop 'recorded=1 heap=1 evaluated=1 called=1'
    [ "$(identify -format %wx%h reports/*/screenshot.png)" = 1280x720 ] || fail "F4's screenshot"
    rm -r reports
}

check_compiled_out() { # PROGRAM
    play "$1"
    stop 'recorded=0 heap=0 evaluated=0 called=1'
    ! grep -qa 'a phase of the game' "$1" || fail "$1 has a span's name"
}

check_imgui_game() { # VERSION
    play games/imgui_game
    see_hud imgui
    see imgui 880x690+385+15 'over budget.*present.*snapshot'
    stop "imgui=$1"
    grep -q "own window" output.txt && ! grep -q perfring output.txt || fail "the game's settings"
}

check_c_game() { # PROGRAM
    play "$1"
    eventually "the script is blamed" grep -q '^update/quest7: ' output.txt
    xdotool key F3
    see c "$HUD" 'fps.*heap [0-9.]+ [KM]B'
    stop 'update/quest7: Frame'
}

check_old_game() { # SUSPECT
    games/old_game >output.txt
    grep -qx standard=201103 output.txt || fail "perfring::spans raised the standard"
    [ "$(grep -m 1 -x update/load/level output.txt)" = "$1" ] || fail "the C++11 game's spans"
}

check_vulkan_game() {
    play games/vulkan_game
    see_hud vulkan-hud
    xdotool key F3
    see vulkan-panel "$TOOLBAR" 'Freeze on hitch'
    stop 'gpu_frames=[1-9][0-9]* p50_ns=[1-9]'
    ! grep -i validation output.txt errors.txt || fail "Vulkan's validation layer complained"
}

# The ImGui that BUILD has, since an installed overlay fits no other.
use_imgui_of_build() {
    local prefix
    prefix=$(sed -n 's/^CMAKE_PREFIX_PATH:[A-Z]*=//p' "$build/CMakeCache.txt")
    [ ! -d "$prefix" ] || export PKG_CONFIG_PATH=$prefix/lib/pkgconfig LD_LIBRARY_PATH=$prefix/lib
}

installed() {
    use_imgui_of_build
    cmake --install "$build" --prefix "$PWD/first" >/dev/null
    mv first 'moved prefix'
    if [ -e 'moved prefix/bin/perfring' ]; then
        'moved prefix/bin/perfring-demo' --headless --frames 2 | grep '^state_hash='
        'moved prefix/bin/perfring' --version
    fi
    # A game may leave it to perfring to find SDL.
    mkdir finds_sdl
    printf '%s\n' 'cmake_minimum_required(VERSION 3.21)' 'project(game CXX)' 'find_package(perfring REQUIRED)' \
        'message(STATUS "libraries=${SDL2_LIBRARIES}")' >finds_sdl/CMakeLists.txt
    cmake -S finds_sdl -B finds_sdl/build -G Ninja -DCMAKE_PREFIX_PATH="$PWD/moved prefix" >finds_sdl.txt
    grep -q 'libraries=.*SDL2' finds_sdl.txt || fail "SDL's variables"
    build_games -DCMAKE_PREFIX_PATH="$PWD/moved prefix"
    check_game games/game
    check_game games/game software
    check_compiled_out games/shipped
    if [ -e 'moved prefix/bin/perfring-attach' ]; then
        grep -qa no-cpu-stacks games/game || fail "the game lacks perfring::stacks"
        play 'moved prefix/bin/perfring-attach' games/shipped software
        see attached "$HUD" 'p50.*fps'
        stop recorded=0
    fi
    check_imgui_game "$(pkg-config --modversion imgui)"
    check_c_game games/c_game
    check_old_game update/load/level
    [ "$(pkg-config --modversion imgui)" != 1.86 ] || check_vulkan_game
}

archive() {
    use_imgui_of_build
    cpack --config "$build/CPackConfig.cmake" -B "$PWD/packed" >/dev/null
    mkdir prefix
    tar -xf packed/perfring-*.tar.gz -C prefix --strip-components=1
    build_games -DCMAKE_PREFIX_PATH="$PWD/prefix"
    check_game games/game opengl

    local folder
    folder=$(dirname "$(find "$PWD/prefix" -name perfring-core.pc)")
    export PKG_CONFIG_PATH=$folder:${PKG_CONFIG_PATH:-} LD_LIBRARY_PATH=$folder/..:${LD_LIBRARY_PATH:-}
    local stacks=perfring-stacks
    [ -e "$folder/$stacks.pc" ] || stacks=
    c++ -std=c++20 source/game.cpp -o game $(pkg-config --cflags --libs perfring-sdl perfring-heap $stacks sdl2)
    c++ -std=c++20 source/game.cpp -o shipped $(pkg-config --cflags --libs perfring-disabled sdl2)
    cc -std=c99 source/c_game.c -o c_game $(pkg-config --cflags --libs perfring-sdl sdl2 lua5.4)
    check_game ./game opengles2
    check_compiled_out ./shipped
    check_c_game ./c_game
}

subdirectory() {
    bash "$here/../platforms/newest.sh"
    export PKG_CONFIG_PATH=$root/build/newest/lib/pkgconfig
    build_games -DPERFRING_SOURCE="$root" -DBUILD_SHARED_LIBS=ON
    [ -e games/perfring/engine/libperfring_core.so ] || fail "core should be shared"
    check_imgui_game 1.92
    check_old_game update/load/level
    check_game games/game
    check_game games/game software
}

compiled_out() {
    build_games -DPERFRING_SOURCE="$root" -DPERFRING_ENABLED=OFF
    check_compiled_out games/game
    check_old_game ''
    play games/imgui_game
    stop imgui=
    play games/c_game
    xdotool key Escape
    wait "$game" || fail "the C game did not exit cleanly"
    game=
}

guide() {
    mkdir repository mine
    cp -r "$root"/{CMakeLists.txt,engine,overlay} repository
    git -C repository init -q -b main
    git -C repository add .
    git -C repository -c user.name=test -c user.email=test@example.invalid commit -qm copy
    first_block() { awk -v fence="\`\`\`$1" '$0 == fence {on = 1; next} on && /^```/ {exit} on' "$root/docs/guide.md"; }
    first_block cpp >mine/main.cpp
    first_block cmake | sed "s,PERFRING_URL,file://$PWD/repository," >mine/CMakeLists.txt
    cmake -S mine -B mine/build -G Ninja
    cmake --build mine/build
    PERFRING_TRACE=trace.jsonl play mine/build/game
    see_hud hud
    eventually "the stutter is found" \
        grep -qs '"suspect":"update/load_level".*"cause":"blocked"' trace.jsonl
    xdotool key F3
    see panel "$TOOLBAR" 'Freeze on hitch'
}

"$way"
