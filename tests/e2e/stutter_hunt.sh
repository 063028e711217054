#!/usr/bin/env bash
source "$(dirname "$0")/screen.sh"

has_verdict() { grep -q 'in update/ai/pathfind[,:] ' output.txt; }
plant() { has_verdict || { xdotool key 1 && sleep 1 && has_verdict; }; }

start_game --overlay off --workload small
sleep 2
eventually "the stall is caught" plant
frame=$(grep -m1 pathfind output.txt | grep -oE '[0-9]+' | head -n 1)

# A smaller stall of another kind is the only way to learn the frame number from outside.
ring_has_turned() {
    xdotool key 0
    sleep 3
    (($(grep -oE '^Frame [0-9]+' output.txt | tail -n 1 | cut -d' ' -f2) > frame + 620))
}
eventually "the ring turns over" ring_has_turned

xdotool key F3 F3
eventually "the panel opens" shows "$TOOLBAR" 'Freeze on hitch'
xdotool mousemove 60 30 click 1
eventually "the panel freezes" shows "$TOOLBAR" 'Frozen'

# Back through the kept hitches, which include whatever this machine added of its own.
step_to_verdict() {
    xdotool mousemove 270 30 click 1 mousemove 1250 700
    sleep 0.3
    shows "$VERDICT" 'ms in update/ai/pathfind'
}
for ((step = 0; step < 128; ++step)); do
    if step_to_verdict; then
        finish_game
        exit 0
    fi
done
fail "the verdict is not in the panel"
