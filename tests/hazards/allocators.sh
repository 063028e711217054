#!/usr/bin/env bash
# allocators.sh CASE ARGUMENT...: perfring::heap beside other allocators, checks and sanitizers.
source "$(dirname "$0")/../e2e/screen.sh" "$2"
engine=$(cd "$OLDPWD" && cd "$(dirname "$0")/../../engine" && pwd)

# Each test case has a process of its own, as under ctest.
preloaded() { # TEST-PROGRAM LIBRARY FILTER LEAST-CASES
    LD_PRELOAD=$2 grep -qF "$2" /proc/self/maps || { echo "There is no $2." && exit 77; }
    local names_only=(--list-tests --verbosity quiet) # in Catch2 3
    [[ $("$1" --help) != *--list-test-names-only* ]] || names_only=(--list-test-names-only)
    { "$1" -# "${names_only[@]}" "$3" || true; } >cases.list
    (($(wc -l <cases.list) >= $4)) || fail "the heap's tests were not found"
    while read -r name; do
        LD_PRELOAD=$2 "$1" "${name//,/\\,}" >output.txt 2>&1 || fail "$name"
    done <cases.list
}

build_game() { # COMPILER FLAG...
    command -v "$1" >/dev/null || { echo "There is no $1." && exit 77; }
    cat >game.cpp <<END
#include <cstdio>
int main(int count, char** words) {
    volatile char* const block = new char[words[1][0] - '0' + 10];
    block[words[2][0] - '0' + 10] = 1;
    delete[] block;
    return std::puts("played") < 0;
}
END
    # The heap's own source gets the game's flags, as it does in a game's build.
    "$@" -std=c++20 -I"$engine/include" -I"$engine/src" game.cpp "$engine/src/heap/operators.cpp" "$core" -o game
}

fortified() { # CORE-LIBRARY
    core=$1
    build_game clang++-19 -O2 -Wp,-D_FORTIFY_SOURCE=3
    ./game 6 5 >output.txt 2>&1 || fail "new was refused"
    ! grep -rn -- -U_FORTIFY_SOURCE "$engine"/CMakeLists.txt "$engine"/cmake || fail "the checks are turned off"
}

sanitized() { # CORE-LIBRARY
    core=$1
    build_game g++ -O1 -fsanitize=address
    run=(setarch -R)
    setarch -R true 2>/dev/null || run=(env)
    "${run[@]}" ./game 6 5 >output.txt 2>&1 || fail "a write inside the block was reported"
    for size in 6 3; do
        ! "${run[@]}" ./game $size $size >output.txt 2>&1 && grep -q heap-buffer-overflow output.txt ||
            fail "one byte past 1$size was not reported"
    done
}

"$@"
