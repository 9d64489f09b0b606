// The mesh's streams, by name.
struct Streams { position: vec3f, normal: vec3f, uv: vec2f }

// These show in the inspector, for a material and for any node above a mesh that it draws.
struct Params { color: vec4f, roughness: f32 }

const default_color = vec4f(1.0);
const default_roughness = 0.8;

fn surface(in: Streams, params: Params) -> Surface {
    var out = default_surface();
    out.base_color = params.color;
    out.roughness = params.roughness;
    return out;
}
