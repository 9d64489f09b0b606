// A ball of light that swells with the same `charge` as the runes.
struct Streams { position: vec3f, normal: vec3f }
struct Params { charge: f32, magic_color: vec3f }

fn vertex(in: Streams, params: Params) -> Streams {
    var out = in;
    out.position *= mix(0.35, 1.0, params.charge) * (0.97 + 0.03 * sin(maq_time() * 2.0));
    return out;
}

fn surface(in: Streams, params: Params) -> Surface {
    let facing = saturate(dot(normalize(in.normal), normalize(maq_camera_position() - in.position)));
    var out = default_surface();
    out.base_color = vec4f(0.0, 0.0, 0.0, 1.0);
    out.emissive = (params.magic_color * 2.5 + pow(facing, 4.0) * 8.0) * mix(0.3, 1.5, params.charge);
    return out;
}
