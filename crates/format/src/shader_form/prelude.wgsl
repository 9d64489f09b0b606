// What every shader can use. Each entry point that the engine generates fills `maq_inputs` first.

struct Surface {
    base_color: vec4f,
    metallic: f32,
    roughness: f32,
    emissive: vec3f,
    normal: vec3f,
    occlusion: f32,
    unlit: bool,
    specular: f32,
    alpha_cutoff: f32,
}

struct MaqInputs {
    time: f32,
    camera_position: vec3f,
    camera_forward: vec3f,
    world_from_object: mat4x4f,
    view_from_world: mat4x4f,
    clip_from_view: mat4x4f,
    pixel: vec2f,
    resolution: vec2f,
    front_facing: bool,
    normal: vec3f,
}

var<private> maq_inputs: MaqInputs;

fn default_surface() -> Surface {
    return Surface(vec4f(1.0), 0.0, 0.8, vec3f(0.0), maq_inputs.normal, 1.0, false, 1.0, 0.5);
}

fn maq_time() -> f32 { return maq_inputs.time; }
fn maq_camera_position() -> vec3f { return maq_inputs.camera_position; }
fn maq_camera_forward() -> vec3f { return maq_inputs.camera_forward; }
fn maq_world_from_object() -> mat4x4f { return maq_inputs.world_from_object; }
fn maq_view_from_world() -> mat4x4f { return maq_inputs.view_from_world; }
fn maq_clip_from_view() -> mat4x4f { return maq_inputs.clip_from_view; }
fn maq_pixel() -> vec2f { return maq_inputs.pixel; }
fn maq_resolution() -> vec2f { return maq_inputs.resolution; }
fn maq_front_facing() -> bool { return maq_inputs.front_facing; }
