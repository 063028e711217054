# Shared by the end-to-end tests: runs the demo in a scratch folder, and reads its screen by OCR.
set -euo pipefail
demo=$1
scratch=$(mktemp -d)
game=
trap '[ -z "$game" ] || kill "$game" 2>/dev/null; rm -rf "$scratch"' EXIT
cd "$scratch"

fail() {
    echo "FAILED: $*" >&2
    tail -n 5 ./*.txt >&2 || true
    exit 1
}

# Runs $perfring.
expect() { # STATUS STREAM TEXT ARGUMENT...
    local status=0
    "$perfring" "${@:4}" >output.txt 2>errors.txt || status=$?
    [ "$status" = "$1" ] || fail "exit status $status for: ${*:4}"
    grep -qF -- "$3" "$2.txt" || fail "${*:4} should give: $3"
}

# read_picture FILE GEOMETRY. Spaces are left out, since OCR is unsure of them.
read_picture() {
    convert "$1" -crop "$2" +repage -colorspace Gray -resize 300% -threshold 38% -negate read.png
    OMP_THREAD_LIMIT=1 tesseract read.png - --psm 6 2>/dev/null | tr -d ' \n' | tee screen.txt
}

start_game() {
    "$demo" "$@" >output.txt 2>errors.txt &
    game=$!
    timeout 60 xdotool search --sync --onlyvisible --name --class "${title:-perfring demo}" >/dev/null || fail "no window"
    xdotool mousemove 1250 700
}

# Waits for something to come true, so that a slow machine only makes the test slow.
eventually() { # WHAT COMMAND...
    local deadline=$((SECONDS + 60))
    until "${@:2}"; do
        kill -0 "$game" 2>/dev/null || fail "the game ended before $1"
        ((SECONDS < deadline)) || fail "$1"
        sleep 0.2
    done
}

shows() { # GEOMETRY PATTERN
    import -window root shot.png
    [[ $(read_picture shot.png "$1") =~ ${2// /} ]]
}

# Whether a point is the overlay's dark surface, which nothing in the game's sky or hills is.
is_dark() { # X Y
    [ "$(import -window root -crop "1x1+$1+$2" -format '%[fx:max(r,max(g,b))<0.2]' info:)" = 1 ]
}
is_clear() { ! is_dark "$@"; }

finish_game() {
    xdotool key Escape
    wait "$game" || fail "the game did not exit cleanly"
    game=
    tail -n 1 output.txt | grep -qE '^state_hash=[0-9a-f]{16}$' || fail "no state hash"
}

HUD=305x135+15+15
TOOLBAR=1070x52+15+15
VERDICT=765x60+318+205
