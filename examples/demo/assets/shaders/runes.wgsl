// Brass with a line of runes, which kindle one by one as `charge` goes from 0 to 1.
// The node `magic` sets both parameters for all that is below it.
struct Streams { uv: vec2f }
struct Params { charge: f32, magic_color: vec3f }

var letters: texture_2d<f32>;

const RUNES = 48.0;
const LETTERS = 16.0;

fn surface(in: Streams, params: Params) -> Surface {
    let stroke = textureSample(letters, letters_sampler, vec2f(in.uv.x * RUNES / LETTERS, in.uv.y)).r;
    let rune = floor(in.uv.x * RUNES);
    let kindled = saturate(params.charge * RUNES - rune);
    let shimmer = 0.8 + 0.2 * sin(rune * 0.8 - maq_time() * 3.0);
    let rim = step(0.4, abs(in.uv.y - 0.5));
    let brass = vec3f(0.8, 0.45, 0.1);

    var out = default_surface();
    out.base_color = vec4f(mix(vec3f(0.03, 0.025, 0.03), brass, max(rim, stroke)), 1.0);
    out.metallic = 0.5;
    out.roughness = 0.4;
    out.emissive = params.magic_color * stroke * kindled * shimmer * 2.0 + brass * rim * params.charge;
    return out;
}
