#!/usr/bin/env bash
# platforms.sh PLATFORM...: builds and tests for windows, arm64 or clang. `./run test` has built the
# default preset, whose program reads what they write.
set -euo pipefail
cd "$(dirname "$0")/../.."

check() { # PRESET
    cmake --preset "$1" --log-level=WARNING >/dev/null
    cmake --build --preset "$1" --parallel "$(nproc)"
    ctest --preset "$1" --parallel "$(nproc)"
}

# Libraries that are only headers, and so serve any platform.
gather_portable() {
    local root=build/portable/usr
    mkdir -p $root/{include,lib/cmake/Catch2,share/cmake}
    cp -ru /usr/include/{catch2,nlohmann,stb} $root/include
    # Debian's package of Catch2 also names a library that is for this processor.
    cp -u /usr/lib/cmake/Catch2/Catch{,AddTests}.cmake $root/lib/cmake/Catch2
    cp -u tests/platforms/Catch2Config.cmake $root/lib/cmake/Catch2
    cp -ru /usr/share/cmake/nlohmann_json $root/share/cmake
}

test_windows() (
    gather_portable
    local runtime
    runtime=$(dirname "$(x86_64-w64-mingw32-g++-posix -print-libgcc-file-name)")
    export WINEPREFIX=$PWD/build/wine WINEDEBUG=-all WINEDLLOVERRIDES='mscoree=;mshtml=' DISPLAY= LC_ALL=C.UTF-8
    export WINEPATH="$runtime;/usr/x86_64-w64-mingw32/lib;$PWD/build/windows-dll/engine"
    # Kept up, or each test would start Windows anew.
    mkdir -p "$WINEPREFIX"
    trap 'wineserver -k' EXIT
    wineserver -p >/dev/null 2>&1
    wineboot >/dev/null 2>&1
    check windows
    check windows-dll
)

test_arm64() {
    gather_portable
    check arm64
}

test_clang() {
    bash tests/platforms/newest.sh || [ $? = 77 ]
    check clang
}

for platform in "$@"; do
    "test_$platform"
done
