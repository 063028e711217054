#!/usr/bin/env bash
source "$(dirname "$0")/screen.sh"

start_game --overlay off --clock sdl
eventually "the overlay is off" is_clear 16 80

xdotool key F3
eventually "F3 shows the HUD" shows "$HUD" 'fps.*heap [0-9.]+ [KM]B'
is_clear 700 16 || fail "the HUD is as wide as the panel"

xdotool key F3
eventually "F3 shows the panel" shows "$TOOLBAR" 'Freeze on hitch.*over budget'
shows "$TOOLBAR" 'Frozen' && fail "the panel starts frozen"

# The graph lies between the toolbar and the tabs, and its newest bars are under the word "max".
eventually "the tabs are up" find_word "$TABS" Hitches
tabs_y=$word_y
click_a_bar() {
    find_word "$HEADING" max && click_at "$word_x" $(((word_y + tabs_y) / 2)) &&
        shows "$TOOLBAR" 'Resume.*Frozen'
}
eventually "a click on a bar freezes the view" click_a_bar
eventually "a click on a bar selects its frame" shows "$VERDICT" '[Ff]rame [0-9]+'

xdotool key shift+F3
eventually "Shift+F3 hides the panel" is_clear 700 16
# Shift+F3 puts up the same notice as F3 should. A notice is soon gone, so each look has its own press.
eventually "the notice goes" is_clear 16 26
f3_says_off() { xdotool key F3 && shows 300x24+15+15 'tools are off'; }
eventually "F3 says that debug tools are off" f3_says_off
xdotool key shift+F3
eventually "Shift+F3 brings the panel back" shows "$TOOLBAR" 'Freeze on hitch'

xdotool key F3
eventually "F3 turns the overlay off" is_clear 16 80
finish_game
