# The pictures of designers-guide.md.

open_editor
shot guide-welcome 680x420+620+100
close_editor

open_editor intro.tree.json
find_node alerts
press ctrl+5
shot guide-window

xdotool mousemove 150 124 mousedown 1
sleep 0.5
xdotool mousemove 150 170
sleep 0.5
xdotool mousemove 150 268
shot guide-drag 318x424+0+44
press Escape
xdotool mouseup 1 mousemove 800 890

press space
xdotool type "camra"
shot guide-palette 320x372+0+502
press Escape Escape

press ctrl+p
xdotool type "patrol"
shot guide-search 482x204+1118+0
press Escape
close_editor

open_editor ai/guard.tree.json
press ctrl+t
xdotool type "sequence"
sleep 0.5
press Return Down space
xdotool type "wait"
sleep 0.5
press Return ctrl+6
shot guide-problems 946x112+319+640
