#!/usr/bin/env bash
# attach_heap.sh PLAIN-GAME PERFRING-ATTACH PERFRING GAME-WITH-PERFRING
source "$(dirname "$0")/screen.sh"
perfring=$2
reader=$3

# The game keeps 200 blocks of 100,000 bytes, so the estimate is within a tenth of 19.1 MB.
names_the_hoard() {
    "$reader" heap run.jsonl >heap.txt 2>/dev/null &&
        grep -qE '^ +(1[789]|20)\.[0-9] MB .* hoard_a_record \(plain_game.cpp:[0-9]+\)$' heap.txt
}
for allocator in '' libjemalloc.so.2; do
    rm -f run.jsonl
    LD_PRELOAD=$allocator "$perfring" --heap --trace run.jsonl -- "$demo" poll hoard >output.txt 2>errors.txt &
    game=$!
    eventually "the site is in the trace, over ${allocator:-glibc}" names_the_hoard
    kill -TERM "$game"
    status=0
    wait "$game" || status=$?
    game=
    [ "$status" = 9 ] || fail "exit status $status"
    grep -q 'drawn on: 1' output.txt || fail "no HUD"
    grep -qE 'Heap at frame [0-9]+: [0-9.]+ MB.* resident' errors.txt || fail "the summary's heap"
done
"$reader" heap run.jsonl --json >heap.txt
grep -q '"function":"hoard_a_record","file":"plain_game.cpp","line":' heap.txt || fail "the site in JSON"

expect 7 errors 'of 39 over budget' --heap -- "$demo" poll fork
expect 0 errors 'not attached: the game has perfring built in' --heap -- "$4" --frames 3 --workload small
expect 3 errors 'not attached: no frame was shown' --heap -- sh -c 'ls | wc -l; exit 3'
