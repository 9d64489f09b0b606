// Banners and loose pages: a picture that ripples more towards its lower edge.
struct Streams { position: vec3f, normal: vec3f, uv: vec2f }
struct Params { ripple: f32, glow: f32 }

var picture: texture_2d<f32>;

fn vertex(in: Streams, params: Params) -> Streams {
    let place = maq_world_from_object()[3].xyz;
    let phase = in.uv.y * 5.0 + in.uv.x * 2.5 - maq_time() * 1.8 + place.x + place.z;
    var out = in;
    out.position.z += sin(phase) * params.ripple * in.uv.y;
    out.normal.y += cos(phase) * params.ripple * in.uv.y * 3.0;
    return out;
}

fn surface(in: Streams, params: Params) -> Surface {
    var out = default_surface();
    out.base_color = textureSample(picture, picture_sampler, in.uv);
    out.emissive = out.base_color.rgb * params.glow;
    return out;
}
