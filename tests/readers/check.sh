#!/usr/bin/env bash
# check.sh PERFRING FOLDER: installs the readers in FOLDER, and has them read perfring's output.
set -euo pipefail
here=$(cd "$(dirname "$0")" && pwd)
mkdir -p "$2"
cd "$2"
if ! cmp -s "$here/package-lock.json" installed.json; then
    cp "$here"/package*.json .
    npm ci --ignore-scripts --no-audit --no-fund --loglevel=error
    cp package-lock.json installed.json
fi
cp "$here"/*.js .
PERFRING_PROGRAM=$1 PERFRING_SOURCE=$here/../.. node readers.js
