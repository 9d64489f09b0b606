#!/bin/sh
# Makes the picture of docs/particles.md from the files on that page. Run it from the repository's root, after
# `cargo build --workspace`.
set -eu
bin=${BIN:-target/debug}
work=$(mktemp -d)
trap 'rm -r "$work"' EXIT
mkdir "$work/assets"
: >"$work/maquette.toml"
awk -v work="$work" '/^```/ { file = "" } /^(#|--|\/\/) assets\// { file = work "/" $2 } file { print > file }' docs/particles.md
sed -i '/^\[environment\]/a render_scale = 2' "$work/assets/main.level.toml"
"$bin/maquette" run "$work" --headless --ticks 30 --size 960x540 --screenshot "$work/particles.png"
convert "$work/particles.png" -quality 88 docs/images/particles.jpg
