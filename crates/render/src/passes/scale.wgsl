@fragment fn scale(in: MaqScreen) -> @location(0) vec4f {
    return maq_picture_at(in.uv);
}
