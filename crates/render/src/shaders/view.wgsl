// Group 0, which every pass has; `uniforms.rs` describes the fields. A position called `relative` is along the
// world's axes, from the camera. Shared code is compiled beside users' shaders, hence the prefix on every name.

struct MaqView {
    clip_from_relative: mat4x4f,
    clip_from_view: mat4x4f,
    position: vec3f,
    time: f32,
    axes: mat3x3f,
    depth_to_distance: vec4f,
    spread: vec2f,
    widening: vec2f,
    resolution: vec2f,
    texel: vec2f,
}

struct MaqScene {
    background: vec3f,
    exposure: f32,
    ambient: vec3f,
    bloom: f32,
    fog_color: vec3f,
    fog_density: f32,
    fog_start: f32,
    features: u32,
    debug: u32,
    sun_count: u32,
    sun_directions: array<vec4f, 4>,
    sun_colors: array<vec4f, 4>,
    sky_colors: array<vec4f, 3>,
    sky_diffuse: array<vec4f, 9>,
    sky_turn: vec2f,
    sky_intensity: f32,
    sky_last_mip: f32,
    ssao: vec4f,
    ssao_direct: f32,
    ssao_step: u32,
    cascade_count: u32,
    cascade_texel: f32,
    sun_from_relative: mat4x4f,
    cascade_scales: array<vec4f, 4>,
    cascade_offsets: array<vec4f, 4>,
    cascade_ends: vec4f,
    cluster_layout: vec4u,
    cluster_scale: vec4f,
}

@group(0) @binding(0) var<uniform> maq_view: MaqView;
@group(0) @binding(1) var<uniform> maq_scene: MaqScene;
@group(0) @binding(2) var maq_instances: texture_2d<u32>;
@group(0) @binding(3) var maq_params: texture_2d<u32>;
@group(0) @binding(4) var maq_poses: texture_2d<u32>;

const MAQ_PI = 3.14159265;
// The most light that is kept; half floats end at 65504.
const MAQ_BRIGHTEST = 60000.0;

// Where a table keeps its `index`th sixteen bytes.
fn maq_texel(index: u32) -> vec2u {
    return vec2u(index & 4095u, index >> 12u);
}

fn maq_four_params(index: u32) -> vec4f {
    return bitcast<vec4f>(textureLoad(maq_params, maq_texel(index), 0));
}

fn maq_pose_row(index: u32) -> vec4f {
    return bitcast<vec4f>(textureLoad(maq_poses, maq_texel(index), 0));
}

// An instance's `world_from_object`, row by row.
fn maq_instance_rows(instance: u32) -> mat3x4f {
    let at = maq_texel(4u * instance);
    return mat3x4f(
        bitcast<vec4f>(textureLoad(maq_instances, at, 0)),
        bitcast<vec4f>(textureLoad(maq_instances, at + vec2u(1u, 0u), 0)),
        bitcast<vec4f>(textureLoad(maq_instances, at + vec2u(2u, 0u), 0)),
    );
}

struct MaqInstance {
    params: u32,
    palette: u32,
    morphs: u32,
    morph_count: u32,
}

fn maq_instance_links(instance: u32) -> MaqInstance {
    let texel = textureLoad(maq_instances, maq_texel(4u * instance + 3u), 0);
    return MaqInstance(texel.x, texel.y, texel.z, texel.w);
}

// Zero stays zero, where `normalize` would give NaN.
fn maq_unit(direction: vec3f) -> vec3f {
    return direction * inverseSqrt(max(dot(direction, direction), 1e-36));
}

// Light that a half float can hold. Negative numbers and NaN have larger bits than infinity, and become zero.
fn maq_finite(light: vec3f) -> vec3f {
    return select(min(light, vec3f(MAQ_BRIGHTEST)), vec3f(0.0), bitcast<vec3u>(light) > vec3u(0x7f800000u));
}

// Metres along the view, from a value of the depth buffer.
fn maq_distance(depth: f32) -> f32 {
    let k = maq_view.depth_to_distance;
    return (k.x * depth + k.y) / max(k.z * depth + k.w, 1e-12);
}

// The view-space point at `distance` under a position in pixels.
fn maq_view_point(pixel: vec2f, distance: f32) -> vec3f {
    let ndc = pixel * maq_view.texel * vec2f(2.0, -2.0) + vec2f(-1.0, 1.0);
    return vec3f(ndc * (maq_view.spread + maq_view.widening * distance), distance);
}

// The metres that one pixel covers at `distance`.
fn maq_pixel_size(distance: f32) -> f32 {
    return 2.0 * (maq_view.spread.y + maq_view.widening.y * distance) * maq_view.texel.y;
}

fn maq_towards_eye(relative: vec3f) -> vec3f {
    return select(maq_unit(-relative), -maq_view.axes[2], maq_view.widening.y == 0.0);
}
