#!/usr/bin/env bash
# Puts conda-forge's Dear ImGui 1.92 and Catch2 3 in build/newest. Exit status 77 without micromamba.
set -euo pipefail
cd "$(dirname "$0")/../.."
[ ! -d build/newest ] || exit 0
if ! command -v micromamba >/dev/null; then
    echo "There is no micromamba, so Dear ImGui 1.92 and Catch2 3 are not tested." >&2
    exit 77
fi
micromamba create -q -y -p "$PWD/build/conda" -c conda-forge 'imgui=1.92' 'catch2=3'

# Only these: its SDL and OpenGL must not take the place of the system's.
mkdir -p build/newest.part/{include,lib/cmake,lib/pkgconfig}
cd build/conda
cp -r include/{catch2,im*.h} ../newest.part/include
cp -rP lib/lib{imgui,Catch2*,glfw,vulkan,stdc++,gcc_s}.so* ../newest.part/lib
cp -r lib/cmake/Catch2 ../newest.part/lib/cmake
cat >../newest.part/lib/pkgconfig/imgui.pc <<'END'
prefix=${pcfiledir}/../..
Name: imgui
Description: Dear ImGui
Version: 1.92
Cflags: -I${prefix}/include
Libs: -L${prefix}/lib -limgui -Wl,--allow-shlib-undefined
END
mv ../newest.part ../newest
