#!/usr/bin/env bash
# hang.sh STUCK_GAME PERFRING: the game runs under Wine, and this system's program reads its trace.
source "$(dirname "$0")/../e2e/screen.sh"
perfring=$2

PERFRING_TRACE=hung.jsonl wine "$demo" deadlock &
game=$!
eventually "the hang is written" grep -qs '^{"kind":"hang","frame":41,.*"where".*}$' hung.jsonl
kill -KILL "$game"
wait "$game" || true
game=
expect 0 output 'Hung in frame 41, after' report hung.jsonl
# Of several lines at one address in DWARF, Wine gives the first.
grep -qE '^Frame 41 hung .* in update/save: NtWaitFor.* ← .*save_inventory \(stuck_game.cpp:2[78]\)' output.txt ||
    fail "where the frame thread stood"
grep -qE '^  loader.*: NtWaitFor.* ← .*stream_world \(stuck_game.cpp:3[45]\)' output.txt || fail "where the other stood"
! grep -E '"[A-Z]:|\\\\|/tests/' hung.jsonl || fail "the trace names a folder"
