@fragment fn tonemap(in: MaqScreen) -> @location(0) vec4f {
    let scene = textureLoad(maq_picture, vec2i(in.pixel.xy), 0);
    var light = maq_finite(scene.rgb);
    if maq_uses(MAQ_BLOOM) {
        light += textureSampleLevel(maq_extra, maq_smooth, in.uv, 0.0).rgb * maq_scene.bloom;
    }
    return vec4f(tone_curve(light) + maq_scene.background * saturate(1.0 - scene.a), 1.0);
}
