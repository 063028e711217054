#!/usr/bin/env bash
# real_games.sh PERFRING-ATTACH PERFRING INJECTOR GAME FOLDER-FOR-SCREENSHOTS
source "$(dirname "$0")/screen.sh"
attach=$1
perfring=$2
name=$4
title=$name
pictures=$5
export PATH=$PATH:/usr/games HOME=$PWD SDL_AUDIODRIVER=dummy
unset XDG_CONFIG_HOME XDG_DATA_HOME

# Another's game gets no network.
demo=unshare
offline=-n
unshare -n true 2>/dev/null || offline=-rn
if ! command -v "$name" >/dev/null || ! unshare $offline true; then
    echo "This needs $name, and a network namespace to run it in." >&2
    exit 77
fi

if [ "$name" = neverball ]; then
    mkdir .neverball
    printf '%s\n' 'reflection 0' 'shadow 0' 'background 0' 'mipmap 0' 'aniso 0' >.neverball/neverballrc
    arguments=()
else
    arguments=(-iwad freedoom1.wad -window -nosound -nogui -nograbmouse -playdemo demo1)
fi
start_game $offline env LD_PRELOAD="$3" "$attach" --trace run.jsonl -- "$name" "${arguments[@]}"
hud=305x135+$((X + 15))+$((Y + 15))

eventually "the HUD is up" shows "$hud" 'p50.*fps'
touch inject
all_planted() { [ "$(grep -c '^injected' errors.txt)" = 9 ]; }
eventually "the faults are planted" all_planted
eventually "the HUD is still up" shows "$hud" 'p50.*fps'
cp shot.png "$pictures/$name-hud.png"

xdotool key F4
eventually "F4 saves a report" grep -q report-saved errors.txt
[ "$(identify -format %wx%h perfring-reports/*/screenshot.png)" = "${WIDTH}x$HEIGHT" ] || fail "F4's screenshot"
grep -q injected_spin perfring-reports/*/*.html || fail "the page lacks the stack"
xdotool key F3
eventually "F3 opens the panel" shows "760x52+$((X + 15))+$((Y + 15))" 'Freeze on hitch'
cp shot.png "$pictures/$name-panel.png"
xdotool key F3
is_closed() { ! shows "760x150+$((X + 15))+$((Y + 15))" 'Freeze|p50'; }
eventually "F3 closes it" is_closed

kill -TERM "$game"
wait "$game" || true
game=
grep -qE "^perfring-attach: $name: Stutter .*: [0-9]+ hitches" errors.txt || fail "no summary"
grep -E '^\{"kind":"(hitch|verdict)"' run.jsonl >verdicts.jsonl || fail "no verdicts"
grep -oE '"text":"[^"]*"' verdicts.jsonl >verdicts.txt
# A verdict that is amended has several lines, so frames are counted.
three() {
    [ "$(grep -E "$1" verdicts.jsonl | cut -d , -f 2 | sort -u | wc -l)" = 3 ] ||
        { cat verdicts.txt && fail "three of: $1"; }
}
# On a busy machine a spin may really have waited for a core, for 100 ms or more by the kernel's
# count. That verdict names no function, but its stack must.
spun='"cause":"cpu",.* in \(untracked\): .*injected_spin \(injector.cpp:[0-9]+\)'
waited='"cause":"preempted",.*"activity":\{"cpu_ns":[0-9]+,"queue_ns":[0-9]{9,},.*"function":"injected_spin"'
three "$spun|$waited"
three '"cause":"blocked",.* in \(untracked\): clock_nanosleep ← usleep ← injected_sleep \(injector.cpp:[0-9]+\)'
three '"cause":"blocked",.* in SDL_Delay: clock_nanosleep ← SDL_Delay ← injected_delay \(injector.cpp:[0-9]+\)'
"$perfring" report --json run.jsonl >report.txt
grep -qE "\"module\":\"$name\",\"build_id\":\"[0-9a-f]{40}\",\"offset\":[0-9]+" report.txt || fail "the stripped game's frames"
