# The Lines view, as the page of the French translation.
open_editor translations/fr.translation.json
xdotool key ctrl+j
shot lines 1600x620+0+0
