#!/usr/bin/env bash
# attach.sh PLAIN-GAME PERFRING-ATTACH GAME-WITH-PERFRING C-COMPILER
source "$(dirname "$0")/screen.sh"
perfring=$2
mkdir temporary
export TMPDIR=$PWD/temporary

says_only() { # STATUS TEXT ARGUMENT...
    expect "$1" errors "$2" "${@:3}"
    [ "$(wc -l <errors.txt)" = 1 ] || fail "${*:3} should give one line"
}
start_attached() { # ARGUMENT...
    : >output.txt
    "$perfring" "$@" >output.txt 2>errors.txt &
    game=$!
    eventually "the game is under way" grep -q '^keys' output.txt
    eventually "signals are being passed on" find_child
}
# The first child is the real game. The second tells which signals went to the whole process group.
find_child() {
    local witness
    read -r child witness <"/proc/$game/task/$game/children" || true
    [ -n "$witness" ]
}
ends_with() { # STATUS
    local status=0
    wait "$game" || status=$?
    game=
    [ "$status" = "$1" ] || fail "exit status $status, and not $1"
}
state_is() { [[ $(cut -d ' ' -f 3 "/proc/$2/stat" 2>/dev/null || echo Z) == [$1] ]]; }

# The overlay takes its own keys and no others, however the game reads them.
"$demo" poll >alone.txt || true
grep -q 'drawn on: 0' alone.txt && grep -q 'keys: A F3 F9 Z' alone.txt || fail "the game alone"
for way in poll wait timeout peep; do
    expect 7 output 'keys: A F9 Z' -- "$demo" $way
    grep -q 'drawn on: 1' output.txt || fail "no HUD"
    grep -qE '^perfring-attach: plain_game: .* in ' errors.txt && grep -q 'of 39 over budget' errors.txt || fail "the summary"
done
PERFRING_KEYS=overlay=F9 expect 7 output 'keys: A F3 Z' "$demo" poll
expect 7 output 'drawn on: 1' "$demo" poll reopen
expect 7 errors 'of 39 over budget' "$demo" poll fork
expect 7 errors 'over budget (2500.5 ms)' --budget-ms 2500.5 -- "$demo" poll
says_only 1 'needs a number' --budget-ms=fast -- "$demo" poll
for _ in 1 2; do
    expect 7 errors 'runs/perfring-20' --trace runs/ "$demo" poll doze
done
[ "$(ls runs | wc -l) $(grep -c 'The trace is' errors.txt)" = '2 1' ] || fail "each run should have its own trace and summary"
PERFRING_HANG_MS=600 expect 7 errors plain_game --trace doze.jsonl "$demo" poll doze
# It dozes in frame 34. On a busy machine its first frame may really take that long.
! grep -q '"kind":"hang","frame":3[4-9],' doze.jsonl || fail "a game that only polls and sleeps has not hung"

# Through a launcher that changes its folder and runs the game twice.
cat >'my launcher' <<END
#!/bin/sh
cd /
printf '[%s]' "\$@" "\$LD_PRELOAD"
"$demo" poll
exec "$demo" poll
END
chmod +x 'my launcher'
LD_PRELOAD=libm.so.6 expect 7 output '[a b][][--trace][*][libm.so.6:' --trace run.jsonl -- './my launcher' 'a b' '' --trace '*'
grep -q '"kind":"summary"' run.jsonl && grep -q '"kind":"summary"' run.2.jsonl || fail "a trace for each run"

# Signals, and the ways that a game can end.
start_attached --trace stopped.jsonl -- "$demo" poll forever
kill -STOP "$child"
eventually "the game stops" state_is T "$child"
# This is the pause under test.
sleep 2.5
kill -CONT "$child"
eventually "the stopped frame ends as a pause" grep -q '"status":"pause"' stopped.jsonl
kill -TERM "$game"
ends_with 9
grep -q '1 pause left out' errors.txt || fail "a stopped game has not hitched"
start_attached -- "$demo" poll forever
kill -USR1 "$game"
ends_with $((128 + $(kill -l USR1)))
grep -q '^perfring-attach: plain_game: ' errors.txt && grep -q 'did not exit in the usual way' errors.txt ||
    fail "the summary of a game that died"
PERFRING_HANG_MS=300 start_attached --trace hung.jsonl -- "$demo" poll deadlock
eventually "the hang is written" grep -q '^{"kind":"hang","frame":34,.*"where".*}$' hung.jsonl
kill -KILL $child
ends_with 137
grep -qE 'Frame 34 hung .*futex ← .* ← wait_for_the_loader \(plain_game.cpp:' errors.txt || fail "where it stood"
# A real-time signal is queued, so one that came twice would be counted twice.
cat >counter.c <<END
#include <signal.h>
#include <stdio.h>
int main(void) {
    sigset_t all;
    sigfillset(&all);
    sigprocmask(SIG_BLOCK, &all, 0);
    int count = 0;
    puts("keys");
    fflush(stdout);
    while (sigwaitinfo(&all, 0) == SIGRTMIN) ++count;
    return count;
}
END
"$4" counter.c -o counter
set -m
start_attached ./counter
set +m
kill -s RTMIN -- "-$game"
kill -s RTMIN "$game"
kill -s RTMAX "$game"
ends_with 2
(trap '' HUP && grep -E '^Sig(Ign|Blk)' /proc/self/status >alone.txt &&
    "$perfring" grep -E '^Sig(Ign|Blk)' /proc/self/status 2>/dev/null | cmp - alone.txt) || fail "inherited signals"
