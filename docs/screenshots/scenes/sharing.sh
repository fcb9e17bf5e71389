# The top of an exported page, in a browser.
"$TREEWRIGHT" export "$PROJECT/intro.tree.json" --out "$scratch/intro.html" >/dev/null
chromium --headless --no-sandbox --disable-background-networking --hide-scrollbars --user-data-dir="$scratch/browser" \
    --window-size=860,900 --screenshot="$scratch/page.png" "file://$scratch/intro.html" >/dev/null 2>&1
convert "$scratch/page.png" -strip -define png:compression-level=9 "$root/docs/images/exported-page.png"
