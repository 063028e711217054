#!/usr/bin/env bash
source "$(dirname "$0")/screen.sh"
compiled_out=$2

hash_of() { "$@" --headless --frames 170 --stutter all --stutter-every 15 | tail -n 1; }
on=$(hash_of "$demo" --overlay panel)
[[ $on == state_hash=* ]] || fail "no state hash"
[ "$(hash_of "$demo" --no-debug-tools)" = "$on" ] || fail "debug tools change the game"
[ "$(hash_of "$compiled_out")" = "$on" ] || fail "compiling perfring out changes the game"
[ "$(hash_of "$compiled_out" --seed 2)" != "$on" ] || fail "the hash does not depend on the game"

grep -qa 'record_replay' "$demo" || fail "the span that is looked for has gone"
! grep -qa 'record_replay' "$compiled_out" || fail "a span's name is in the compiled-out program"
