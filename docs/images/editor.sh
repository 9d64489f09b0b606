#!/bin/sh
# Makes the picture of editor.md, with Xvfb and xdotool. Run it from the repository's root, after `cargo build --workspace`.
set -eu
[ -n "${INSIDE:-}" ] || INSIDE=1 exec xvfb-run --auto-servernum --server-args="-screen 0 1600x950x24" sh "$0"
work=$(mktemp -d)
cp -r examples/demo "$work/demo"
"${BIN:-target/debug}/maquette" cook "$work/demo"
XDG_CONFIG_HOME=$work "${BIN:-target/debug}/maquette" edit "$work/demo" &
trap 'kill $!; rm -r "$work"' EXIT

xdotool search --sync --onlyvisible --name main.level windowfocus --sync sleep 10
# The keeper's figure, the folder of models, and the switches of the HUD and of the camera's effects.
for place in "72 214" "66 754" "1016 74" "990 74"; do xdotool mousemove $place click 1 sleep 2; done
xdotool mousemove 600 16 sleep 15
import -window root -sampling-factor 1x1 -quality 82 docs/images/editor.jpg
