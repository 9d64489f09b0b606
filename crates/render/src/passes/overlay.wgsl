struct Letter {
    @builtin(position) pixel: vec4f,
    // In the font's pixels: a cell is four by seven, and the glyph starts one down.
    @location(0) within: vec2f,
    @location(1) @interpolate(flat) glyph: u32,
}

@vertex fn place_letter(@builtin(vertex_index) index: u32, @location(0) corner: vec2f, @location(1) size: vec2f, @location(2) glyph: u32) -> Letter {
    let side = vec2f(f32(index & 1u), f32(index >> 1u));
    return Letter(vec4f((corner + side * size) * vec2f(2.0, -2.0) + vec2f(-1.0, 1.0), 0.0, 1.0), side * vec2f(4.0, 7.0), glyph);
}

@fragment fn draw_letter(in: Letter) -> @location(0) vec4f {
    let at = vec2i(in.within) - vec2i(0, 1);
    let inked = at.x < 3 && at.y >= 0 && at.y < 5 && ((in.glyph >> u32(14 - 3 * at.y - at.x)) & 1u) != 0u;
    return select(vec4f(0.0, 0.0, 0.0, 0.9), vec4f(1.0), inked);
}
