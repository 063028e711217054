#!/usr/bin/env bash
# bench.sh BUILD [PART...]. The exit status is 2 if a target is missed.
set -euo pipefail
here=$(cd "$(dirname "$0")" && pwd)
cd "$1"
shift
(($# > 0)) || set -- overhead trace playtest accuracy stacks game panel
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

on_a_display() { xvfb-run -a -s "-screen 0 1280x720x24 -nolisten tcp -noreset" "$@"; }

overhead() { bash "$here/../e2e/compiled_out.sh" c++ && on_a_display tests/bench/overhead; }
panel() { on_a_display bash "$here/panel.sh" bin/perfring-demo bin/perfring; }
trace() { tests/bench/trace_cost bin/perfring "$scratch"; }
playtest() { tests/bench/trace_cost --playtest bin/perfring "$scratch"; }
accuracy() { tests/bench/hitch_accuracy; }
stacks() {
    local worst=0
    tests/bench/stack_accuracy || worst=$?
    tests/bench/vsync_accuracy || worst=$?
    tests/bench/stack_cost || worst=$?
    tests/engine/stacks/stack_stress 10000 || worst=$?
    return $worst
}
game() {
    local play='--headless --unlimited --frames 600'
    PATH=$PWD/bin:$PATH perfring bench --warmups 1 --samples 15 --batch 0 --horizon 1% \
        "perfring-demo-compiled-out $play" "perfring-demo $play --no-debug-tools" \
        "perfring-demo $play --overlay off" "perfring-demo $play --overlay hud"
}

status=0
for part in "$@"; do
    case $part in
    overhead | trace | playtest | accuracy | stacks | game | panel) $part || status=$? ;;
    *) echo "$part is not overhead, trace, playtest, accuracy, stacks, game or panel" >&2 && exit 1 ;;
    esac
    echo
done
exit $status
