#!/usr/bin/env bash
# drive_viewer.sh PROGRAM MODEL: works the viewer with real keys and clicks, and reads the outcome off its title.
# It needs a display of its own: xvfb-run -a tests/render/drive_viewer.sh build/release/bunshin assets/ninja.glb
set -euo pipefail

"$1" view "$2" --clip walk --size 720x400 --samples 1 --shadow blob --no-ground &
viewer=$!
trap 'kill $viewer 2>/dev/null || true' EXIT

# Waits until the title matches a pattern.
expect() {
    local deadline=$((SECONDS + 120))
    until window=$(xdotool search --onlyvisible --name "$1" 2>/dev/null); do
        if ((SECONDS > deadline)) || ! kill -0 $viewer; then
            echo "the title never matched '$1'" >&2
            xdotool search --name Bunshin getwindowname >&2
            exit 1
        fi
        sleep 0.05
    done
}

expect ': walk - Bunshin'
xdotool windowfocus --sync "$window" mousemove --window "$window" 360 150 key space
expect ': walk, frame [0-9]+ -'
xdotool key Home
expect ': walk, frame 0 -'
xdotool key Right
expect ': walk, frame 1 -'
xdotool key Down
expect ': run, frame 0 -'

# The second row of the clip list is the first clip, and the timeline ends at the window's edge.
xdotool mousemove --window "$window" 100 137 mousedown 1 mouseup 1
expect ': idle, frame 0 -'
xdotool mousemove --window "$window" 700 375 mousedown 1
expect ': idle, frame [1-9][0-9]+ -'
xdotool mouseup 1 key Escape
wait $viewer
