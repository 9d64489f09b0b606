// What the generated entry points for voxels call. `voxels/mod.rs` describes the fields.

struct MaqWorld {
    relative_from_anchored: mat3x4f,
    anchored_from_relative: mat3x4f,
    world_from_object: mat3x4f,
    anchor: vec3f,
    instance: u32,
    tile_size: vec2f,
    params: u32,
    first_piece: u32,
    is_mirrored: u32,
}

@group(1) @binding(0) var<storage, read> maq_quads: array<u32>;
@group(1) @binding(1) var<uniform> maq_world: MaqWorld;
@group(1) @binding(2) var maq_quad_table: texture_2d<u32>;
@group(1) @binding(3) var maq_block_atlas: texture_2d<f32>;
@group(1) @binding(4) var maq_block_sampler: sampler;

fn maq_voxel_table(index: u32) -> vec4u {
    return textureLoad(maq_quad_table, maq_texel(index), 0);
}

fn maq_enter_world() {
    let rows = maq_world.world_from_object;
    maq_inputs.world_from_object = transpose(mat4x4f(rows[0], rows[1], rows[2], vec4f(0.0, 0.0, 0.0, 1.0)));
}

// The quads that a short run lacks shrink to a corner of its last one. A mirror turns quads over, and taking their
// corners the other way round turns them back.
fn maq_pull_corner(index: u32, run: u32) -> MaqVoxelCorner {
    let last = run & 15u;
    let corner = select(index & 3u, ((index & 1u) << 1u) | ((index >> 1u) & 1u), maq_world.is_mirrored != 0u);
    let quad = maq_quads[(run >> 4u) + min(index >> 2u, last)];
    return maq_voxel_corner(quad, select(corner, 0u, (index >> 2u) > last), maq_world.first_piece);
}

// Pixels by which a merged quad reaches past each of its edges. Rasterisers round corners to a 256th of one.
const MAQ_SEAL = 1.0 / 96.0;

// Where a corner of one merged quad lies on the edge of another, that rounding leaves pinholes. Quads therefore
// overlap: each grows in its own plane, and more along a side that is foreshortened.
fn maq_sealed(relative: vec3f, corner: MaqVoxelCorner) -> vec4f {
    let rows = transpose(maq_view.clip_from_relative);
    let clip = maq_view.clip_from_relative * vec4f(relative, 1.0);
    let axes = mat3x3f(rows[0].xyz, rows[1].xyz, rows[3].xyz);
    // The line of sight is where the planes of this point's column and row of pixels meet.
    let sight = maq_unit(cross(axes[0] * clip.w - axes[2] * clip.x, axes[1] * clip.w - axes[2] * clip.y));
    let pixel = 2.0 * maq_view.texel.y * max(abs(clip.w), 1e-6) / length(axes[1]);

    let along = corner.outward * abs(corner.tangent.xyz);
    let first = vec4f(along, 0.0) * maq_world.relative_from_anchored;
    let second = vec4f(corner.outward - along, 0.0) * maq_world.relative_from_anchored;
    let area = cross(first, second);
    let seen_area = max(abs(dot(sight, area)), length(area) / 48.0 + 1e-30);
    let outward = first * length(cross(sight, second)) + second * length(cross(sight, first));
    return clip + maq_view.clip_from_relative * vec4f(outward * (MAQ_SEAL * pixel / seen_area), 0.0);
}

// Blended quads must not overlap. All that lie in one plane find the same point of it under a pixel, so exactly one
// of them holds that point.
fn maq_owns_pixel(pixel: vec2f, low: vec3f, high: vec3f) -> bool {
    let near = maq_view.axes * maq_view_point(pixel, 0.0);
    let start = vec4f(near, 1.0) * maq_world.anchored_from_relative;
    let way = vec4f(maq_view.axes * maq_view_point(pixel, 1.0) - near, 0.0) * maq_world.anchored_from_relative;
    let is_flat = low == high;
    let across = select(vec3f(0.0), vec3f(1.0), is_flat);
    let point = start + way * (dot(low - start, across) / dot(way, across));
    return !any(is_flat) || all(is_flat | ((point >= low) & (point < high)));
}
