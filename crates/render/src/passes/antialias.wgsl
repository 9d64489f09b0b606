// Finds the step in brightness that a pixel lies on, walks along it to both ends, and from the pixel's place
// between them works out how much of it the true edge covers.

const LEAST_CONTRAST = 0.04;
const LEAST_RELATIVE_CONTRAST = 0.125;
const STRIDES = 7;

fn brightness(color: vec4f) -> f32 {
    return sqrt(dot(saturate(color.rgb), vec3f(0.299, 0.587, 0.114)));
}

fn brightness_at(pixel: vec2i) -> f32 {
    return brightness(textureLoad(maq_picture, clamp(pixel, vec2i(0), vec2i(maq_view.resolution) - 1), 0));
}

// How many pixels the step runs on in one direction, and by how much the brightness has changed at its end.
fn walk(start: vec2f, along: vec2f, on_step: f32, threshold: f32) -> vec2f {
    var travelled = 0.0;
    var change = 0.0;
    for (var stride = 1; ; stride++) {
        travelled += max(1.0, floor(travelled * 0.7));
        change = brightness(maq_picture_at(start + along * travelled)) - on_step;
        if stride == STRIDES || abs(change) >= threshold {
            break;
        }
    }
    return vec2f(travelled, change);
}

@fragment fn antialias(in: MaqScreen) -> @location(0) vec4f {
    let pixel = vec2i(in.pixel.xy);
    let own = textureLoad(maq_picture, pixel, 0);
    let middle = brightness(own);
    let before = vec2f(brightness_at(pixel - vec2i(1, 0)), brightness_at(pixel - vec2i(0, 1)));
    let after = vec2f(brightness_at(pixel + vec2i(1, 0)), brightness_at(pixel + vec2i(0, 1)));
    let highest = max(middle, max(max(before.x, before.y), max(after.x, after.y)));
    let contrast = highest - min(middle, min(min(before.x, before.y), min(after.x, after.y)));
    if contrast < max(LEAST_CONTRAST, highest * LEAST_RELATIVE_CONTRAST) {
        return own;
    }

    let top = vec2f(brightness_at(pixel + vec2i(-1, -1)), brightness_at(pixel + vec2i(1, -1)));
    let bottom = vec2f(brightness_at(pixel + vec2i(-1, 1)), brightness_at(pixel + vec2i(1, 1)));
    let bend = 2.0 * abs(before + after - 2.0 * middle)
        + abs(vec2f(top.x + top.y, top.x + bottom.x) - 2.0 * before.yx)
        + abs(vec2f(bottom.x + bottom.y, top.y + bottom.y) - 2.0 * after.yx);
    let axis = select(vec2f(1.0, 0.0), vec2f(0.0, 1.0), bend.y >= bend.x);
    let sides = vec2f(dot(before, axis), dot(after, axis));
    let is_after = abs(sides.y - middle) > abs(sides.x - middle);
    let other = select(sides.x, sides.y, is_after);
    let across = axis * maq_view.texel * select(-1.0, 1.0, is_after);

    // Samples on the step mix its two sides in linear light, as the filter does.
    let on_step = sqrt((middle * middle + other * other) * 0.5);
    let along = axis.yx * maq_view.texel;
    let back = walk(in.uv + across * 0.5, -along, on_step, 0.25 * abs(other - middle));
    let ahead = walk(in.uv + across * 0.5, along, on_step, 0.25 * abs(other - middle));
    let nearer = select(ahead, back, back.x < ahead.x);
    let covered = select(0.0, 0.5 - (nearer.x - 0.5) / (back.x + ahead.x - 1.0), (nearer.y < 0.0) != (middle < on_step));

    // A lone pixel has no step to follow, and is softened by how much it stands out.
    let surroundings = (2.0 * dot(before + after, vec2f(1.0)) + dot(top + bottom, vec2f(1.0))) / 12.0;
    let lone = smoothstep(0.0, 1.0, abs(surroundings - middle) / contrast);
    return maq_picture_at(in.uv + across * max(covered, 0.5 * lone * lone));
}
