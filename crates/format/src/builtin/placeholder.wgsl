// builtin:placeholder: drawn where a material is missing or broken.

struct Streams { position: vec3f }

fn surface(in: Streams) -> Surface {
    var out = default_surface();
    let square = vec2u(maq_pixel()) / 8u;
    out.unlit = true;
    out.base_color = select(vec4f(1.0, 0.0, 1.0, 1.0), vec4f(0.25, 0.0, 0.25, 1.0), (square.x + square.y) % 2u == 1u);
    return out;
}
