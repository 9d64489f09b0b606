#!/bin/sh
# Draws the templates and the examples under Vulkan's validation layers, and fails if those say anything. Run it from
# the repository's root, after `cargo build --workspace`. Debian has the layers as vulkan-validationlayers.
set -eu
bin=${BIN:-target/debug}
work=$(mktemp -d)
trap 'rm -r "$work"' EXIT

cat > "$work/vk_layer_settings.txt" <<END
khronos_validation.debug_action = VK_DBG_LAYER_ACTION_LOG_MSG
khronos_validation.log_filename = $work/said.txt
khronos_validation.report_flags = error,warn
khronos_validation.enables = VK_VALIDATION_FEATURE_ENABLE_SYNCHRONIZATION_VALIDATION_EXT
END
export WGPU_VALIDATION=1 VK_LAYER_SETTINGS_PATH="$work/vk_layer_settings.txt"

check() {
    label=$1
    shift
    rm -f "$work/said.txt"
    "$@" > "$work/output.txt" 2>&1 || { cat "$work/output.txt"; exit 1; }
    [ -e "$work/said.txt" ] || { echo "The validation layers did not run; install them."; exit 1; }
    [ ! -s "$work/said.txt" ] || { echo "$label:"; cat "$work/said.txt"; exit 1; }
    echo "$label: clean"
}

for name in first-person third-person voxel empty; do
    "$bin/maquette" new "$work/$name" --template "$name" 2> "$work/output.txt"
done
for name in demo showcase voxels hud blur extrude; do
    cp -R "examples/$name" "$work/$name"
done
for name in first-person third-person voxel empty demo showcase voxels hud blur extrude; do
    check "$name" "$bin/maquette" run "$work/$name" --headless --ticks 120 --size 480x270 --pick 240,135 \
        --data "$work/data" --screenshot "$work/shot.png"
    check "$name, in a window" xvfb-run --auto-servernum "$bin/maquette" run "$work/$name" --ticks 20 --size 480x270 \
        --data "$work/data"
done
check lighting "$bin/lighting" "$work/shot.png"
