// builtin:standard: glTF's metallic-roughness material, in the form that any shader has.

struct Streams { position: vec3f, normal: vec3f, tangent: vec4f, uv: vec2f, uv1: vec2f, color: vec4f }

// Each texture is sampled at `matrix × uv + offset`, where `matrix` holds two columns and `uv_set` picks `uv` or `uv1`.
struct Params {
    base_color: vec4f,
    metallic: f32,
    roughness: f32,
    emissive: vec3f,
    emissive_strength: f32,
    specular: f32,
    alpha_cutoff: f32,
    normal_scale: f32,
    occlusion_strength: f32,
    base_color_matrix: vec4f, base_color_offset: vec2f, base_color_uv_set: f32,
    metallic_roughness_matrix: vec4f, metallic_roughness_offset: vec2f, metallic_roughness_uv_set: f32,
    normal_matrix: vec4f, normal_offset: vec2f, normal_uv_set: f32,
    occlusion_matrix: vec4f, occlusion_offset: vec2f, occlusion_uv_set: f32,
    emissive_matrix: vec4f, emissive_offset: vec2f, emissive_uv_set: f32,
}

const default_base_color = vec4f(1.0);
const default_roughness = 0.8;
const default_emissive_strength = 1.0;
const default_specular = 1.0;
const default_alpha_cutoff = 0.5;
const default_normal_scale = 1.0;
const default_occlusion_strength = 1.0;
const default_base_color_matrix = vec4f(1.0, 0.0, 0.0, 1.0);
const default_metallic_roughness_matrix = default_base_color_matrix;
const default_normal_matrix = default_base_color_matrix;
const default_occlusion_matrix = default_base_color_matrix;
const default_emissive_matrix = default_base_color_matrix;

var base_color_texture: texture_2d<f32>;
var metallic_roughness_texture: texture_2d<f32>;
var normal_texture: texture_2d<f32>;
var occlusion_texture: texture_2d<f32>;
var emissive_texture: texture_2d<f32>;

fn place(in: Streams, columns: vec4f, offset: vec2f, uv_set: f32) -> vec2f {
    let uv = select(in.uv, in.uv1, uv_set > 0.5);
    return columns.xy * uv.x + columns.zw * uv.y + offset;
}

fn surface(in: Streams, params: Params) -> Surface {
    var out = default_surface();
    out.base_color = params.base_color * in.color;
    out.metallic = params.metallic;
    out.roughness = params.roughness;
    out.emissive = params.emissive * params.emissive_strength;
    out.specular = params.specular;
    out.alpha_cutoff = params.alpha_cutoff;

    if maq_has_base_color_texture() {
        let uv = place(in, params.base_color_matrix, params.base_color_offset, params.base_color_uv_set);
        out.base_color *= textureSample(base_color_texture, base_color_texture_sampler, uv);
    }
    if maq_has_metallic_roughness_texture() {
        let uv = place(in, params.metallic_roughness_matrix, params.metallic_roughness_offset, params.metallic_roughness_uv_set);
        let texel = textureSample(metallic_roughness_texture, metallic_roughness_texture_sampler, uv);
        out.roughness *= texel.g;
        out.metallic *= texel.b;
    }
    if maq_has_normal_texture() {
        let uv = place(in, params.normal_matrix, params.normal_offset, params.normal_uv_set);
        let bent = textureSample(normal_texture, normal_texture_sampler, uv).xyz * 2.0 - 1.0;
        let across = in.tangent.xyz * bent.x + cross(in.normal, in.tangent.xyz) * in.tangent.w * bent.y;
        out.normal = across * params.normal_scale + in.normal * bent.z;
    }
    if maq_has_occlusion_texture() {
        let uv = place(in, params.occlusion_matrix, params.occlusion_offset, params.occlusion_uv_set);
        out.occlusion = mix(1.0, textureSample(occlusion_texture, occlusion_texture_sampler, uv).r, params.occlusion_strength);
    }
    if maq_has_emissive_texture() {
        let uv = place(in, params.emissive_matrix, params.emissive_offset, params.emissive_uv_set);
        out.emissive *= textureSample(emissive_texture, emissive_texture_sampler, uv).rgb;
    }
    return out;
}
