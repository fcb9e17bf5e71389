# The addon's demo, and the manual's own example in Godot's editor. Needs `godot` on PATH.

binding=$root/runtime/bindings/godot
addon=$("$binding/build")

# open_godot FOLDER ARGUMENT...
open_godot() {
    mkdir -p "$1/addons" "$1/.godot"
    cp -R "$addon" "$1/addons"
    echo res://addons/treewright/treewright.gdextension >"$1/.godot/extension_list.cfg"
    printf '\n[treewright]\n\nlive_link/port=0\n' >>"$1/project.godot"
    godot --headless --path "$1" --import >/dev/null
    godot --rendering-driver opengl3 --audio-driver Dummy --position 0,0 --path "$@" >/dev/null &
    editor=$!
    window=$(timeout 60 xdotool search --sync --onlyvisible --pid "$editor" | head -n 1)
}

cp -R "$binding/demo" "$scratch/demo"
open_godot "$scratch/demo"
sleep 8
xdotool windowfocus "$window" sleep 1
press Tab
shot godot-demo 960x600+0+0
close_editor

cp -R "$binding/tests/page" "$scratch/page"
awk -v into="$scratch/page/" '/^```/ { is_first = /gdscript|json/; file = ""; next }
    is_first { file = into $2; is_first = 0 } file { print >file }' "$root/docs/godot.md"
open_godot "$scratch/page" --editor --single-window village.tscn
sleep 30
resize 1200 600
sleep 5
click 378 22
click 130 202
sleep 3
shot godot-inspector
