#!/usr/bin/env bash
# Makes the window's, Windows' and macOS's icons from treewright.svg. Needs librsvg2-bin, icoutils and icnsutils.
set -euo pipefail
cd "$(dirname "$0")"
sizes=$(mktemp -d)
trap 'rm -r "$sizes"' EXIT
for side in 16 24 32 48 256 512; do
    rsvg-convert --width "$side" --output "$sizes/$side.png" treewright.svg
done
cp "$sizes/256.png" treewright.png
icotool --create --output treewright.ico "$sizes"/{16,24,32,48}.png --raw "$sizes/256.png"
png2icns treewright.icns "$sizes"/{16,32,256,512}.png >/dev/null
