#!/usr/bin/env bash
source "$(dirname "$0")/screen.sh"

env -u DISPLAY -u WAYLAND_DISPLAY "$demo" --frames 60 >output.txt 2>errors.txt || fail "it did not run"
grep -q 'no display' errors.txt || fail "it did not say that it plays headless"
grep -qxF "Saved a screenshot to $(pwd -P)/perfring-panel.png" output.txt || fail "it did not say where"
[[ $(read_picture perfring-panel.png "$TOOLBAR") =~ Last[345][0-9]frames ]] || fail "that is not the panel"
