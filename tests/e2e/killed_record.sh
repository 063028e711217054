#!/usr/bin/env bash
# Kills --record at each of its system calls in turn.
source "$(dirname "$0")/screen.sh"
kill_at=$1
record=("$2" check "$3" --budgets budgets.json --workload city --record)
export TMPDIR=$scratch

cp "$4" budgets.json
"${record[@]}" >output.txt 2>errors.txt
mv budgets.json new.json
cmp -s new.json "$4" && fail "nothing was recorded"

left_old=0
for ((call = 1, status = 9; status == 9; ++call)); do
    rm -rf baselines
    cp "$4" budgets.json
    status=0
    "$kill_at" $call "${record[@]}" >output.txt 2>errors.txt || status=$?
    ((status != 77)) || exit 77
    if cmp -s budgets.json "$4"; then
        ((++left_old))
    else
        cmp -s budgets.json new.json || fail "killed at call $call, the file is neither old nor new"
        tail -n 1 baselines/*.txt | grep -q '^commit: ' || fail "killed at call $call, the baseline is not whole"
    fi
done
((left_old > 20 && left_old < call - 2)) || fail "the kills did not fall on both sides of the change"
