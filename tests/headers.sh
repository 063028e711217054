#!/usr/bin/env bash
# headers.sh COMPILER: compiles each public header alone, and core, with no exceptions and no RTTI.
set -euo pipefail
compiler=$1
cd "$(dirname "$0")/.."

check() {
    "$compiler" -std=c++20 -fsyntax-only -fno-exceptions -fno-rtti -Wall -Wextra -Werror \
        -Iengine/include -Ioverlay/include "$@"
}
for header in {engine,overlay}/include/perfring/*.hpp; do
    echo "#include <perfring/${header##*/}>" | check -x c++ -
done
for header in {engine,overlay}/include/perfring/*.h; do
    echo "#include <perfring/${header##*/}>" |
        "$compiler" -x c -std=c99 -pedantic -fsyntax-only -Wall -Wextra -Werror -Iengine/include -Ioverlay/include -
done
for source in engine/src/{base,os,os/posix,model,heap,latency,budget,lanes,analysis,trace,recorder,c}/*.cpp; do
    [[ $source == */operators.cpp ]] || echo "#include \"$source\""
done | check -Iengine/src -x c++ -
for source in engine/src/os/{linux,other_unix}/*.cpp; do
    check -Iengine/src "$source"
done
