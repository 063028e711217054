#!/usr/bin/env bash
# program.sh PERFRING CASE: what the perfring program says of files that could mislead.
source "$(dirname "$0")/../e2e/screen.sh"
perfring=$1

header() { # WORKLOAD
    echo '{"kind":"header","version":1,"source":"stream","workload":"'"$1"'","budget_ns":16000000}'
}
frames() { # COUNT
    seq "$1" | sed 's/.*/{"kind":"frame","frame":&,"times":{"frame_ns":10000000,"busy_ns":1}}/'
}
summary() { echo '{"kind":"summary","frames":'"$1"'}'; }
budget() { # METRIC TARGET WORKLOAD
    echo '{"name":"frame","metric":"'"$1"'","unit":"ms","target":'"$2"',"measured":0,"workload":"'"$3"'"}'
}

cut_short() {
    echo '{"version":1,"budgets":['"$(budget p95 16 city)"']}' >budgets.json
    { header city && frames 50; } >killed.jsonl
    { cat killed.jsonl && summary 50; } >whole.jsonl
    { cat killed.jsonl && echo '{"kind":"hang","frame":51,"ns":2000000000,"text":"Frame 51 hung","threads":[{"name":"Main"}]}'; } >hung.jsonl
    for file in killed.jsonl hung.jsonl; do
        expect 2 errors '--allow-cut-short' check $file --budgets budgets.json
        expect 0 output 'result=PASS' check $file --budgets budgets.json --allow-cut-short
    done
    expect 2 output 'result=PASS' check killed.jsonl --budgets budgets.json --markdown table.md
    grep -q 'Failed: the run was cut short' table.md || fail "the table"
    expect 0 output 'result=PASS' check whole.jsonl --budgets budgets.json
    expect 0 output '"ended":"cut_short"' report --json killed.jsonl
    expect 0 output '"ended":"hung"' report --json hung.jsonl
    expect 0 output '"ended":"clean"' report --json whole.jsonl
    expect 0 output 'no hitches in 500 ms; the run was cut short' report killed.jsonl
    expect 0 output 'The run ended cleanly' report whole.jsonl
    printf '16\n17\n' >log.csv
    expect 0 output '"ended":null' report --json log.csv
}

letter_case() {
    for spellings in 'city City' 'город ГОРОД'; do
        read -r one other <<<"$spellings"
        echo '{"version":1,"budgets":['"$(budget p95 16 "$one"),$(budget max 5 "$other"),$(budget max 1 cave)"']}' >budgets.json
        { header "$one" && frames 50 && summary 50; } >run.jsonl
        expect 2 errors "\"$one\" and \"$other\" differ only in letter case" check run.jsonl --budgets budgets.json
        [ "$(grep -c '^budget=' output.txt)" = 2 ] || fail "both spellings, and no other workload"
        expect 2 output 'result=FAIL metric=max' check run.jsonl --budgets budgets.json --workload "$one"
    done
}

# Ten times the hitches take about ten times the work. If each frame searched them all, it would be
# a hundred times. Instructions are counted, so the machine's speed does not matter.
many_hitches() {
    instructions() { # HITCHES
        {
            header city
            seq "$1" | sed 's/.*/{"kind":"frame","frame":&0,"status":"hitch","budget_ns":1,"times":{"frame_ns":9,"busy_ns":1}}\n{"kind":"hitch","frame":&0,"text":"verdict &."}/'
        } >run.jsonl
        valgrind --tool=cachegrind --cache-sim=no --cachegrind-out-file=/dev/null \
            "$perfring" export run.jsonl --chrome - 2>&1 >output.txt | sed -n 's/.*I *refs: *//p' | tr -d ,
        grep -qF "\"frame\":${1}0,\"verdict\":\"verdict $1.\"" output.txt || fail "the last verdict"
    }
    few=$(instructions 2000)
    many=$(instructions 20000)
    ((many < 13 * few)) || fail "$many instructions against $few"
}

unicode_controls() {
    local name='a\u202Eb\u2028c'
    {
        header "$name"
        echo '{"kind":"path","id":3,"name":"'"$name"'","class":"phase"}'
        echo '{"kind":"thread","id":0,"name":"'"$name"'"}'
        echo '{"kind":"frame","frame":1,"times":{"frame_ns":9,"busy_ns":9,"phases":{"'"$name"'":9}},"spans":[[3,0,0,9,0]]}'
        echo '{"kind":"hitch","frame":1,"suspect":"'"$name"'","suspect_path":3,"text":"'"$name"'"}'
        echo '{"kind":"hang","frame":2,"text":"'"$name"'","threads":[{"name":"Main"},{"name":"'"$name"'","spans":["'"$name"'"]}]}'
        echo '{"kind":"snapshot","frame":1,"tags":[{"class":"span","name":"'"$name"'","allocs":1}]}'
    } >run.jsonl
    echo '{"version":1,"budgets":['"$(budget p95 16 "$name")"']}' >budgets.json
    echo '{"version":1,"budgets":['"$(budget p95 16 other)"']}' >other.json
    expect 0 output 'a\xE2\x80\xAEb\xE2\x80\xA8c' report run.jsonl
    expect 0 output '"suspect":"a\u202Eb\u2028c"' report --json run.jsonl
    for command in 'report' 'report --json' 'report run.jsonl' 'heap' 'export --csv -' 'export --chrome -' \
        'check --budgets budgets.json' 'check --budgets other.json --record'; do
        "$perfring" $command run.jsonl >output.txt 2>&1 || true
        [ -s output.txt ] && ! grep -qE $'\xE2\x80\xAE|\xE2\x80\xA8' output.txt || fail "$command"
    done
}

"$2"
