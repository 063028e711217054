#!/usr/bin/env bash
source "$(dirname "$0")/screen.sh"

start_game --overlay off --clock sdl
sleep 1
eventually "the overlay is off" is_clear 16 80

xdotool key F3
eventually "F3 shows the HUD" shows "$HUD" 'fps.*heap [0-9.]+ [KM]B'
is_clear 700 16 || fail "the HUD is as wide as the panel"

xdotool key F3
eventually "F3 shows the panel" shows "$TOOLBAR" 'Freeze on hitch.*over budget'
shows "$TOOLBAR" 'Frozen' && fail "the panel starts frozen"

xdotool mousemove 1015 150 click 1 mousemove 1250 700
eventually "a click on a bar freezes the view" shows "$TOOLBAR" 'Resume.*Frozen'
eventually "a click on a bar selects its frame" shows "$VERDICT" '[Ff]rame [0-9]+'

xdotool key shift+F3
eventually "Shift+F3 hides the panel" is_clear 700 16
xdotool key F3
eventually "F3 says that debug tools are off" shows 300x24+15+15 'tools are off'
xdotool key shift+F3
eventually "Shift+F3 brings the panel back" shows "$TOOLBAR" 'Freeze on hitch'

xdotool key F3
eventually "F3 turns the overlay off" is_clear 16 80
finish_game
