// builtin:blocks: voxels as their block table paints them. `base_color` and `roughness` multiply the blocks' own.

struct Streams { color: vec3f, glow: f32, roughness: f32 }

struct Params { base_color: vec4f, emissive: vec3f, roughness: f32, metallic: f32, specular: f32 }

const default_base_color = vec4f(1.0);
const default_roughness = 1.0;
const default_specular = 1.0;

fn surface(in: Streams, params: Params) -> Surface {
    var out = default_surface();
    out.base_color = params.base_color * vec4f(in.color, 1.0);
    out.emissive = params.emissive + out.base_color.rgb * in.glow;
    out.roughness = params.roughness * in.roughness;
    out.metallic = params.metallic;
    out.specular = params.specular;
    return out;
}
