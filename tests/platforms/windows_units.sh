#!/usr/bin/env bash
# Checks the sources as the windows preset compiles them, with Clang over MinGW's headers.
set -euo pipefail
cd "$(dirname "$0")/../.."
mingw=$(x86_64-w64-mingw32-g++-posix -print-file-name=include/c++)
# Clang lacks this flag.
mkdir -p build/windows/for-clang
sed 's/ -fno-keep-inline-dllexport//' build/windows/compile_commands.json >build/windows/for-clang/compile_commands.json
units=$(sed -n 's/^ *"file": "\(.*\.c[px][px]\)",\?$/\1/p' build/windows/compile_commands.json | sort -u)
tests="^$PWD/(build/windows/)?tests/"

# Reads units from standard input. Without the macro, SDL defines a function that Clang has built in.
tidy() { # FLAG...
    xargs -d '\n' -n1 -P"$(nproc)" clang-tidy-22 -p build/windows/for-clang --quiet \
        --extra-arg={-w,-D__PRFCHWINTRIN_H,-nostdinc++,-isystem"$mingw",-isystem"$mingw"/x86_64-w64-mingw32} "$@" 2>&1 |
        { grep -v 'warnings\? generated' || true; }
}

# The syntax of every source, for Microsoft's target. It does not try Microsoft's library.
# clang-tidy is here only because it reads each unit's flags, and it needs one check to run.
grep -vE "$tests" <<<"$units" | tidy --config='{Checks: "-*,misc-unused-alias-decls"}' \
    --extra-arg={--target=x86_64-pc-windows-msvc,-fms-compatibility-version=19.40,-fno-ms-compatibility} \
    --extra-arg={-fgnuc-version=12.2,-isystem"$PWD"/tests/platforms/msvc,-idirafter/usr/x86_64-w64-mingw32/include} \
    --extra-arg=-DSIMDJSON_IMPLEMENTATION_{ICELAKE,HASWELL,WESTMERE}=0

# The units that `./run lint` does not see. MinGW's headers and Clang's cpuid.h both define
# __cpuidex, so the second is left out.
only_here=$(while read -r unit; do
    ! grep -qE '(src|cli|tests)/(.*/)?windows/[a-z_]+\.cpp' - "$unit" <<<"$unit" || echo "$unit"
done <<<"$units")
for_mingw=(--extra-arg={--target=x86_64-w64-mingw32,-D__CPUID_H})
grep -vE "$tests" <<<"$only_here" | tidy --config-file=.clang-tidy "${for_mingw[@]}"
grep -E "$tests" <<<"$only_here" | tidy --config-file=tests/.clang-tidy "${for_mingw[@]}"
