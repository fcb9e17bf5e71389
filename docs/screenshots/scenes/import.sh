# An imported tree and its report.
cp "$root/editor/import/src/tests/everything.xml" "$scratch/sentry.xml"
rm -rf "$scratch/sentry-imported"
open_editor "$scratch/sentry.xml"
xdotool key Return
sleep 3
shot import
