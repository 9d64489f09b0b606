// Bands that travel up a shape, swelling it and glowing.

struct Streams { position: vec3f, normal: vec3f }
struct Params { glow: vec3f, swell: f32 }
struct Varyings { height: f32 }

fn band(height: f32) -> f32 {
    return sin(height * 28.0 - maq_time() * 2.0);
}

fn vertex(in: Streams, params: Params) -> Streams {
    var out = in;
    out.position += in.normal * params.swell * band(in.position.y);
    return out;
}

fn varyings(in: Streams) -> Varyings {
    return Varyings(in.position.y);
}

fn surface(in: Streams, params: Params, extra: Varyings) -> Surface {
    var out = default_surface();
    out.base_color = vec4f(0.02, 0.03, 0.05, 1.0);
    out.roughness = 0.25;
    out.emissive = params.glow * smoothstep(0.55, 0.95, -band(extra.height));
    return out;
}
