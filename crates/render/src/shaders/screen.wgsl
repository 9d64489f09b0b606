// Group 1 of a full-screen pass, and the triangle that covers the screen.

@group(1) @binding(0) var maq_picture: texture_2d<f32>;
@group(1) @binding(1) var maq_extra: texture_2d<f32>;
@group(1) @binding(2) var maq_gbuffer: texture_2d<u32>;
@group(1) @binding(3) var maq_depth: texture_depth_2d;
@group(1) @binding(4) var maq_smooth: sampler;

struct MaqScreen {
    @builtin(position) pixel: vec4f,
    @location(0) uv: vec2f,
    // A number for the pass, given as the draw's first instance.
    @location(1) @interpolate(flat) instance: u32,
}

// Lies at depth 0, so a depth test can tell the pixels where something was drawn from the rest.
@vertex fn maq_cover_screen(@builtin(vertex_index) corner: u32, @builtin(instance_index) instance: u32) -> MaqScreen {
    let uv = vec2f(f32(corner & 1u), f32(corner >> 1u)) * 2.0;
    return MaqScreen(vec4f(uv * vec2f(2.0, -2.0) + vec2f(-1.0, 1.0), 0.0, 1.0), uv, instance);
}

fn maq_picture_at(uv: vec2f) -> vec4f {
    return textureSampleLevel(maq_picture, maq_smooth, uv, 0.0);
}

// The G-buffer's pixel under a point of the picture.
fn maq_pixel_under(uv: vec2f) -> vec2i {
    return vec2i(clamp(uv * maq_view.resolution, vec2f(0.0), maq_view.resolution - 1.0));
}
