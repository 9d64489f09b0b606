// builtin:particle and builtin:lit_particle, which differ in `LIT`: a texture or a soft dot, in the particle's
// colour. The parameters have names of their own, so that those meant for a mesh nearby leave them alone.

struct Streams { uv: vec2f, uv1: vec2f, color: vec4f, normal: vec3f, tangent: vec4f }

struct Params { particle_tint: vec4f }

const default_particle_tint = vec4f(1.0);

var particle_texture: texture_2d<f32>;

fn surface(in: Streams, params: Params) -> Surface {
    var out = default_surface();
    let from_middle = in.uv1 * 2.0 - 1.0;
    let inside = max(1.0 - dot(from_middle, from_middle), 0.0);
    out.base_color = params.particle_tint * in.color;
    if maq_has_particle_texture() {
        out.base_color *= textureSample(particle_texture, particle_texture_sampler, in.uv);
    } else {
        out.base_color.a *= inside * inside;
    }
    out.unlit = !LIT;
    if LIT {
        // As if it were a ball, so that a light beside or behind it still catches its rim.
        let up = cross(in.normal, in.tangent.xyz);
        out.normal = in.tangent.xyz * from_middle.x - up * from_middle.y + in.normal * sqrt(inside);
        out.roughness = 1.0;
        out.specular = 0.0;
    }
    return out;
}
