#!/usr/bin/env bash
# own_budgets.sh DEMO PERFRING [FLAG...]: plays each workload, and checks the project's budgets.json.
set -euo pipefail
root=$(cd "$(dirname "$0")/../.." && pwd)
demo=$(realpath "$1")
perfring=$(realpath "$2")
trace=$(mktemp)
trap 'rm -f "$trace"' EXIT
cd "$root"

status=0
for workload in small medium stress; do
    PERFRING_TRACE_DETAIL=full "$demo" --headless --frames 420 --workload $workload --trace "$trace" >/dev/null
    "$perfring" check /dev/stdin --budgets budgets.json --baselines docs/baselines --warmup 120 \
        "${@:3}" <"$trace" || status=$?
done
exit $status
