# The pictures of debugging.md and scenarios.md.
bottom=946x232+319+640
right=334x276+1266+44

open_editor scenarios/intro-player-watches.scenario.json
press ctrl+F10 ctrl+F10
xdotool key --repeat 12 --delay 150 F10
find_node "Show 2"
shot debug-paused

find_node "Unlock"
press F9 F5
sleep 11
shot debug-breakpoint $right
press F9 ctrl+7
shot debug-log $bottom
press ctrl+4

click 660 692
shot debug-rewound $bottom
find_node "Skip key pressed"
press F8
find_node "Pan camera"
shot debug-flipped
close_editor

open_editor convoy-escort.tree.json
find_node "The convoy is finished"
press ctrl+F5
sleep 5
# The run has ended by now, so go back into the line.
xdotool key --repeat 5 --delay 300 shift+F10
shot debug-play-from-here
close_editor

open_editor scenarios/guard-spots-an-intruder.scenario.json
press F6
sleep 2
shot scenario-editor
close_editor

rm "$PROJECT/scenarios/guard-spots-an-intruder.scenario.json"
sed -i 's/"briefing", "event": "success"/&, "by": 8/' "$PROJECT/scenarios/intro-player-watches.scenario.json"
open_editor ai/guard.tree.json
resize 1600 700
run_command "Shade what"
sleep 2
shot debug-coverage 946x628+319+44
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
resize 1600 700
run_command "Explore"
sleep 20
shot debug-explore 946x628+319+44
run_command "Prove"
sleep 3
shot debug-prove
