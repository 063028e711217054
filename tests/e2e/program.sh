#!/usr/bin/env bash
source "$(dirname "$0")/screen.sh"
perfring=$1
cp "$2" run.jsonl

expect 0 output '1 hitch in 456 ms; worst 56.0 ms at 0:00' report run.jsonl
expect 0 output '+40.0 ms in update/ai, on the CPU' report run.jsonl
expect 0 output '"frames":26,"frame_ms":{"p50":16,"p95":16,"p99":null,"max":56,' report run.jsonl --json
expect 0 output '"frame_ms":56,"typical_ms":16,"suspect":"update/ai","cause":"cpu"' report run.jsonl --json
expect 0 output '"frames":19,"frame_ms":{"p50":null' report run.jsonl --json --frames :19
expect 0 output 'At frame 26: 4.0 KB' heap run.jsonl
expect 0 output 'It peaked at 8.0 KB.' heap run.jsonl
expect 0 output 'At frame 1:' heap run.jsonl --to 25
expect 0 output --frame-span report --help

gzip -k run.jsonl
expect 0 output '80 ms      2  2 of 2 runs (100%)  CPU    update/ai' report run.jsonl run.jsonl.gz
expect 1 output '"count":1,"runs":1' report --json run.jsonl missing.jsonl
sed '20s/}$//' run.jsonl >damaged.jsonl
expect 1 errors 'damaged.jsonl: line 20: it is not JSON' report damaged.jsonl
expect 1 output 'no hitches in 160 ms' report damaged.jsonl

"$perfring" export run.jsonl --csv frames.csv
expect 0 output '1 hitch' report frames.csv
expect 0 output '"traceEvents"' export run.jsonl --chrome -
expect 1 errors 'run.jsonl exists' export run.jsonl --csv run.jsonl
cmp run.jsonl "$2" || fail "the input was overwritten"
expect 1 errors 'No space left' export run.jsonl --csv /dev/full
expect 0 output '1 hitch' report run.jsonl --png a.png --svg a.svg --html a.html
[ "$(identify -format %wx%h a.png)" = 1600x900 ] || fail "the picture's size"
convert a.png -resize 50% half.png
[[ $(read_picture half.png 800x450+0+0) =~ worst56.0msat0:00.*airanlongontheCPU ]] ||
    fail "the picture cannot be read at half size"
expect 0 output '>Stutter 87.7 ms/s (bad): 1 hitch in 456 ms; worst 56.0 ms at 0:00</text>' report run.jsonl --svg -
expect 1 errors 'a.png exists' report run.jsonl --html b.html --png a.png
[ ! -e b.html ] || fail "a refused command left a file"
expect 1 errors 'two outputs' report run.jsonl --png b --svg b
expect 1 errors 'name one file' report run.jsonl run.jsonl --png b.png
expect 0 output '1 hitch' report run.jsonl --png light.png --size 800x600 --theme light --title 'The <caves>'
[ "$(identify -format '%wx%h %[pixel:p{0,0}]' light.png)" = '800x600 srgb(255,255,255)' ] || fail "a light picture"
expect 0 output '>The &#60;caves&#62;</text>' report run.jsonl --svg - --title 'The <caves>'
expect 0 output 'frames.csv, list of frame times' report frames.csv --svg -
expect 0 output '**Stutter 87.7 ms/s' report run.jsonl --markdown -
for size in 800 100x100 800x600px 9000x600 -800x600; do
    expect 1 errors 'it takes WIDTHxHEIGHT' report run.jsonl --png b.png "--size=$size"
done
expect 1 errors '--theme' report run.jsonl --png b.png --theme pink

mkdir -p playtest/tester empty
cp run.jsonl.gz playtest/tester/RUN.JSONL.GZ
cp damaged.jsonl a.png playtest
expect 1 output '| `damaged.jsonl` | `line 20: it is not JSON' report "$PWD/playtest" --markdown -
grep -qF 'of tester/RUN.JSONL.GZ' output.txt || fail "the other files of a folder should be read"
grep -F "$PWD" output.txt && fail "the Markdown names a folder above the playtest's"
grep -F 'cut short' output.txt && fail "a damaged file is no crash"
rm playtest/damaged.jsonl
echo '{"volume": 3}' >playtest/settings.json
sed '1s/}$/,"source":"stream"}/' run.jsonl | tee playtest/tester/run.jsonl | gzip >playtest/tester/RUN.JSONL.GZ
expect 0 errors 'skipped playtest/settings.json' report playtest
grep -qF 'tester/run.jsonl looks like a copy of tester/RUN.JSONL.GZ' errors.txt || fail "a run that is there twice"
expect 0 output '"run":"tester/run.jsonl"' report run.jsonl playtest/tester/run.jsonl --json
expect 1 errors 'empty: it has no .jsonl' report empty

expect 1 errors 'no heap snapshots' heap frames.csv
expect 1 errors '--frames' report run.jsonl --frames 9:3
expect 1 errors 'budget must be' report run.jsonl --budget-ms -5
expect 1 errors --wobble report run.jsonl --wobble
expect 1 errors 'report'
