// The instance under a pixel, its view depth (zero for nothing) and its normal.
@fragment fn pick(in: MaqScreen) -> @location(0) vec4u {
    let pixel = vec2u(in.instance & 0xffffu, in.instance >> 16u);
    let depth = textureLoad(maq_depth, pixel, 0);
    let texel = textureLoad(maq_gbuffer, pixel, 0);
    let normal = maq_unpack_normal(texel);
    let distance = select(0.0, maq_distance(depth), depth > 0.0);
    return vec4u(maq_unpack_instance(texel), bitcast<u32>(distance), pack2x16snorm(normal.xy), pack2x16snorm(normal.zz));
}
