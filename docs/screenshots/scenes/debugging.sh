# The pictures of debugging.md and scenarios.md.
keys() { for key in "$@"; do xdotool key "$key"; sleep 0.5; done; }
click() { xdotool mousemove "$1" "$2"; sleep 0.3; xdotool click 1; sleep 0.5; xdotool mousemove 800 890; }
find_node() { keys ctrl+f; xdotool type "$1"; sleep 0.5; keys Return Escape; }
run_command() { keys ctrl+p; xdotool type "$1"; sleep 0.7; keys Return; }
bottom=946x236+320+639
right=334x300+1266+44

open_editor scenarios/intro-player-watches.scenario.json
keys ctrl+F10 ctrl+F10
xdotool key --repeat 12 --delay 150 F10
find_node "Show 2"
shot debug-paused

find_node "Unlock"
keys F9 F5
sleep 11
shot debug-breakpoint $right
keys F9 ctrl+7
shot debug-log $bottom
keys ctrl+4

click 660 692
shot debug-rewound $bottom
click 287 205
find_node "Pan camera"
shot debug-flipped
close_editor

open_editor convoy-escort.tree.json
find_node "The convoy is finished"
keys ctrl+F5 F5
shot debug-play-from-here
close_editor

open_editor scenarios/guard-spots-an-intruder.scenario.json
keys F6
sleep 2
shot scenario-editor
close_editor

rm "$PROJECT/scenarios/guard-spots-an-intruder.scenario.json"
sed -i 's/"briefing", "event": "success"/&, "by": 8/' "$PROJECT/scenarios/intro-player-watches.scenario.json"
open_editor ai/guard.tree.json
run_command "Shade what"
sleep 2
shot debug-coverage 946x830+320+44
close_editor

cat >"$PROJECT/gate.tree.json" <<'TREE'
{ "format": 1, "blackboard": { "gate_open": { "type": "bool", "default": false } },
  "root": { "type": "Sequence", "name": "Through the gate", "children": [
    { "type": "AlwaysSucceed", "name": "Go on whatever happens", "children": [
      { "type": "Sequence", "name": "Open the gate", "children": [
        { "type": "MoveTo", "name": "Fly to the switch", "params": { "to": [400, 0] } },
        { "type": "Set", "params": { "key": { "$key": "gate_open" }, "value": "true" } } ] } ] },
    { "type": "WaitUntil", "name": "Wait for the gate", "params": { "condition": "gate_open" } },
    { "type": "JumpOut" } ] } }
TREE
open_editor gate.tree.json
run_command "Explore"
sleep 20
shot debug-explore 946x830+320+44
