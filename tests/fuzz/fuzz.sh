#!/usr/bin/env bash
# fuzz.sh BUILD SECONDS [PARSER...]: each parser in turn, from seeds of its own format.
set -euo pipefail
here=$(cd "$(dirname "$0")" && pwd)
build=$(cd "$1" && pwd)
seconds=$2
shift 2
(($# > 0)) || set -- $(ls "$here/seeds")

# Poisoning and holding back each large block would take most of the time.
export ASAN_OPTIONS=quarantine_size_mb=16:malloc_context_size=2:allocator_release_to_os_interval_ms=-1

for parser in "$@"; do
    # A file format has no program of its own, since its reader is chosen by the content.
    program=fuzz_$parser
    [ -f "$here/$parser.cpp" ] || program=fuzz_file
    found=$build/found/$parser
    mkdir -p "$found"
    printf '%s: ' "$parser"
    if "$build/tests/fuzz/$program" "$found" "$here/seeds/$parser" -max_total_time="$seconds" \
        -max_len=6000 -timeout=20 -artifact_prefix="$found-" 2>"$found.log"; then
        tail -n 1 "$found.log"
    else
        tail -n 40 "$found.log"
        exit 1
    fi
done
