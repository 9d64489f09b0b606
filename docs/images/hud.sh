#!/bin/sh
# Makes the picture of docs/hud.md. Run it from the repository's root, after `cargo build --workspace`.
set -eu
bin=${BIN:-target/debug}
work=$(mktemp -d)
trap 'rm -r "$work"' EXIT
cp -R examples/hud "$work/game"

# Three strikes, and then the menu.
sed -i 's/input.pressed("strike")/(game.ticks() < 5 and game.ticks() > 1)/' "$work/game/assets/game.luau"
sed -i 's/input.pressed("pause")/game.ticks() == 6/' "$work/game/assets/pause.luau"
"$bin/maquette" run "$work/game" --headless --ticks 8 --size 1280x720 --screenshot "$work/hud.png"
convert "$work/hud.png" -sampling-factor 1x1 -quality 88 docs/images/hud.jpg
