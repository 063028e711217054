#!/usr/bin/env bash
source "$(dirname "$0")/screen.sh"

refuses() { # CAUSE COMMAND...
    local status=0
    "${@:2}" --headless >output.txt 2>errors.txt || status=$?
    [ "$status" = 1 ] || fail "exit status $status for: ${*:2}"
    [ "$(wc -l <errors.txt)" = 1 ] && grep -qF -- "$1" errors.txt || fail "one line should name: $1"
}
refuses --fast "$demo" --fast
refuses --frames "$demo" --frames -3
refuses 'wobble is not one of' "$demo" --stutter slow,wobble
refuses levels/huge.level "$demo" --workload huge
refuses 'no OpenGL 3.3' env MESA_GL_VERSION_OVERRIDE=2.1 "$demo"
refuses 'cannot write no/such.png' "$demo" --frames 1 --screenshot no/such.png

cp "$demo" ./moved
refuses 'medium.level is missing' ./moved
cp -rL "$(dirname "$demo")/assets" .
echo 'not a shader' >assets/shaders/scene.frag
refuses shaders/scene.frag ./moved
printf 'birds 3\nparticles lots\n' >assets/levels/medium.level
refuses 'medium.level: line 2' ./moved
