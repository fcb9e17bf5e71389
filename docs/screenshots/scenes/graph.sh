# The README's top picture, the whole sample mission with the panels hidden, and the flagship's state diagram.
open_editor scenarios/convoy-flawless.scenario.json
xdotool key F10 sleep 1 key h sleep 1 key --repeat 12 --delay 400 ctrl+F10
shot mission
close_editor

open_editor scenarios/flagship-is-called-and-crippled.scenario.json
xdotool key F10 sleep 1 key h sleep 1 key --repeat 36 --delay 150 F10
shot state-diagram 1040x380+280+46
