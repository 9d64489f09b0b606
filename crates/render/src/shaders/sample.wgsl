// A point of a surface as lighting needs it, and its 128 bits in the G-buffer:
//   x  base colour (the square root of each channel, 8 bits), occlusion (8)
//   y  normal (octahedral, 12 + 12), roughness (8)
//   z  emitted light (square roots, 9 bits each, with a shared exponent of 5)
//   w  instance (22), metallic (6), specular (4)
// Position comes from depth. A depth of zero means that nothing was drawn, so the G-buffer is never cleared.

struct MaqSample {
    base_color: vec3f,
    occlusion: f32,
    normal: vec3f,
    roughness: f32,
    emissive: vec3f,
    metallic: f32,
    specular: f32,
}

// Through i32, which processors convert to and from much faster than u32.
fn maq_quantize(value: vec4f, steps: vec4f) -> vec4u {
    return bitcast<vec4u>(vec4i(value * steps + 0.5));
}

fn maq_floats(whole: vec4u) -> vec4f {
    return vec4f(bitcast<vec4i>(whole));
}

fn maq_fold(point: vec2f) -> vec2f {
    return (1.0 - abs(point.yx)) * select(vec2f(-1.0), vec2f(1.0), point >= vec2f(0.0));
}

fn maq_pack(sample: MaqSample, instance: u32) -> vec4u {
    let color = maq_quantize(vec4f(sqrt(sample.base_color), sample.occlusion), vec4f(255.0));

    let n = sample.normal / max(abs(sample.normal.x) + abs(sample.normal.y) + abs(sample.normal.z), 1e-6);
    let square = saturate(select(maq_fold(n.xz), n.xz, n.y >= 0.0) * 0.5 + 0.5);
    // An even number of steps, so that the axes are exact.
    let normal = maq_quantize(vec4f(square, sample.roughness, 0.0), vec4f(4094.0, 4094.0, 255.0, 0.0));

    let root = sqrt(sample.emissive);
    let exponent = max(bitcast<u32>(max(root.r, max(root.g, root.b)) * 1.001) >> 23u, 107u) - 107u;
    let glow = maq_quantize(vec4f(root, 0.0), vec4f(bitcast<f32>((155u - exponent) << 23u)));

    let rest = maq_quantize(vec4f(sample.metallic, sample.specular, 0.0, 0.0), vec4f(63.0, 15.0, 0.0, 0.0));
    return vec4u(
        color.r | (color.g << 8u) | (color.b << 16u) | (color.a << 24u),
        normal.x | (normal.y << 12u) | (normal.z << 24u),
        glow.r | (glow.g << 9u) | (glow.b << 18u) | (exponent << 27u),
        instance | (rest.x << 22u) | (rest.y << 28u),
    );
}

fn maq_unpack_normal(texel: vec4u) -> vec3f {
    let square = maq_floats(vec4u(texel.y, texel.y >> 12u, 0u, 0u) & vec4u(4095u)).xy / 2047.0 - 1.0;
    let up = 1.0 - abs(square.x) - abs(square.y);
    let across = select(maq_fold(square), square, up >= 0.0);
    return normalize(vec3f(across.x, up, across.y));
}

fn maq_unpack_instance(texel: vec4u) -> u32 {
    return texel.w & 0x3fffffu;
}

fn maq_unpack(texel: vec4u) -> MaqSample {
    let color = maq_floats((vec4u(texel.x) >> vec4u(0u, 8u, 16u, 24u)) & vec4u(255u)) * (1.0 / 255.0);
    let step = bitcast<f32>(((texel.z >> 27u) + 99u) << 23u);
    let root = maq_floats((vec4u(texel.z) >> vec4u(0u, 9u, 18u, 0u)) & vec4u(511u)).rgb * step;
    let rest = maq_floats(vec4u(texel.y >> 24u, (texel.w >> 22u) & 63u, texel.w >> 28u, 0u)).xyz / vec3f(255.0, 63.0, 15.0);
    return MaqSample(color.rgb * color.rgb, color.a, maq_unpack_normal(texel), rest.x, root * root, rest.y, rest.z);
}
