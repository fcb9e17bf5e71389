# Follows first-mission.md step by step, and takes its pictures.
# add KEY TEXT CONFIRMING-KEY
add() { press "$1"; write "$2"; press "$3"; }

open_editor
click 1100 448
press ctrl+a
answer "$(dirname "$PROJECT")/my-project"
sleep 2
add ctrl+n ambush Return

add space sequence Return
add F2 Ambush Return
add space alert shift+Return
press Return
write "Raider dead ahead!"
click 1544 315
answer captain
shot first-mission-alert 334x392+1266+44

add space spawn shift+Return
answer raider
add ctrl+Return 200 Tab
answer 80
click 1460 278
answer enemy

add space priority Return
add F2 "Fight or flee" Return
for node in sequence hull evade; do add space "$node" Return; done
press Left
add shift+space attack shift+Return
answer enemy

press Left
add shift+space "open gate" Return
press Return
shot first-mission-tree 1264x310+0+44

press F10 ctrl+F10
click 295 232
find_node "Attack enemy"
shot first-mission-run
press F5
sleep 4

run_command "Save as scenario"
press shift+F5 ctrl+shift+Tab
find_node "Fight or flee"
press ctrl+m Return F6 ctrl+s
sleep 2
mission=$scratch/my-project
grep -q portraits/captain.png "$mission/ambush.tree.json"
grep -q '"raider"' "$mission/ambush.tree.json"
test -f "$mission/fight-or-flee.tree.json"
"$TREEWRIGHT" test "$mission/scenarios/ambush-run.scenario.json"
