#!/usr/bin/env bash
# Testers play two stripped builds, and a lead makes one page from their folders.
here=$(cd "$(dirname "$0")" && pwd)
source "$here/screen.sh"
perfring=$2

# The second build is the first with another build id, and is played with one fault more.
mkdir symbols old new
cp "$demo" old/game
objcopy --dump-section .note.gnu.build-id=id.bin old/game
printf 'next' | dd of=id.bin bs=1 seek=16 conv=notrunc status=none
objcopy --update-section .note.gnu.build-id=id.bin old/game new/game
for build in old new; do
    objcopy --only-keep-debug $build/game symbols/game-$build.debug
    strip $build/game
    ln -s "$(dirname "$demo")/assets" $build/assets
done

play() { # BUILD FAULTS FRAMES-BETWEEN
    for tester in first first first second second; do
        "$1/game" --headless --overlay off --workload small --frames 130 --trace "runs/$tester/" \
            --stutter "$2" --stutter-every "$3" >game.txt 2>&1 || fail "the $1 build"
    done
}
play old calls 50
# So often that nothing which a busy machine adds can outweigh it.
play new slow,slow,slow,slow,slow,slow,slow,calls 6
[ "$(find runs -name 'perfring-*.jsonl' | wc -l)" = 10 ] || fail "each run should have a file of its own"

expect 0 errors 'give --symbols' report runs
grep -qE 'update/ai/pathfind: game\+0x[0-9a-f]+ +[0-9]' output.txt || fail "an offset, with no word on whether it is new"

expect 0 output 'The latest build, game 6e657874,' report runs --symbols symbols --html page.html --markdown page.md
grep -F 'no symbols' errors.txt && fail "both builds have symbols"
line=$(grep -n 'overdo(' "$here/../../demo/src/flock.cpp" | head -n 1 | cut -d: -f1)
fault="update/ai/pathfind: demo::Flock::step"
chromium --headless --no-sandbox --host-resolver-rules='MAP * ~NOTFOUND' --user-data-dir=profile \
    --dump-dom "file://$PWD/page.html" 2>/dev/null | grep -oP '<summary.*?</summary>' | sed -n '1s/<[^>]*>/ /gp' >first.txt
# The line is that of the lambda or of the call that takes it, whichever the compiler gave.
grep -qE "^ +1 +$fault +new +flock.cpp:($line|$((line - 1))) · CPU.* Try: .* 5 of 10 runs" first.txt ||
    fail "the page should rank the new fault first"
grep -qF "\`$fault\` | \`new\`" page.md || fail "the Markdown should have it too"
expect 0 output '"share_of_runs":0.5,"change":"new","advice":"spread' report runs --symbols symbols --json

rm symbols/game-new.debug
expect 0 errors 'game-old.debug is another build' report runs --symbols symbols
grep -F 'demo::Flock::step' output.txt | grep -F '5 of 10' && fail "another build's symbols were used"
exit 0
