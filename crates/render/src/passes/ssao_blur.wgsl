// Joins the 3 x 3 block of occlusion around a pixel, leaving out neighbours that lie on another surface.

fn occlusion_tap(at: vec2i, last: vec2i, depth: f32, tolerance: f32) -> vec3f {
    let tap = textureLoad(maq_extra, clamp(at, vec2i(0), last), 0);
    return vec3f(tap.xy, 1.0) * saturate(2.0 - abs(tap.z - depth) / tolerance);
}

fn occlusion_row(at: vec2i, last: vec2i, depth: f32, tolerance: f32) -> vec3f {
    return occlusion_tap(at - vec2i(1, 0), last, depth, tolerance) + occlusion_tap(at, last, depth, tolerance)
        + occlusion_tap(at + vec2i(1, 0), last, depth, tolerance);
}

// What creases leave of the ambient light, and the factor by which edges brighten.
fn blurred_occlusion(pixel: vec2f, distance: f32, n_dot_v: f32) -> vec2f {
    if !maq_uses(MAQ_SSAO) {
        return vec2f(1.0);
    }
    let step = f32(maq_scene.ssao_step);
    let at = vec2i(pixel / step);
    let last = vec2i((maq_view.resolution - 0.5) / step);
    // Depths are logarithms. A neighbour on the same surface differs by its slant, and by a half float's rounding.
    let depth = log2(distance);
    let tolerance = 0.01 + 2.0 * step * maq_pixel_size(distance) / (distance * max(n_dot_v, 0.05));
    let sum = occlusion_row(at - vec2i(0, 1), last, depth, tolerance) + occlusion_row(at, last, depth, tolerance)
        + occlusion_row(at + vec2i(0, 1), last, depth, tolerance);
    let bends = sum.xy / max(sum.z, 1e-4) * maq_scene.ssao.xy;
    return vec2f(exp(-1.6 * bends.x), 1.0 + 2.0 * bends.y);
}