[ -z "$(ls temporary)" ] || fail "it left files behind"
start_attached -- "$demo" poll forever
kill -KILL "$game"
ends_with 137
eventually "the game ends with it" state_is Z "$child"

# What it cannot attach to runs all the same.
echo 'int main(void) { return 5; }' | "$4" -x c -static -o static -
says_only 5 'not attached: it is static, 32-bit or set-user-ID' ./static
says_only 3 'not attached: no frame was shown' sh -c 'exit 3'
# A launcher that cannot load the shim still passes it on.
echo '#include <unistd.h>
int main(int count, char** words) { return execv(words[1], words + 1); }' | "$4" -x c -static -o launcher -
expect 7 errors 'of 39 over budget' ./launcher "$demo" poll
# It does not wait for the end to say so.
start_attached sh -c 'echo keys; exec sleep 600'
eventually "it says that there is no frame" grep -q 'not attached: no frame was shown.*so far' errors.txt
kill -TERM "$game"
ends_with 143
[ "$(wc -l <errors.txt)" = 1 ] || fail "it should say so once"
# A game finds no library that it does not have, and RTLD_NEXT still starts from the caller.
echo '#define _GNU_SOURCE
#include <dlfcn.h>
int main(void) {
    if (dlsym(RTLD_DEFAULT, "eglSwapBuffers") || !dlerror()) return 1;
    return dlsym(RTLD_NEXT, "dlsym") == (void*)dlsym ? 4 : 2;
}' | "$4" -x c -o probe - -ldl
says_only 4 'not attached: ' ./probe
# It may load SDL and look up its functions itself, as .NET games do.
echo '#include <dlfcn.h>
#define CALL(name) ((long (*)())dlsym(sdl, #name))
int main(void) {
    void* sdl = dlopen("libSDL2-2.0.so.0", RTLD_NOW);
    long renderer = CALL(SDL_CreateRenderer)(CALL(SDL_CreateWindow)("game", 0, 0, 640, 400, 0), -1, 1);
    for (int frame = 0; frame < 40; ++frame) CALL(SDL_RenderPresent)(renderer);
    return 8;
}' | "$4" -std=c99 -x c -o looks_up - -ldl
SDL_FRAMEBUFFER_ACCELERATION=0 expect 8 errors 'of 39 over budget' --budget-ms 5000 ./looks_up
[ "$(echo typed | "$perfring" cat 2>/dev/null)" = typed ] || fail "standard input"
says_only 7 'not attached: no frame was shown' "$demo" poll blind
says_only 0 'not attached: the game has perfring built in' "$3" --frames 3 --workload small
TMPDIR=/nowhere says_only 7 'not attached: ' "$demo" poll
echo 'int SDL_GetTicks(void) { return 0; } int SDL_GL_SwapWindow(void* w) { return 6; }' |
    "$4" -x c -shared -fPIC -o libSDL3.so -
echo 'int SDL_GL_SwapWindow(void*); int main(void) { return SDL_GL_SwapWindow(0); }' |
    "$4" -x c -o newer - -L. -lSDL3 -Wl,-rpath,"$PWD"
says_only 6 'not attached: no frame was shown' ./newer
mv libSDL3.so libengine.so
echo 'int SDL_GL_SwapWindow(void*); int play(void) { return SDL_GL_SwapWindow(0); }' |
    "$4" -x c -shared -fPIC -o libplay.so - -L. -lengine -Wl,-rpath,"$PWD"
echo '#include <dlfcn.h>
int main(void) { return ((int (*)(void))dlsym(dlopen("./libplay.so", RTLD_NOW), "play"))(); }' | "$4" -x c -o late - -ldl
says_only 6 'not attached: ' ./late
# A plug-in can still be unloaded, and the library under it is still found afterwards.
echo '#include <dlfcn.h>
int main(void) {
    for (int round = 0; round < 2; ++round) {
        void* plugin = dlopen("./libplay.so", RTLD_NOW);
        if (((int (*)(void))dlsym(plugin, "play"))() != 6) return 1;
        if (dlclose(plugin) || dlopen("./libplay.so", RTLD_NOW | RTLD_NOLOAD)) return 2;
    }
    return 9;
}' | "$4" -x c -o reloads - -ldl
says_only 9 'not attached: ' ./reloads
# A process that starts to present after the summary leaves the game's trace alone.
mkfifo go gone
expect 0 errors 'of 39 over budget' --trace kept.jsonl \
    sh -c '(read -r line <go; "$0" poll; echo >gone) >/dev/null 2>&1 & "$0" poll; true' "$demo"
cp kept.jsonl before.jsonl
echo >go
read -r <gone
cmp kept.jsonl before.jsonl && [ -s kept.2.jsonl ] || fail "a late process's trace"
# What it leaves runs for as long as this script does.
says_only 0 'the launcher has ended, and left something running' \
    sh -c "tail --pid=$$ -f /dev/null >/dev/null 2>&1 &"

says_only 127 'cannot run ./missing: No such file' ./missing
says_only 1 'name a game' --
says_only 1 '--trace needs' --trace -- "$demo"
says_only 1 '--fullscreen is no flag of its own' --fullscreen "$demo"
says_only 1 'cannot write the trace /nowhere/a: No such file' --trace /nowhere/a "$demo"
expect 0 output 'PERFRING_KEYS' --help
