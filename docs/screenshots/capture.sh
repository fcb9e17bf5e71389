#!/usr/bin/env bash
# Regenerates docs/images by driving the real editor in a virtual display.
#
# Usage: docs/screenshots/capture.sh [SCENE...]     (default: every file in scenes/)
# Needs Xvfb, xdotool, ImageMagick, Godot and, for the exported page, Chromium.
# Set TREEWRIGHT to use a binary that is already built.
set -euo pipefail

here=$(cd "$(dirname "$0")" && pwd)
root=$(cd "$here/../.." && pwd)
if [ -z "${TREEWRIGHT:-}" ]; then
    cargo build --release --manifest-path "$root/Cargo.toml" --workspace
    TREEWRIGHT=$root/target/release/treewright
fi

scratch=$(mktemp -d)
PROJECT=$scratch/space-game
editor=
# The display is larger than the window, since the editor shrinks a window that fills its screen.
Xvfb -noreset -displayfd 3 -screen 0 1920x1080x24 3>"$scratch/display" 2>/dev/null &
server=$!
trap 'close_editor; kill "$server"; rm -rf "$scratch"' EXIT
until [ -s "$scratch/display" ]; do sleep 0.1; done
export DISPLAY=":$(cat "$scratch/display")" XDG_CONFIG_HOME=$scratch/user XDG_DATA_HOME=$scratch/user XDG_STATE_HOME=$scratch/user
unset WAYLAND_DISPLAY

# Opens a path in the project, or with no path the first-start screen, in a window of 1600x900.
open_editor() {
    rm -rf "$scratch/user"
    (cd "$PROJECT" && exec "$TREEWRIGHT" "$@") &
    editor=$!
    window=$(timeout 60 xdotool search --sync --onlyvisible --pid "$editor" | head -n 1)
    xdotool windowmove "$window" 0 0 windowfocus "$window" mousemove 800 890
    resize 1600 900
}

resize() {
    size=$1x$2
    xdotool windowsize "$window" "$1" "$2" sleep 2
}

close_editor() {
    if [ -n "$editor" ]; then
        kill "$editor" 2>/dev/null || true
        wait "$editor" 2>/dev/null || true
    fi
    editor=
}

press() { for key in "$@"; do xdotool key "$key" sleep 0.7; done; }
write() { xdotool type -- "$1"; sleep 0.7; }
answer() { write "$1"; press Return; }
click() { xdotool mousemove "$1" "$2" sleep 0.4 click 1 sleep 0.7 mousemove 800 890; }
find_node() { press ctrl+f; answer "$1"; press Escape; }
run_command() { press ctrl+p; answer "$1"; }

# shot NAME [WIDTHxHEIGHT+X+Y]
shot() {
    sleep 1
    import -window root -crop "${2:-$size+0+0}" +repage -strip -define png:compression-level=9 "$root/docs/images/$1.png"
}

if [ $# -eq 0 ]; then
    set -- "$here"/scenes/*.sh
fi
for scene in "$@"; do
    rm -rf "$PROJECT"
    "$TREEWRIGHT" new "$PROJECT" >/dev/null
    source "$here/scenes/$(basename "$scene" .sh).sh"
    close_editor
done
