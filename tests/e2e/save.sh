#!/usr/bin/env bash
# A tester presses F4, and someone else opens the result.
source "$(dirname "$0")/screen.sh"
perfring=$2
viewer=$3

export PERFRING_OUT=out
start_game --overlay hud --workload small --trace trace.jsonl
eventually "the HUD is up" shows "$HUD" 'fps'
plant_stall
xdotool key F4
eventually "F4 saves a report" grep -q report-saved errors.txt
eventually "a notice says where it went" shows 900x34+11+676 'Saved a report to.*out'
finish_game

report=$(echo out/perfring-*)
[ "$(identify -format %wx%h "$report/screenshot.png")" = 1280x720 ] || fail "the screenshot's size"
dark=$(convert "$report/screenshot.png" -crop 1x1+16+80 -format '%[fx:max(r,max(g,b))<0.2]' info:)
[ "$dark" = 0 ] || fail "the screenshot should have the game, and no HUD"
"$perfring" report "$report/trace.jsonl" >report.txt
grep -q 'update/ai/pathfind' report.txt || fail "the trace lacks the hitch"
grep -q '1280 × 720' "$report/summary.md" || fail "the summary lacks the display"
if grep -rlE "$scratch|$HOME/|$(cd "$(dirname "$demo")" && pwd)" "$report"; then
    fail "the report names a folder"
fi

"$viewer" "$report" 2>errors.txt &
game=$!
# If a worse hitch is selected, only the list has this one, under its function's name.
eventually "the viewer shows the hitch" shows 1280x720+0+0 'All frames.*(pathfind|step)'
xdotool key Escape
wait "$game" || fail "the viewer did not exit cleanly"
game=
if DISPLAY= WAYLAND_DISPLAY= "$viewer" "$report" 2>errors.txt; then fail "a viewer with no display"; fi
grep -q 'needs no display' errors.txt || fail "the viewer should name the cure"
