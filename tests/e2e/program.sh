#!/usr/bin/env bash
source "$(dirname "$0")/screen.sh"
perfring=$1
cp "$2" run.jsonl

expect 0 output '1 hitch in 456 ms; worst 56.0 ms at frame 22' report run.jsonl
expect 0 output '+40.0 ms in update/ai, on the CPU' report run.jsonl
expect 0 output '"frames":26,"frame_ms":{"p50":16,"p95":16,"p99":null,"max":56,' report run.jsonl --json
expect 0 output '"frame_ms":56,"typical_ms":16,"suspect":"update/ai","cause":"cpu"' report run.jsonl --json
expect 0 output '"frames":19,"frame_ms":{"p50":null' report run.jsonl --json --frames :19
expect 0 output 'At frame 26: 4.0 KB' heap run.jsonl
expect 0 output 'It peaked at 8.0 KB.' heap run.jsonl
expect 0 output 'At frame 1:' heap run.jsonl --to 25
expect 0 output --frame-span report --help

gzip -k run.jsonl
expect 0 output '80 ms      2     2  CPU    update/ai' report run.jsonl run.jsonl.gz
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
[[ $(read_picture half.png 800x450+0+0) =~ worst56.0msatframe22.*airanlongontheCPU ]] ||
    fail "the picture cannot be read at half size"
expect 0 output '>Stutter 87.7 ms/s (bad): 1 hitch in 456 ms; worst 56.0 ms at frame 22</text>' report run.jsonl --svg -
expect 1 errors 'a.png exists' report run.jsonl --html b.html --png a.png
[ ! -e b.html ] || fail "a refused command left a file"
expect 1 errors 'two outputs' report run.jsonl --png b --svg b
expect 1 errors 'name one file' report run.jsonl run.jsonl --png b.png
expect 1 errors 'no heap snapshots' heap frames.csv
expect 1 errors '--frames' report run.jsonl --frames 9:3
expect 1 errors 'budget must be' report run.jsonl --budget-ms -5
expect 1 errors --wobble report run.jsonl --wobble
expect 1 errors 'report'
