#!/usr/bin/env bash
# travels.sh PERFRING SYSTEM COMMAND...: what a game writes over there opens here, verdicts and all.
source "$(dirname "$0")/../e2e/screen.sh"
perfring=$1

LC_ALL=C.UTF-8 PERFRING_TRACE=трасса-世界.jsonl PERFRING_OUT=試遊の報告 "${@:3}" | tr -d '\r' >verdicts.txt
# The spin is 300 ms of CPU time. If a busy machine has stretched it past 500, it waited too.
stretched='\+([5-9][0-9]{2}|[0-9]{4,})\.[0-9] ms in pathfind, (off the CPU|ready to run)'
grep -qE "in pathfind, on the CPU|$stretched" verdicts.txt || fail "the spin's verdict"
grep -qE 'in load, (blocked|off the CPU)' verdicts.txt || fail "the sleep's verdict"
for trace in трасса-世界.jsonl 試遊の報告/perfring-*/trace.jsonl; do
    while read -r verdict; do
        expect 0 output "$verdict" report "$trace" --json
    done <verdicts.txt
    grep -q '"name":"音楽"' "$trace" || fail "the thread's name"
    head -n 1 "$trace" | grep -q "real_game\".*$2" || fail "the program and the system"
done
[ "$(identify -format %w 試遊の報告/*/frames.png)" = 1600 ] || fail "the picture"
