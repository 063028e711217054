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

# Waits for something to come true, so that a slow machine only makes the test slow.
eventually() { # WHAT COMMAND...
    local deadline=$((SECONDS + 120))
    until "${@:2}"; do
        [ -z "$game" ] || kill -0 "$game" 2>/dev/null || fail "the game ended before $1"
        ((SECONDS < deadline)) || fail "$1"
        sleep 0.1
    done
}

# Reading the screen. A GEOMETRY is a rectangle, written WIDTHxHEIGHT+LEFT+TOP.

HUD=305x135+15+15
TOOLBAR=1070x52+15+15
HEADING=1070x44+15+44
TABS=1070x24+15+200
VERDICT=765x60+318+225
ZOOM=3 # Tesseract needs larger letters than the overlay's

ocr() { # FILE GEOMETRY [TESSERACT-FORMAT]
    convert "$1" -crop "$2" +repage -colorspace Gray -resize ${ZOOM}00% -threshold 38% -negate read.png
    OMP_THREAD_LIMIT=1 tesseract read.png - --psm 6 "${@:3}" 2>/dev/null
}

# Spaces are left out, since OCR is unsure of them.
read_picture() { # FILE GEOMETRY
    ocr "$1" "$2" | tr -d ' \n' | tee screen.txt
}

shows() { # GEOMETRY PATTERN
    import -window root shot.png
    [[ $(read_picture shot.png "$1") =~ ${2// /} ]]
}

# Sets word_x and word_y to the middle of the first word that matches. False if none does.
find_word() { # GEOMETRY PATTERN
    local left top
    IFS=+ read -r _ left top <<<"$1"
    import -window root shot.png
    ocr shot.png "$1" tsv >words.txt
    # Columns 7 to 10 are a word's left, top, width and height, and 12 is its text.
    read -r word_x word_y < <(awk -F '\t' -v word="$2" -v left="$left" -v top="$top" -v zoom=$ZOOM '
        NR > 1 && $12 ~ word { print left + int(($7 + $9 / 2) / zoom), top + int(($8 + $10 / 2) / zoom); exit }
    ' words.txt)
}

# Whether a point is the overlay's dark surface, which nothing in the game's sky or hills is.
is_dark() { # X Y
    [ "$(import -window root -crop "1x1+$1+$2" -format '%[fx:max(r,max(g,b))<0.2]' info:)" = 1 ]
}
is_clear() { ! is_dark "$@"; }

# The screen is all black until a game shows its first frame.
has_drawn() { [ "$(import -window root -format %k info:)" -gt 1 ] || is_clear 0 0; }

# Playing a game.

# SDL may replace its window as it starts, and lose the keys that were sent to the first. So this
# waits for a frame. It sets the window's X, Y, WIDTH and HEIGHT.
start_game() {
    "$demo" "$@" >output.txt 2>errors.txt &
    game=$!
    eventually "it draws a frame" has_drawn
    eval "$(xdotool search --onlyvisible --name --class "${title:-perfring demo}" getwindowgeometry --shell)"
    park_pointer
}

# With no window manager, keys go to the window under the pointer. The overlay is not in this corner.
park_pointer() { xdotool mousemove $((X + WIDTH - 3)) $((Y + HEIGHT - 3)); }

click_at() { # X Y
    xdotool mousemove "$1" "$2" click 1
    park_pointer
}

click_word() { # GEOMETRY PATTERN
    eventually "the word $2 is on the screen" find_word "$1" "$2"
    click_at "$word_x" "$word_y"
}

frames_played() { grep -c '^{"kind":"frame"' trace.jsonl || true; }
has_played_over() { (($(frames_played) > $1)); }

# Waits until the game, started with `--trace trace.jsonl`, has played COUNT more frames.
play_frames() { # COUNT
    local now last=$(($(frames_played) + $1))
    while now=$(frames_played) && ((now < last)); do
        eventually "another frame is played" has_played_over "$now"
    done
}

# Has the demo stall in update/ai/pathfind. On a busy machine a stall can be lost among other slow
# frames, so it tries again, with enough frames between for the stall to stay unusual.
plant_stall() {
    local attempt
    for attempt in {1..20}; do
        play_frames 30
        grep -q 'ms in update/ai/pathfind[,:] ' output.txt && return
        xdotool key 1
    done
    fail "none of $attempt stalls was caught"
}

finish_game() {
    xdotool key Escape
    wait "$game" || fail "the game did not exit cleanly"
    game=
    tail -n 1 output.txt | grep -qE '^state_hash=[0-9a-f]{16}$' || fail "no state hash"
}
