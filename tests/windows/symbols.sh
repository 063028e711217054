#!/usr/bin/env bash
# symbols.sh STUCK_GAME PERFRING NAME_OFFSET LIBRARY...: the game has DWARF, and is built here again with a PDB.
tests=$(cd "$(dirname "$0")/.." && pwd)
source "$tests/e2e/screen.sh"
perfring=$2
name_offset=$3

play() { # PROGRAM
    rm -f slow.jsonl
    PERFRING_TRACE=slow.jsonl wine "$1" slow
    expect 0 output '"hitches"' report --json slow.jsonl
}
gives_lines() { # PROGRAM
    play "$1"
    grep -qE '"function":"(game::)?find_path","file":"stuck_game.cpp","line":4[12],' output.txt || fail "the line in $1"
}
names() { # FOLDER TEXT
    wine "$name_offset" "$1" game.exe "$id" "$offset" >named.txt
    grep -qE "$2" named.txt || fail "$1 should give: $2"
}

gives_lines "$demo"

mkdir built shipped kept other
gcc=$(dirname "$(x86_64-w64-mingw32-g++-posix -print-libgcc-file-name)")
clang=(clang++-19 --target=x86_64-w64-mingw32)
"${clang[@]}" -std=c++20 -O1 -g -gcodeview -nostdinc++ -isystem"$gcc"/include/c++{,/x86_64-w64-mingw32} \
    -I"$tests"/../engine/{include,src} -c "$tests/windows/stuck_game.cpp" -o game.o
link() { # FOLDER [FLAG...]
    "${clang[@]}" -fuse-ld=lld-19 -L"$gcc" game.o "${@:2}" "${libraries[@]}" -pthread -s \
        -Wl,-u,perfring_stacks_are_linked -Wl,--pdb="$1/game.pdb" -o "$1/game.exe"
}
libraries=("${@:4}")
link built
link other -Wl,--stack,4000000
# The PDB is found beside the program, when it is no longer where it was linked.
mv built/* kept
gives_lines kept/game.exe

cp kept/game.exe shipped
play shipped/game.exe
place=$(grep -oE '"function":"game\.exe\+0x[0-9a-f]+"' output.txt | head -n 1) || fail "an offset without the PDB"
offset=$((0x$(grep -oE '[0-9a-f]+"$' <<<"$place" | tr -d '"')))
id=$(head -n 1 slow.jsonl | grep -oP '"build_id":"\K[0-9a-f]{33}') || fail "the build id"
names kept 'game::find_path stuck_game.cpp:4[01]'
names shipped 'game.exe is that build, but is stripped'
names other 'game.pdb is another build'
