# Two versions of the guard that disagree on its range and on a name.
guard=$PROJECT/ai/guard.tree.json
cp "$guard" "$scratch/base"
sed -E 's/"range": [0-9.]+/"range": 150/; s/Stay on duty/Keep watch/' "$scratch/base" >"$guard"
sed -E 's/"range": [0-9.]+/"range": 260/; s/Stay on duty/Hold the post/' "$scratch/base" >"$scratch/theirs"
"$TREEWRIGHT" merge "$scratch/base" "$guard" "$scratch/theirs" >/dev/null || true
open_editor ai/guard.tree.json
resize 1280 640
press ctrl+j
shot conflicts
