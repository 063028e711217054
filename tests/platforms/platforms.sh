#!/usr/bin/env bash
# platforms.sh PLATFORM...: builds and tests for windows, arm64, clang or libcxx. `./run test` has built the
# default preset, whose program reads what they write.
set -euo pipefail
cd "$(dirname "$0")/../.."

check() { # PRESET [COMMAND TO RUN UNDER...]
    cmake --preset "$1" --log-level=WARNING >/dev/null
    "${@:2}" cmake --build --preset "$1" --parallel "$(nproc)"
    "${@:2}" ctest --preset "$1" --parallel "$(nproc)"
}

# Libraries that are only headers, and so serve any platform.
gather_portable() {
    local root=build/portable/usr
    mkdir -p $root/{include,lib/cmake/Catch2,share/cmake}
    cp -ru /usr/include/{catch2,nlohmann,stb,CLI,glm,imgui,simdjson*} $root/include
    # SDL's one header that says what Linux has is replaced.
    mkdir -p $root/include/SDL2
    find /usr/include/SDL2 -name '*.h' ! -name SDL_config.h -exec cp -ut $root/include/SDL2 {} +
    cp -u tests/platforms/SDL_config.h $root/include/SDL2
    # Debian's package of Catch2 also names a library that is for this processor.
    cp -u /usr/lib/cmake/Catch2/Catch{,AddTests}.cmake $root/lib/cmake/Catch2
    cp -u tests/platforms/Catch2Config.cmake $root/lib/cmake/Catch2
    cp -ru /usr/share/cmake/nlohmann_json $root/share/cmake
}

test_windows() (
    gather_portable
    local runtime
    runtime=$(dirname "$(x86_64-w64-mingw32-g++-posix -print-libgcc-file-name)")
    export WINEPREFIX=$PWD/build/wine WINEDEBUG=-all,err+virtual WINEDLLOVERRIDES='mscoree=;mshtml=' DISPLAY= LC_ALL=C.UTF-8
    export WINEPATH="$runtime;/usr/x86_64-w64-mingw32/lib;$PWD/build/windows-dll/engine"
    # Debian's Wine does not reserve the address of Windows's shared data. Linux puts the heap there
    # once in some thousands of starts, which then fail, unless addresses are not randomised.
    local fixed_addresses=(setarch -R)
    setarch -R true 2>/dev/null || fixed_addresses=(env)
    # Kept up, or each test would start Windows anew.
    mkdir -p "$WINEPREFIX"
    trap 'wineserver -k' EXIT
    wineserver -p >/dev/null 2>&1
    "${fixed_addresses[@]}" wineboot >/dev/null 2>&1
    check windows "${fixed_addresses[@]}"
    # What cannot be linked is compiled all the same.
    ninja -C build/windows -t targets all | grep -oP '^(engine|overlay|demo)/[^:]*\.(obj|res)(?=:)' |
        xargs cmake --build build/windows --parallel "$(nproc)" --target
    bash tests/platforms/windows_units.sh
    check windows-dll "${fixed_addresses[@]}"
)

test_arm64() {
    gather_portable
    check arm64
}

test_clang() {
    bash tests/platforms/newest.sh || [ $? = 77 ]
    check clang
}

test_libcxx() {
    gather_portable
    check libcxx
}

for platform in "$@"; do
    "test_$platform"
done
