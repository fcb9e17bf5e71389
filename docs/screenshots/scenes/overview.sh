# The README's picture of the whole window: the intro, paused while its alerts show, with that node selected.
open_editor intro.tree.json
xdotool key --delay 60 $(printf 'F10 %.0s' {1..16})
find_node "Show 2"
shot editor
