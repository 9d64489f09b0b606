#import "lib/mix.wgsl"

struct Streams { position: vec3f, normal: vec3f, uv: vec2f }
struct Params { tint: vec3f, share: f32, swell: f32 }
struct Varyings { height: f32 }

const default_swell = 0.05;

var pattern: texture_2d<f32>;

fn vertex(in: Streams, params: Params) -> Streams {
    var out = in;
    out.position += in.normal * params.swell;
    return out;
}

fn varyings(in: Streams) -> Varyings {
    return Varyings(in.position.y);
}

fn surface(in: Streams, params: Params, extra: Varyings) -> Surface {
    var out = default_surface();
    let paint = textureSample(pattern, pattern_sampler, in.uv).rgb;
    let is_shown = maq_has_pattern() && maq_time() >= 0.0 && extra.height < 0.4;
    out.base_color = vec4f(select(vec3f(0.0), dimmed(params.tint * paint, params.share), is_shown), 1.0);
    out.unlit = true;
    return out;
}
