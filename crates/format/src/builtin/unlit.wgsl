// builtin:unlit: shows `base_color`, times its texture and the vertex colours, whatever the light.

struct Streams { position: vec3f, uv: vec2f, uv1: vec2f, color: vec4f }

struct Params {
    base_color: vec4f,
    alpha_cutoff: f32,
    base_color_matrix: vec4f, base_color_offset: vec2f, base_color_uv_set: f32,
}

const default_base_color = vec4f(1.0);
const default_alpha_cutoff = 0.5;
const default_base_color_matrix = vec4f(1.0, 0.0, 0.0, 1.0);

var base_color_texture: texture_2d<f32>;

fn surface(in: Streams, params: Params) -> Surface {
    var out = default_surface();
    out.unlit = true;
    out.base_color = params.base_color * in.color;
    out.alpha_cutoff = params.alpha_cutoff;
    if maq_has_base_color_texture() {
        let uv = select(in.uv, in.uv1, params.base_color_uv_set > 0.5);
        let placed = params.base_color_matrix.xy * uv.x + params.base_color_matrix.zw * uv.y + params.base_color_offset;
        out.base_color *= textureSample(base_color_texture, base_color_texture_sampler, placed);
    }
    return out;
}
