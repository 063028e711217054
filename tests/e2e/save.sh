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
xdotool key shift+F4
eventually "the note's box is up" shows 640x90+320+500 'What happened'
# These keys would plant faults or quit, if the game saw them.
xdotool type '2 big stalls'
xdotool key Return
eventually "the note is in the report" grep -q 'Note: `2 big stalls`' out/perfring-*/summary.md
xdotool key shift+F4
eventually "the box is up again" shows 640x90+320+500 'What happened'
xdotool key Escape
is_closed() { ! shows 640x90+320+500 'What happened'; }
eventually "Escape closes the box" is_closed
play_frames 5
finish_game

report=$(echo out/perfring-*)
[ "$(identify -format %wx%h "$report/screenshot.png")" = 1280x720 ] || fail "the screenshot's size"
dark=$(convert "$report/screenshot.png" -crop 1x1+16+80 -format '%[fx:max(r,max(g,b))<0.2]' info:)
[ "$dark" = 0 ] || fail "the screenshot should have the game, and no HUD"
"$perfring" report "$report/trace.jsonl" >report.txt
grep -q 'update/ai/pathfind' report.txt || fail "the trace lacks the hitch"
grep -q 'Note: 2 big stalls' report.txt || fail "the trace lacks the note"
grep -q 'ms in update/physics/raycast' output.txt && fail "the game saw the note's keys"
grep -q '1280 × 720' "$report/summary.md" || fail "the summary lacks the display"
if grep -rlE "$scratch|$HOME/|$(cd "$(dirname "$demo")" && pwd)" "$report"; then
    fail "the report names a folder"
fi

"$viewer" "$report" 2>errors.txt &
game=$!
# If a worse hitch is selected, only the list has this one, under its function's name.
eventually "the viewer shows the hitch" shows 1280x720+0+0 'All frames.*(pathfind|step)'
click_word "$TOOLBAR" Picture
eventually "the viewer saves a picture" compgen -G 'perfring-*.png'
xdotool key Escape
wait "$game" || fail "the viewer did not exit cleanly"
game=
if DISPLAY= WAYLAND_DISPLAY= "$viewer" "$report" 2>errors.txt; then fail "a viewer with no display"; fi
grep -q 'needs no display' errors.txt || fail "the viewer should name the cure"
