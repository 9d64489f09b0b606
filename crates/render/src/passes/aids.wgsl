const OUTLINE = vec3f(1.0, 0.376, 0.027);
// Of the outline's strength, where something stands in front of it.
const HIDDEN_OUTLINE = 0.3;
// The most metres that a half float holds. The mask has it where a surface wrote no depth.
const ANYWHERE = 60000.0;

// How much of a pixel is covered by lines that lie `step` apart, where it spans `span` of the plane.
fn grid_lines(point: vec2f, span: vec2f, step: f32) -> f32 {
    let pixels = abs(fract(point / step + 0.5) - 0.5) * step / span;
    // Lines fade as they crowd, before they could shimmer.
    let cover = saturate(1.0 - pixels) * smoothstep(vec2f(4.0), vec2f(40.0), step / span);
    return max(cover.x, cover.y);
}

// The instance is the axis that the grid's plane faces along.
@fragment fn draw_grid(in: MaqScreen) -> @location(0) vec4f {
    let normal = in.instance;
    let across = vec2u((normal + 1u) % 3u, (normal + 2u) % 3u);
    let pixel = in.uv * maq_view.resolution;
    let start = maq_view.axes * maq_view_point(pixel, 0.0);
    let way = maq_view.axes * maq_view_point(pixel, 1.0) - start;
    let distance = -(maq_view.position + start)[normal] / way[normal];
    let place = maq_view.position + start + way * clamp(distance, 0.0, 1e7);
    let point = vec2f(place[across.x], place[across.y]);
    let span = max(fwidth(point), vec2f(1e-9));

    let depth = textureLoad(maq_depth, maq_pixel_under(in.uv), 0);
    // With slack, so that it lies on a floor and does not flicker through it.
    if !(distance > 0.0 && distance < 1e7) || (depth > 0.0 && distance > maq_distance(depth) * 1.002) {
        discard;
    }
    // Metres, unless they are too fine or too coarse to be of use.
    let decade = pow(10.0, floor(log2(min(span.x, span.y) * 40.0) / log2(10.0)));
    let finest = select(max(decade, 1.0), max(decade * 10.0, 0.01), decade < 0.1);
    let lines = max(0.3 * grid_lines(point, span, finest), 0.45 * grid_lines(point, span, finest * 10.0));
    var color = vec4f(0.32, 0.34, 0.38, 1.0) * lines;

    var axis_colors = array(vec3f(0.89, 0.09, 0.1), vec3f(0.24, 0.63, 0.05), vec3f(0.05, 0.29, 1.0));
    let on_axis = 0.7 * saturate(1.25 - abs(point) / span);
    color = mix(color, vec4f(axis_colors[across.y], 1.0), on_axis.x);
    color = mix(color, vec4f(axis_colors[across.x], 1.0), on_axis.y);
    return color * smoothstep(0.0, 0.15, abs(normalize(way)[normal]));
}

// Metres to the outlined surface under each pixel, or zero.
@fragment fn mask_outlined(in: MaqScreen) -> @location(0) vec4f {
    let depth = textureLoad(maq_depth, vec2i(in.pixel.xy), 0);
    let is_blended = any(textureLoad(maq_picture, vec2i(in.pixel.xy), 0) > vec4f(0.004));
    return vec4f(select(select(0.0, ANYWHERE, is_blended), clamp(maq_distance(depth), 1e-4, ANYWHERE), depth > 0.0));
}

// The instance is the outline's width in pixels.
@fragment fn draw_outline(in: MaqScreen) -> @location(0) vec4f {
    let reach = f32(in.instance) * vec2f(dpdx(in.uv.x), dpdy(in.uv.y));
    var found = 0.0;
    var farthest = ANYWHERE;
    // Four texels at a time, so that a line that is one pixel wide is not missed. Filtering would shorten the distances.
    for (var step = 0; step < 8; step++) {
        let angle = f32(step) * MAQ_PI / 4.0;
        let uv = in.uv + vec2f(cos(angle), sin(angle)) * reach * select(0.75, 1.0, step % 2 == 1);
        let four = textureGather(0, maq_picture, maq_smooth, uv);
        let metres = max(max(four.x, four.y), max(four.z, four.w));
        found += f32(metres > 0.0);
        farthest = select(farthest, metres, metres > 0.0 && (farthest == ANYWHERE || metres > farthest));
    }
    let pixel = maq_pixel_under(in.uv);
    if found == 0.0 || textureLoad(maq_picture, pixel, 0).r > 0.0 {
        discard;
    }
    let is_hidden = farthest < ANYWHERE && maq_distance(textureLoad(maq_depth, pixel, 0)) < farthest * 0.97;
    return vec4f(OUTLINE, 1.0) * min(found * 0.6, 1.0) * select(1.0, HIDDEN_OUTLINE, is_hidden);
}
