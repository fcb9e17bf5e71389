# The Lines view, as the page of the French translation.
sed -i 's/Fly to the beacon/Fly to the green beacon/' "$PROJECT/convoy-escort.tree.json"
open_editor translations/fr.translation.json
xdotool key ctrl+j
shot lines 1281x680+319+44
