#!/usr/bin/env bash
# any_game.sh PERFRING-ATTACH STALLER PICTURE OVERLAY FUNCTION GAME...
# The game calls FUNCTION once a frame. OVERLAY is what it should get: panel, hud or none.
# With HIDE set, its window is also hidden for a while. EARLY_PRESENTS come before its first frame.
source "$(dirname "$0")/screen.sh"
attach=$1 staller=$2 picture=$3 overlay=$4
export PATH=$PATH:/usr/games HOME=$PWD SDL_AUDIODRIVER=dummy STALL_IN=$5
unset XDG_CONFIG_HOME XDG_DATA_HOME

# Another's game gets no network.
offline=-n
unshare -n true 2>/dev/null || offline=-rn
if ! command -v "$6" >/dev/null || ! unshare $offline true; then
    echo "This needs $6, and a network namespace to run it in." >&2
    exit 77
fi
unshare $offline env LD_PRELOAD="$staller" "$attach" --trace run.jsonl -- "${@:6}" >output.txt 2>errors.txt &
game=$!
frames() { grep -sc '^{"kind":"frame"' run.jsonl || true; }
has_frames() { (($(frames) + 0 > $1)); }
eventually "frames are recorded" has_frames 30
window=$(xwininfo -root -children | awk '/^ +0x/ && !/ [0-9]?[0-9]x[0-9]+\+/ { print $1; exit }')
eval "$(xdotool getwindowgeometry --shell "$window")"
park_pointer
xdotool windowfocus "$window"
hud=$((WIDTH < 320 ? WIDTH - 15 : 305))x135+$((X + 15))+$((Y + 15))
is_closed() { ! shows "$hud" 'Freeze|p50'; }

if [ "$overlay" = none ]; then
    grep -q 'uses Vulkan, so there is no HUD' errors.txt || fail "it should say so at the start"
    grep -q '"name":"acquire"' run.jsonl && grep -q '"name":"fence"' run.jsonl || fail "its waits"
    # That has it make its swapchain and its pipeline again.
    xdotool windowsize "$window" 600 400
    eventually "a pipeline is recorded" grep -q '"name":"create pipeline"' run.jsonl
else
    eventually "the HUD is up" shows "$hud" 'p50.*p95'
    cp shot.png "$picture"
    xdotool key F4
    eventually "F4 saves a report" grep -q report-saved errors.txt
    [ "$(identify -format %wx%h perfring-reports/*/screenshot.png)" = "${WIDTH}x$HEIGHT" ] || fail "F4's screenshot"
    xdotool key F3
    if [ "$overlay" = panel ]; then
        eventually "F3 opens the panel" shows "600x52+$((X + 15))+$((Y + 15))" 'Freeze on hitch'
        xdotool key F3
        ! grep 'the game got F' errors.txt || fail "the overlay's keys"
    fi
    eventually "F3 closes it" is_closed
fi

# What is slow while it is hidden is not recorded.
if [ -n "${HIDE:-}" ]; then
    # This stands for a window manager's frame.
    xmessage -name frame -geometry 700x500 frame &
    frame=$(xdotool search --sync --onlyvisible --classname '^frame$')
    xdotool windowreparent "$window" "$frame"
    eventually "it plays in a frame" has_frames $(($(frames) + 40))
    xdotool windowunmap --sync "$frame"
    touch throttle
    is_throttled() { (($(grep -c throttled errors.txt) >= 3)); }
    eventually "it is throttled" is_throttled
    rm throttle
    sleep 0.5
    xdotool windowmap --sync "$frame"
    xdotool windowreparent "$window" "$(xwininfo -root | grep -om1 '0x[0-9a-f]*')"
    xdotool windowunmap --sync "$frame"
    kill $!
    eventually "it plays without its frame" has_frames $(($(frames) + 40))

    # Nor is a time in which it is hidden and presents nothing.
    touch sleep
    eventually "it sleeps" grep -q asleep errors.txt
    xdotool windowunmap --sync "$window"
    eventually "that looks like a hang" grep -q '"kind":"hang"' run.jsonl
    xdotool windowmap --sync "$window"
    rm sleep
fi
eventually "it plays on" has_frames $(($(frames) + 40))

touch inject
wait "$game" || fail "the game ended with status $?"
game=
presents=$(sed -n 's/^let through //p' errors.txt)
if [ -n "${HIDE:-}" ]; then
    (($(frames) < presents - 3)) || fail "$(frames) frames of $presents"
    ! grep -E '"text":"Frame [0-9]+ took (3[0-2][0-9]\.|[0-9,]{4,}|[0-9.]+ s)' run.jsonl || fail "a hidden frame is a hitch"
    ! grep hung errors.txt || fail "the summary has a hang"
else
    # The first present starts the first frame.
    (($(frames) == presents + ${EARLY_PRESENTS:-0} - 1)) || fail "$(frames) frames, between $presents presents"
fi
grep -qE '"cause":"blocked",.*usleep ← injected_stall \(staller.cpp:' run.jsonl || fail "the stall's verdict"
grep -q '^perfring-attach: .*Stutter' errors.txt || fail "the summary"
echo "$(frames) frames between $presents presents"
