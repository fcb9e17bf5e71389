#!/usr/bin/env bash
# Usage: smoke-test.sh ARCHIVE...
# Unpacks each download in an empty folder, and plays the sample missions with its program. Linux needs Wine for a
# Windows one.
set -euo pipefail
[ $# -gt 0 ] || { echo "usage: $0 ARCHIVE..." >&2; exit 2; }
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

for archive in "$@"; do
    folder=$(mktemp -d "$scratch/a download.XXXX")
    case $archive in
        *.zip) unzip -q "$archive" -d "$folder" ;;
        *) tar -xzf "$archive" -C "$folder" ;;
    esac
    case ${archive##*/} in
        *-windows-*) if [ "$(uname)" = Linux ]; then program=(wine treewright.exe); else program=(./treewright.exe); fi ;;
        *-macos-*) program=(Treewright.app/Contents/MacOS/treewright) ;;
        *) program=(./treewright) ;;
    esac
    (
        cd "$folder"/treewright-*
        "${program[@]}" --version
        "${program[@]}" check samples
        "${program[@]}" run samples/intro.tree.json | tail -n 1
        "${program[@]}" test samples | tail -n 1
    )
done
