#!/usr/bin/env bash
# Installs a build, moves the prefix, and builds games against it and against the source.
set -euo pipefail
here=$(cd "$(dirname "$0")" && pwd)
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cmake --install "$1" --prefix "$scratch/first" >/dev/null
cd "$scratch"
mv first 'moved prefix'
cp -r "$here" source
export SDL_VIDEODRIVER=offscreen

'moved prefix/bin/perfring-demo' --headless --frames 2 | grep '^state_hash='
'moved prefix/bin/perfring' --version

cmake -S source -B installed -G Ninja -DCMAKE_PREFIX_PATH="$PWD/moved prefix"
cmake --build installed
[ "$(installed/game)" = 'frames=5 heap=1 evaluated=5 called=5' ]
[ "$(installed/shipped)" = 'frames=0 heap=0 evaluated=0 called=5' ]

cmake -S source -B off -G Ninja -DPERFRING_SOURCE="$here/../.." -DPERFRING_ENABLED=OFF
cmake --build off
[ "$(off/game)" = 'frames=0 heap=0 evaluated=0 called=5' ]
grep -qa 'a phase of the game' installed/game
if grep -qa 'a phase of the game' off/game; then
    exit 1
fi
