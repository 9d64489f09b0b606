// How far the surface around each pixel bends towards its normal (a crease) or away from it (an edge).
//
// Samples come in opposite pairs, whose sines against the surface are summed. On any plane they cancel, even
// where a normal map tilts the normal. Each pixel of a 3 x 3 block turns the pattern differently, and the blur
// joins the nine.

// Less bend than this is left alone: it is what a smooth mesh's facets have.
const FLAT = 0.06;

struct Centre {
    pixel: vec2i,
    point: vec3f,
    normal: vec3f,
}

// The sine of a neighbour's angle above the surface, and how much it counts: little beyond the radius, since an
// outline in front would otherwise leave a ghost for each sample that lands on it.
fn rise(centre: Centre, offset: vec2i, radius: f32) -> vec2f {
    let pixel = clamp(centre.pixel + offset, vec2i(0), vec2i(maq_view.resolution) - 1);
    let depth = textureLoad(maq_depth, pixel, 0);
    let to = maq_view_point(vec2f(pixel) + 0.5, maq_distance(depth)) - centre.point;
    let length2 = max(dot(to, to), 1e-30);
    let counts = depth > 0.0 && all(pixel == centre.pixel + offset);
    let nearness = saturate(1.25 - length2 / (1.6 * radius * radius));
    return select(vec2f(0.0), vec2f(dot(to, centre.normal) * inverseSqrt(length2), nearness), counts);
}

// The bend along one line through the centre: positive in a crease, negative on an edge.
fn bend(centre: Centre, line: vec2f, radius: f32) -> f32 {
    let offset = vec2i(round(line));
    let a = rise(centre, offset, radius);
    let b = rise(centre, -offset, radius);
    // A neighbour that does not count is taken to continue the surface. On a plane that is the other's opposite,
    // and a wall beside a drop still darkens, so the lesser of the two guesses is used.
    let alone = a.x * a.y + b.x * b.y;
    let both = (a.x + b.x) * max(a.y, b.y);
    return select(alone, both, abs(both) < abs(alone));
}

fn turned(direction: vec2f, by: vec2f) -> vec2f {
    return vec2f(direction.x * by.x - direction.y * by.y, direction.x * by.y + direction.y * by.x);
}

fn occlusion(in: MaqScreen) -> vec4f {
    let own = vec2i(in.pixel.xy);
    let pixel = own * i32(maq_scene.ssao_step);
    let distance = maq_distance(textureLoad(maq_depth, pixel, 0));
    let normal = maq_unpack_normal(textureLoad(maq_gbuffer, pixel, 0)) * maq_view.axes;
    let centre = Centre(pixel, maq_view_point(vec2f(pixel) + 0.5, distance), normal);

    let place = floor(fract((in.pixel.xy) / 3.0) * 3.0);
    let turn = (place.x + 3.0 * place.y) / 9.0;
    let first = vec2f(cos(turn * MAQ_PI), sin(turn * MAQ_PI));
    let jitter = (place.y + 3.0 * place.x + 0.5) / 9.0;
    let second = turned(first, vec2f(0.7071));
    // Samples spread over much of the screen show as ghosts of the edges that they cross. So close up a radius
    // shrinks to a share of the picture's height, which is larger for a larger radius.
    let most = clamp(maq_scene.ssao.zw * 0.4, vec2f(0.04), vec2f(0.25)) * maq_view.resolution.y;
    let reach = min(maq_scene.ssao.zw / maq_pixel_size(distance), most);
    let radii = reach * maq_pixel_size(distance);

    let creases = vec4f(
        bend(centre, first * reach.x * (jitter / 4.0), radii.x),
        bend(centre, vec2f(-first.y, first.x) * reach.x * ((jitter + 1.0) / 4.0), radii.x),
        bend(centre, second * reach.x * ((jitter + 2.0) / 4.0), radii.x),
        bend(centre, vec2f(-second.y, second.x) * reach.x * ((jitter + 3.0) / 4.0), radii.x),
    );
    var edge = 0.0;
    if maq_uses(MAQ_SSAO_HIGHLIGHT) {
        let edges = vec2f(
            bend(centre, first * reach.y * (jitter / 2.0), radii.y),
            bend(centre, vec2f(-first.y, first.x) * reach.y * ((jitter + 1.0) / 2.0), radii.y),
        );
        edge = dot(saturate(-edges - FLAT), vec2f(0.5));
    }
    return vec4f(dot(saturate(creases - FLAT), vec4f(0.25)), edge, log2(distance), 0.0);
}

@fragment fn occlude_surfaces(in: MaqScreen) -> @location(0) vec4f {
    return occlusion(in);
}

@fragment fn occlude_halved(in: MaqScreen) -> @location(0) vec4f {
    return occlusion(in);
}
