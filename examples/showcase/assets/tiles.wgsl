// Flagstones laid out in world space, so that a floor of any size needs no texture coordinates.

struct Streams { position: vec3f }
struct Params { stone: vec3f, tile_size: f32 }

const default_stone = vec3f(0.5, 0.47, 0.42);
const default_tile_size = 1.0;

fn surface(in: Streams, params: Params) -> Surface {
    let place = in.position.xz / params.tile_size;
    let chance = fract(sin(dot(floor(place), vec2f(12.7, 31.1))) * 437.5);
    // The joints fade out where they would be thinner than a pixel.
    let pixel = max(fwidth(place), vec2f(1e-5));
    let joint = saturate((abs(fract(place) - 0.5) - 0.485) / pixel + 0.5) * saturate(0.03 / pixel);

    var out = default_surface();
    out.base_color = vec4f(params.stone * (0.86 + 0.24 * chance) * (1.0 - 0.55 * max(joint.x, joint.y)), 1.0);
    out.roughness = 0.55 + 0.3 * chance;
    return out;
}
