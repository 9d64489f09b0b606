// What a post-process shader can read. `uv` runs from (0, 0) at the top left to (1, 1).

fn maq_scene_color(uv: vec2f) -> vec4f {
    return maq_picture_at(uv);
}

fn maq_scene_depth(uv: vec2f) -> f32 {
    return maq_distance(textureLoad(maq_depth, maq_pixel_under(uv), 0));
}

fn maq_scene_normal(uv: vec2f) -> vec3f {
    let pixel = maq_pixel_under(uv);
    return select(vec3f(0.0), maq_unpack_normal(textureLoad(maq_gbuffer, pixel, 0)), textureLoad(maq_depth, pixel, 0) > 0.0);
}

fn maq_scene_position(uv: vec2f) -> vec3f {
    return maq_view.position + maq_view.axes * maq_view_point(vec2f(maq_pixel_under(uv)) + 0.5, maq_scene_depth(uv));
}
