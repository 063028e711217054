#!/usr/bin/env bash
# linking.sh GAME-OBJECT MALLOC-LIBRARY CORE-LIBRARY COMPILER: perfring::malloc in a program that
# has something else of its own.
source "$(dirname "$0")/../../e2e/screen.sh" "$1"
inputs=("$1" -Wl,-u,perfring_malloc_is_linked "$2" "$3" -pthread)
compiler=$4

plays() { # OUTPUT LINES-OF-DIAGNOSTICS FLAG...
    "$compiler" "${@:3}" "${inputs[@]}" -o game 2>link.txt || fail "it does not link with ${*:3}"
    "${run[@]}" ./game >output.txt 2>errors.txt || fail "it does not run with ${*:3}"
    grep -qE "$1" output.txt || fail "with ${*:3} it should print: $1"
    [ "$(grep -c 'malloc is not counted, since' errors.txt) $(wc -l <errors.txt)" = "$2 $2" ] ||
        fail "with ${*:3} it should say why in $2 lines"
}
run=(setarch -R)
setarch -R true 2>/dev/null || run=(env)

plays 'counted 4341, smallest 24' 0 -pie
plays 'counted 4341, smallest 24' 0 -no-pie
plays 'counted 0, smallest 24' 1 -static
plays 'counted 4341, smallest 1$' 0 -fsanitize=address
plays 'counted 4341, smallest 8' 0 -Wl,--no-as-needed -l:libjemalloc.so.2

# An allocator in the program, which has only some of the family
cat >own.cpp <<END
extern "C" void* __libc_malloc(unsigned long);
extern "C" void* malloc(unsigned long size) { return __libc_malloc(size + 100); }
END
plays 'counted 0, smallest 104' 1 own.cpp
