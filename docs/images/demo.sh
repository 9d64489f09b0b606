#!/bin/sh
# Makes the picture of the README. Run it from the repository's root, after `cargo build --workspace`.
set -eu
bin=${BIN:-target/debug}
work=$(mktemp -d)
trap 'rm -r "$work"' EXIT

"$bin/maquette" run examples/demo --headless --ticks 120 --size 2560x1440 --data "$work" --screenshot "$work/demo.png"
convert "$work/demo.png" -resize 1280x720 -sampling-factor 1x1 -quality 82 docs/images/demo.jpg
