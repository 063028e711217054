#!/usr/bin/env bash
# compat.sh COMMAND...: runs it on sdl2-compat, which is the SDL2 of Arch and Fedora. That and SDL3,
# which it stands on, come from conda-forge. So the exit status is 77 without micromamba.
set -euo pipefail
build=$(cd "$(dirname "$0")/../.." && pwd)/build
if [ ! -d "$build/sdl3" ]; then
    command -v micromamba >/dev/null || { echo "There is no micromamba, so SDL3 and sdl2-compat are not tested." && exit 77; }
    micromamba create -q -y -p "$build/compat-conda" -c conda-forge 'sdl2>=2.32.52' 'sdl3>=3.4'
    # Only these: its OpenGL and X11 must not take the place of the system's.
    mkdir -p "$build"/{compat,sdl3.part/{include,lib/cmake/SDL3}}
    (
        cd "$build/compat-conda"
        cp -L lib/lib{SDL2-2.0.so.0,SDL3.so.0,iconv.so.2} ../compat
        cp -P lib/lib{SDL3,iconv}.so* ../sdl3.part/lib
        cp -r include/SDL3 ../sdl3.part/include
        cp lib/cmake/SDL3/SDL3{Config,headers,shared}* ../sdl3.part/lib/cmake/SDL3
    )
    mv "$build/sdl3.part" "$build/sdl3"
fi
export LD_LIBRARY_PATH=$build/compat${LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH}
exec "$@"
