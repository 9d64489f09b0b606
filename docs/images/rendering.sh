#!/bin/sh
# Makes the pictures of docs/rendering.md. Run it from the repository's root, after `cargo build --workspace`.
set -eu
bin=${BIN:-target/debug}
work=$(mktemp -d)
trap 'rm -r "$work"' EXIT

# The showcase level, with more lines in its environment.
showcase() {
    name=$1 size=$2
    shift 2
    cp -R examples/showcase "$work/$name"
    { printf '%s\n' '[environment]' "$@"; sed '/^\[environment\]/d' examples/showcase/assets/main.level.toml; } \
        >"$work/$name/assets/main.level.toml"
    "$bin/maquette" run "$work/$name" --headless --ticks 0 --size "$size" --screenshot "$work/$name.png"
}

showcase plain 960x540 'render_scale = 2'
convert "$work/plain.png" -quality 88 docs/images/showcase.jpg

showcase normal 400x300 'debug = "normal"'
showcase cascades 400x300 'debug = "cascades"'
showcase bounds 400x300 'debug = "bounds"'
convert "$work/normal.png" "$work/cascades.png" "$work/bounds.png" +append -quality 88 docs/images/debug.jpg

"$bin/lighting" "$work/off.png" space
"$bin/lighting" "$work/on.png" q q q q e e e
"$bin/lighting" "$work/alone.png" q q q q e e e v
convert "$work/off.png" "$work/on.png" "$work/alone.png" -gravity center -crop 880x660+0+0 +repage -resize 400x300 \
    +append -quality 88 docs/images/ssao.jpg
