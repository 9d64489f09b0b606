// A chequer of one-metre tiles in world space, so that it fits a box of any size.
struct Streams { position: vec3f, normal: vec3f }
struct Params { base_color: vec4f }

const default_base_color = vec4f(1.0);

fn surface(in: Streams, params: Params) -> Surface {
    let tile = floor(in.position - in.normal * 0.01);
    let is_dark = fract((tile.x + tile.y + tile.z) / 2.0) > 0.25;
    var out = default_surface();
    out.base_color = vec4f(params.base_color.rgb * select(1.0, 0.85, is_dark), 1.0);
    return out;
}
