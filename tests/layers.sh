#!/usr/bin/env bash
# Holds every #include to the layers in docs/architecture.md, and rejects any cycle between folders.
set -euo pipefail
cd "$(dirname "$0")/.."

# What each folder may include, besides itself, the public headers and the system's. A name in
# capitals is a dependency. A folder that is not listed may not exist.
declare -A allowed=(
    [engine/include/perfring]=""
    [base]=""
    [os]="base"
    [os/posix]="base os"
    [os/linux]="base os"
    [os/other_unix]="base os"
    [os/windows]="base os"
    [model]="base os"
    [heap]="base os"
    [malloc]="heap"
    [latency]="base os"
    [budget]="base os"
    [lanes]="base os model heap"
    [analysis]="base os model"
    [trace]="base os model heap latency"
    [recorder]="base os model heap latency lanes analysis trace"
    [c]="base os lanes"
    [disabled]=""
    [stacks]="base os model heap lanes analysis trace recorder"
    [stacks/linux]="base os heap lanes analysis stacks LIBDW"
    [stacks/windows]="base os os/windows lanes recorder stacks"
    [report]="base os model budget analysis trace STB"
    [report/picture]="base os model report STB"
    [report/page]="base analysis trace report"
    [report/save]="base os model trace recorder report report/picture"
    [read]="base model analysis trace report PARSERS"
    [bench]="base os budget trace report JSON"
    [bench/compare]="base model budget analysis trace report report/picture bench"
    [playtest]="base analysis trace report report/page bench/compare"
    [engine/cli]="base os budget trace stacks report report/page report/picture report/save bench bench/compare playtest CLI11"
    [engine/cli/posix]="engine/cli"
    [engine/cli/windows]="os os/windows engine/cli"

    [overlay/include/perfring]=""
    [ui/layout]="base"
    [ui/draw]="base report IMGUI"
    [ui/hud]="base model report ui/draw"
    [ui/panel]="base model budget analysis trace report ui/layout ui/draw"
    [host]="base os heap recorder report report/picture report/save ui/layout ui/draw ui/hud ui/panel IMGUI"
    [gl]="base model lanes host"
    [sdl2]="base host SDL"
    [sdl3]="base host SDL"
    [sdl]="base os heap host gl sdl2 sdl3"
    [overlay/c]="c"
    [overlay/disabled]=""
    [overlay/attach]="base os model heap trace recorder report engine/cli"
    [overlay/attach/shim]="overlay/attach VULKAN"
    [overlay/attach/overlay]="base os model trace recorder host gl sdl overlay/attach XCB"
    [overlay/viewer]="base os report report/picture engine/cli ui/draw ui/panel host gl sdl CLI11"

    [demo/src]="CLI11 GLM SDL"
    [demo/src/posix]="demo/src"
    [demo/src/windows]="demo/src"
)

# Sets `folder` to a file's folder, as it is named above.
find_folder() { # FILE
    folder=${1%/*}
    folder=${folder#engine/src/}
    case $folder in
    overlay/src/c | overlay/src/disabled) folder=overlay/${folder##*/} ;; # the engine has these too
    *) folder=${folder#overlay/src/} ;;
    esac
}

# Sets `folder` to what an include refers to, or to nothing if anyone may include it.
find_included() { # INCLUDING-FILE INCLUDE
    folder=
    case $2 in
    '<SDL'*) folder=SDL ;;
    '<xcb/'*) folder=XCB ;;
    '<vulkan/'*) folder=VULKAN ;;
    '<imgui'*) folder=IMGUI ;;
    '<GL'* | '<EGL'*) folder=OPENGL ;;
    '<glm/'*) folder=GLM ;;
    '<stb'*) folder=STB ;;
    '<simdjson'* | '<zlib.h>') folder=PARSERS ;;
    '<nlohmann/'*) folder=JSON ;;
    '<CLI/'*) folder=CLI11 ;;
    '<elfutils/'* | '<'*elf.h'>' | '<dwarf.h>') folder=LIBDW ;;
    '"'*.inc'"') ;; # embedded by the build
    '"'*)
        local root
        for root in "${1%/*}" engine/src overlay/src engine/cli; do
            if [ -f "$root/${2//\"/}" ]; then
                find_folder "$(realpath -s --relative-to=. "$root/${2//\"/}")"
                return
            fi
        done
        folder="$2, which does not exist"
        ;;
    esac
}

status=0
fail() {
    echo "$*" >&2
    status=1
}

while IFS=: read -r file include; do
    find_folder "$file"
    own=$folder
    find_included "$file" "$include"
    if [[ ! -v allowed[$own] ]]; then
        fail "$file: add $own to the list in $0"
    elif [[ -n $folder && $folder != "$own" && " ${allowed[$own]} " != *" $folder "* ]]; then
        fail "$file: $own may not include $folder"
    fi
done < <(grep -roP '^\s*#\s*include\s*\K[<"][^>"]+[>"]' --include='*.[ch]' --include='*.[ch]pp' engine overlay demo)

for own in "${!allowed[@]}"; do
    for folder in ${allowed[$own]}; do
        echo "$own $folder"
    done
done | tsort >/dev/null || fail "the list in $0 allows a cycle"

forbid() { # PATTERN WHY FILE...
    ! grep -rnP "^#include $1" "${@:3}" || fail "$2"
}
forbid '"recorder/(?!extensions|frame_sink|stack_source)' "only recorder/ may see inside the Recorder" \
    engine overlay --exclude-dir=recorder
forbid '(<(SDL|perfring)|"(?!os/quiet_write)[a-z]+/)' "the shim needs only the C library" \
    overlay/attach/{shim/*.?pp,protocol.hpp} engine/src/os/quiet_write.hpp
forbid '<[^c]' "span.hpp must stay tiny" engine/include/perfring/span.hpp
! grep -rnF '.string()' engine overlay demo --exclude-dir={linux,posix,attach} ||
    fail "on Windows that is not UTF-8; use utf8_of() and path_of()"
exit $status
