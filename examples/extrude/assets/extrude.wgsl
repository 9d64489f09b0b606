// Takes a mesh from its first positions to its second as `amount` goes from 0 to 1, and pushes it out along a third
// stream. In tiles.gltf those are the attributes POSITION, _POSITION1 and _EXTRUSION.

struct Streams { position: vec3f, position1: vec3f, extrusion: vec3f }
struct Params { amount: f32 }
struct Varyings { lift: f32 }

fn vertex(in: Streams, params: Params) -> Streams {
    var out = in;
    out.position = mix(in.position, in.position1 + in.extrusion, params.amount);
    return out;
}

fn varyings(in: Streams, params: Params) -> Varyings {
    return Varyings(length(in.extrusion) * params.amount);
}

fn surface(in: Streams, extra: Varyings) -> Surface {
    var out = default_surface();
    // The mesh's own normals fit only its first shape.
    out.normal = normalize(cross(dpdy(in.position), dpdx(in.position)));
    out.base_color = vec4f(mix(vec3f(0.03, 0.22, 0.34), vec3f(1.0, 0.3, 0.02), smoothstep(0.05, 0.11, extra.lift)), 1.0);
    out.roughness = 0.45;
    return out;
}
