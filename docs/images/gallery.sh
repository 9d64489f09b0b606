#!/bin/sh
# Makes the pictures of docs/gallery.md and docs/tutorial.md. Run it from the repository's root, after
# `cargo build --workspace`.
set -eu
bin=${BIN:-target/debug}
work=$(mktemp -d)
trap 'rm -r "$work"' EXIT

shoot() {
    "$@" --headless --size 960x540 --data "$work/data" --screenshot "$work/shot.png"
}
keep() {
    convert "$work/shot.png" -resize "${2:-320x180}" -strip -sampling-factor 1x1 -quality 85 "docs/images/$1.jpg"
}

for name in first-person third-person voxel empty; do
    "$bin/maquette" new "$work/$name" --template "$name"
done
for name in demo showcase voxels hud blur extrude rust; do
    cp -R "examples/$name" "$work/$name"
done
for name in first-person third-person voxel empty demo showcase voxels hud blur extrude; do
    shoot "$bin/maquette" run "$work/$name" --ticks 120
    keep "gallery/$name"
done

"$bin/maquette" pack "$work/rust" --out "$work/packed" --player "$bin/orbits"
shoot "$work/packed/Orbits" --ticks 20
keep gallery/rust
"$bin/lighting" "$work/shot.png"
keep gallery/lighting

MAQUETTE_TUTORIAL_FOLDER=$work ${TEST:-cargo test --workspace --test cli} tutorial
shoot "$work/coins/dist/coins" --ticks 15
keep tutorial 640x360
