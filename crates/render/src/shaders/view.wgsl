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

struct MaqInstance {
    world_from_object: mat3x4f,
    params: u32,
    palette: u32,
    morphs: u32,
    morph_count: u32,
}

@group(0) @binding(0) var<uniform> maq_view: MaqView;
@group(0) @binding(1) var<uniform> maq_scene: MaqScene;
@group(0) @binding(2) var<storage, read> maq_instances: array<MaqInstance>;
@group(0) @binding(3) var<storage, read> maq_params: array<f32>;
@group(0) @binding(4) var<storage, read> maq_poses: array<vec4f>;

const MAQ_PI = 3.14159265;
// The most light that is kept; half floats end at 65504.
const MAQ_BRIGHTEST = 60000.0;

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
