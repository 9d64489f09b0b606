#!/bin/sh
# Makes the pictures of docs/voxels.md. Run it from the repository's root, after `cargo build --workspace`.
set -eu
bin=${BIN:-target/debug}
work=$(mktemp -d)
trap 'rm -r "$work"' EXIT
cp -R examples/voxels "$work/game"

# The example's level, after a sed script.
picture() {
    sed -e '/^\[environment\]/a render_scale = 2' -e "$2" examples/voxels/assets/main.level.toml \
        >"$work/game/assets/main.level.toml"
    "$bin/maquette" run "$work/game" --headless --ticks 0 --size 960x540 --screenshot "$work/$1.png"
    convert "$work/$1.png" -quality 88 "docs/images/$1.jpg"
}

picture island ''
picture hall 's/^position = .*/position = [41.2, 15.1, 28.6]/; s/^rotation = \[18.*/rotation = [7, -108, 0]/; s/fov = 34/fov = 62/'
