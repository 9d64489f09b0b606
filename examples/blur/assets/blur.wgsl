// Smears a texture by `blur_x` and `blur_y`, in its own widths: not at all at the top of a face, and fully at its foot.

struct Streams { uv: vec2f }
struct Params { blur_x: f32, blur_y: f32, roughness: f32 }

var pattern: texture_2d<f32>;

const TAPS = 48;

fn surface(in: Streams, params: Params) -> Surface {
    let reach = vec2f(params.blur_x, params.blur_y) * smoothstep(0.15, 0.85, in.uv.y);
    var sum = vec3f(0.0);
    for (var tap = 0; tap < TAPS; tap++) {
        // A sunflower's spiral covers a disc evenly.
        let angle = f32(tap) * 2.39996;
        let offset = vec2f(cos(angle), sin(angle)) * sqrt((f32(tap) + 0.5) / f32(TAPS));
        sum += textureSample(pattern, pattern_sampler, in.uv + offset * reach).rgb;
    }

    var out = default_surface();
    out.base_color = vec4f(sum / f32(TAPS), 1.0);
    out.roughness = params.roughness;
    return out;
}
