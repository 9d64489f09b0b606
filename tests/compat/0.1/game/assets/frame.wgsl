struct Params { width: f32 }

fn post(uv: vec2f, params: Params) -> vec4f {
    return select(maq_scene_color(uv), vec4f(0.0, 0.0, 1.0, 1.0), uv.x < params.width);
}
