fn hue(turns: f32) -> vec3f {
    let color = 0.5 + 0.5 * cos(2.0 * MAQ_PI * (turns - vec3f(0.0, 1.0, 2.0) / 3.0));
    return color * color;
}

// The linear colour that an sRGB target stores as `data`, so that a picture's bytes are the numbers themselves.
fn stored_as(data: vec3f) -> vec3f {
    return select(pow((data + 0.055) / 1.055, vec3f(2.4)), data / 12.92, data <= vec3f(0.04045));
}

fn lamp_count(pixel: vec2f, distance: f32) -> u32 {
    let cluster = maq_cluster(pixel, distance);
    var count = 0u;
    for (var group = cluster.first; group < cluster.end; group++) {
        count += dot(countOneBits(maq_cluster_lamps(cluster, group)), vec4u(1u));
    }
    return count;
}

@fragment fn show_debug(in: MaqScreen) -> @location(0) vec4f {
    let depth = textureLoad(maq_depth, vec2i(in.pixel.xy), 0);
    let texel = textureLoad(maq_gbuffer, vec2i(in.pixel.xy), 0);
    let sample = maq_unpack(texel);
    let distance = maq_distance(depth);
    let relative = maq_view.axes * maq_view_point(in.pixel.xy, distance);
    let n_dot_v = abs(dot(sample.normal, maq_towards_eye(relative)));
    var color = vec3f(0.0);
    switch maq_scene.debug {
        case 0u: { color = sample.base_color; }
        case 1u: { color = stored_as(sample.normal * 0.5 + 0.5); }
        case 2u: { color = stored_as(vec3f(sample.metallic)); }
        case 3u: { color = stored_as(vec3f(sample.roughness)); }
        case 4u: { color = sample.emissive; }
        case 5u: { color = stored_as(vec3f(10.0 / (10.0 + distance))); }
        case 6u: { color = hue(f32((maq_unpack_instance(texel) * 2654435761u) >> 20u) / 4096.0); }
        case 7u: {
            let ssao = blurred_occlusion(in.pixel.xy, distance, n_dot_v);
            color = stored_as(vec3f(0.5 * sample.occlusion * ssao.x * ssao.y));
        }
        case 8u: {
            let cascade = maq_cascade_of(distance);
            let tint = select(vec3f(0.3), hue(f32(cascade) / 4.0), cascade < maq_scene.cascade_count);
            color = tint * (0.4 + 0.6 * n_dot_v) * (0.25 + 0.75 * maq_sun_shadow(relative, sample.normal, distance));
        }
        default: {
            // Blue for one lamp, through green to red for 32 and more.
            let count = f32(lamp_count(in.pixel.xy, distance));
            color = select(vec3f(0.02), hue(2.0 / 3.0 * (1.0 - saturate((count - 1.0) / 31.0))), count > 0.0) * (0.5 + 0.5 * n_dot_v);
        }
    }
    return vec4f(select(vec3f(0.0), color, depth > 0.0), 1.0);
}
