#!/usr/bin/env bash
# The recipe in docs/budgets.md: record, pass, get slower, fail, and find out where.
source "$(dirname "$0")/screen.sh"
perfring=$2
export PERFRING_TRACE_DETAIL=full
play() { "$demo" --headless --unlimited --overlay off --frames 60 --workload small --trace "$@" >/dev/null; }

cat >budgets.json <<'END'
{"version": 1, "budgets": [
  {"name": "span:update/ai", "metric": "p50", "unit": "ms", "target": 100, "measured": 0, "workload": "small"},
  {"name": "counter:steps", "metric": "max", "unit": "count", "target": 1, "measured": 0, "workload": "small"}
]}
END
check=(--budgets budgets.json --warmup 10 --machine rig)
# The baseline is itself made to take a set time, so that the machine's speed decides nothing.
for run in 1 2 3; do
    play before$run.jsonl --slow-ai 2
    play after$run.jsonl --slow-ai 20
done
expect 0 errors 'recorded 2 figures' check before1.jsonl "${check[@]}" --record
expect 0 output 'budget=counter:steps result=PASS' check before1.jsonl "${check[@]}" --record
[ "$(ls baselines | wc -l)" = 2 ] || fail "each baseline should have a file of its own"
for key in cpu os compiler 'build type' flags workload warm-up 'frames sampled' command; do
    grep -q "^$key: " baselines/*.txt || fail "the baseline has no $key"
    grep -q "^$key: unknown" baselines/*.txt && fail "the baseline does not know its $key"
done
expect 0 output 'budget=span:update/ai result=PASS' check before1.jsonl "${check[@]}"

expect 2 output 'result=FAIL' check after1.jsonl "${check[@]}" --markdown page.md
n='[0-9.]+'
four_lines="^budget=span:update/ai result=FAIL metric=p50 unit=ms
  after=$n before=$n target=100
  stats: n=49 min=$n mean=$n p50=$n p95=$n p99=$n max=$n
  context: workload=small build=[A-Za-z]+ machine=rig warmup=10
"
[[ $(<output.txt) =~ $four_lines ]] || fail "the four lines"
grep -qF '**1 of 2 budgets failed**' page.md || fail "the Markdown summary"
expect 0 errors 'skipped the time budget span:update/ai' check after1.jsonl "${check[@]}" --skip-times

expect 0 output 'Spans that moved most' compare before*.jsonl --vs after*.jsonl --png both.png
grep -A2 'Spans that moved most' output.txt | grep -q 'update/ai/pathfind$' || fail "compare should name the span"
[ "$(identify -format %wx%h both.png)" = 1600x900 ] || fail "the picture"
