// The sky is seen through a layer of fog this many metres thick, so that the horizon vanishes and the zenith not.
const FOG_HEIGHT = 8.0;

fn finish(radiance: vec3f) -> vec4f {
    let exposed = maq_finite(radiance * maq_scene.exposure);
    if maq_uses(MAQ_TONEMAP_AT_ONCE) {
        return vec4f(tone_curve(exposed), 1.0);
    }
    return vec4f(exposed, 1.0);
}

@fragment fn light_surfaces(in: MaqScreen) -> @location(0) vec4f {
    let pixel = vec2i(in.pixel.xy);
    let distance = maq_distance(textureLoad(maq_depth, pixel, 0));
    let relative = maq_view.axes * maq_view_point(in.pixel.xy, distance);
    let sample = maq_unpack(textureLoad(maq_gbuffer, pixel, 0));
    let occlusion = blurred_occlusion(in.pixel.xy, distance, abs(dot(sample.normal, maq_towards_eye(relative))));
    let radiance = maq_radiance(sample, relative, in.pixel.xy, distance, occlusion);
    return finish(mix(maq_scene.fog_color, radiance, maq_fog_clearness(maq_line_of_sight(relative))));
}

@fragment fn draw_sky(in: MaqScreen) -> @location(0) vec4f {
    let direction = -maq_towards_eye(maq_view.axes * maq_view_point(in.pixel.xy, 1.0));
    var radiance = maq_sky_radiance(direction, 0.0);
    if !maq_uses(MAQ_SKY_IMAGE) {
        // The first sun's disc, and the glow of the air around it.
        let apart = 1.0 - dot(direction, maq_scene.sun_directions[0].xyz);
        let sun = 8.0 * (1.0 - smoothstep(0.00012, 0.0002, apart)) + 0.12 * exp(-apart * 200.0) + 0.05 * exp(-apart * 8.0);
        radiance += maq_scene.sun_colors[0].rgb * sun * smoothstep(-0.01, 0.01, direction.y);
    }
    let clearness = maq_fog_clearness(maq_scene.fog_start + FOG_HEIGHT / max(direction.y, 1e-6));
    return finish(mix(maq_scene.fog_color, radiance, clearness));
}
