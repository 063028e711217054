#!/usr/bin/env bash
# check, compare and bench, on files whose figures are known.
source "$(dirname "$0")/screen.sh"
perfring=$1
cp "$2" run.jsonl
cp "$3/budgets-1.json" budgets.json

expect 0 output 'after=16 before=0 target=16.67' check run.jsonl --budgets budgets.json --workload city
expect 0 output 'budget=allocs result=PASS' check run.jsonl --budgets budgets.json --budget allocs
expect 2 errors 'no frame is left after the warm-up' check run.jsonl --budgets budgets.json --warmup 26
expect 1 errors 'has no budget called fram' check run.jsonl --budgets budgets.json --budget fram
expect 1 errors 'several workloads' check run.jsonl --budgets budgets.json --record
expect 1 errors 'names an input' check run.jsonl --budgets budgets.json --markdown budgets.json
sed 's|"frame"|"span:update"|' budgets.json >spans.json
expect 2 errors 'PERFRING_TRACE_DETAIL=full' check run.jsonl --budgets spans.json
sed 's|"count"|"ms"|' budgets.json >unit.json
expect 1 errors 'unit.json: entry 2 (allocs): "unit" must be count' check run.jsonl --budgets unit.json
sed '20s/}$//' run.jsonl >damaged.jsonl
expect 1 errors 'nothing is recorded' check damaged.jsonl --budgets budgets.json --workload city --record
head -n 30 run.jsonl >crashed.jsonl
expect 1 errors 'did not end cleanly' check crashed.jsonl --budgets budgets.json --workload city --record
cmp budgets.json "$3/budgets-1.json" || fail "the budget file was changed"

for ms in 10.0 10.1 10.2 12.0 12.1 12.2; do
    for _ in {1..50}; do echo $ms; done >$ms.csv
done
expect 0 output 'p95 is 17.6%–22.0% slower' compare 10.*.csv --vs 12.*.csv --metric p95
expect 2 output '{"version":1,"verdict":"slower","percent":[16.97' compare 10.*.csv --vs 12.*.csv --json --fail-if-slower
for ms in 200 210 220; do
    { cat 10.0.csv && echo $ms && cat 10.0.csv; } >stalls-$ms.csv
done
echo '0.1% Min FPS,1% Min FPS,Average FPS' >stalls_summary.csv
expect 2 output 'Stutter rose from 0.0 to 165.3 ms/s' compare 10.*.csv --vs stalls* --fail-if-slower
expect 0 errors 'skipped stalls_summary.csv' report stalls*
expect 1 errors "MangoHud's summary" report stalls_summary.csv
expect 0 output '"stutter":{"verdict":"slower","percent":null' compare 10.*.csv --vs stalls* --json
expect 0 output '"how":"came"' compare 10.*.csv --vs stalls* --json
expect 2 output 'ms/s higher than' bench --metric stutter --warmups 0 --samples 2 --timeout 0 \
    --fail-if-slower 'cp 10.0.csv "$PERFRING_TRACE"' 'cp stalls-200.csv "$PERFRING_TRACE"'
run="{\"CaptureData\":{\"MsBetweenPresents\":[$(paste -sd, 10.0.csv)]}}"
echo "{\"Runs\":[$run,$run,$run]}" >capture.json
expect 0 output '3 runs before and 3 after' compare capture.json --vs 12.*.csv
expect 0 output '"verdict":"faster"' compare 12.*.csv --vs 10.*.csv --json --fail-if-slower
expect 0 output '"verdict":"same"' compare 10.*.csv --vs 12.*.csv --horizon 5ms --json --fail-if-slower
expect 0 output '"verdict":"unsure","percent":null' compare 10.0.csv --vs 12.0.csv --metric p99 --json
expect 1 errors 'on one side twice' compare 10.0.csv ./10.0.csv --vs 12.0.csv
expect 0 output 'too little to judge busy p95' compare 10.*.csv --vs 12.*.csv --metric busy:p95
expect 1 errors 'missing.csv' compare 10.0.csv --vs missing.csv
expect 1 errors 'is not like 0%' compare 10.0.csv --vs 12.0.csv --horizon fast

few=(--warmups 0 --samples 3 --timeout 0)
expect 7 errors 'out of cheese' bench true 'echo out of cheese >&2; exit 7'
expect 0 output 'true #2' bench true true "${few[@]}"
expect 1 errors 'it left no trace' bench true --metric p95
games=('cp 10.0.csv "$PERFRING_TRACE"' 'cp 12.0.csv "$PERFRING_TRACE"')
expect 2 output '"samples_ms":[12,12,12]' bench "${games[@]}" --metric p95 "${few[@]}" --fail-if-slower --json
cp output.txt saved.json
expect 0 output 'is 20.0%–20.0% slower than cp 10.0.csv' bench --read saved.json
expect 1 errors 'budgets.json: "timed_out" is missing' bench --read budgets.json
