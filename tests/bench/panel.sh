#!/usr/bin/env bash
# panel.sh DEMO PERFRING. Opens the demo's panel on a full history, ten times. It needs a display.
# The exit status is 2 if the frame rate falls, or if opening brings a hitch in more than one run.
set -euo pipefail
trace=$(mktemp)
trap 'rm -f "$trace"' EXIT
xdotool mousemove 1275 715

frames_played() { grep -c '^{"kind":"frame"' "$trace" || true; }
own_bytes() { grep "^{\"kind\":\"frame\",\"frame\":$1," "$trace" | grep -oP '"profiler_bytes":\K\d+'; }

clean_runs=0 slow_runs=0
for run in {1..10}; do
    : >"$trace"
    PERFRING_LAYOUT=none "$1" --overlay hud --frames 1200 --trace "$trace" >/dev/null 2>&1 &
    game=$!
    sleep 11
    before=$(frames_played)
    xdotool key F3
    wait $game
    # The panel's copy of the history shows that it did open.
    (($(own_bytes 1100) > $(own_bytes "$before") + 1000000)) || { echo "The panel did not open." >&2; exit 1; }
    fps=$("$2" report "$trace" --json --frames "$before:" | grep -oP '"fps":\K\d+(\.\d)?')
    if "$2" report "$trace" --json --frames "$before:$((before + 120))" | grep -qF '"hitches":[]'; then
        opening="no hitch" clean_runs=$((clean_runs + 1))
    else
        opening="a hitch"
    fi
    ((${fps%.*} >= 59)) || slow_runs=$((slow_runs + 1))
    echo "Run $run: $opening as the panel opened, and then $fps fps"
done
echo "No hitch in $clean_runs runs of 10, of at least 9. Under 59 fps in $slow_runs, of at most 0."
((clean_runs >= 9 && slow_runs == 0)) || exit 2
