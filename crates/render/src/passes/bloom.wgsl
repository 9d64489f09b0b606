// One stray pixel of a highlight may bloom no more than this, or it would flash as it comes and goes.
const MOST = 24.0;

// The mean of four bilinear samples, `texels` from the point along each diagonal.
fn around(uv: vec2f, texels: f32) -> vec4f {
    let step = texels / vec2f(textureDimensions(maq_picture));
    let across = vec2f(step.x, -step.y);
    return (maq_picture_at(uv + step) + maq_picture_at(uv - step) + maq_picture_at(uv + across) + maq_picture_at(uv - across)) * 0.25;
}

@fragment fn bloom_extract(in: MaqScreen) -> @location(0) vec4f {
    let light = maq_finite(maq_picture_at(in.uv).rgb);
    let peak = max(max(light.r, light.g), max(light.b, 1.0));
    return vec4f(light * (min(peak - 1.0, MOST) / peak), 0.0);
}

@fragment fn bloom_shrink(in: MaqScreen) -> @location(0) vec4f {
    return around(in.uv, 0.85);
}

@fragment fn bloom_spread(in: MaqScreen) -> @location(0) vec4f {
    return around(in.uv, 0.6);
}
