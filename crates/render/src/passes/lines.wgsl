// A line shows faintly through what hides it.
const HIDDEN = 0.15;

struct Line {
    @builtin(position) pixel: vec4f,
    @location(0) color: vec3f,
    @location(1) clip: vec4f,
}

@vertex fn place_line(@location(0) position: vec3f, @location(1) color: vec3f) -> Line {
    let clip = maq_view.clip_from_relative * vec4f(position - maq_view.position, 1.0);
    return Line(clip, color, clip);
}

@fragment fn draw_line(in: Line) -> @location(0) vec4f {
    let surface = maq_distance(textureLoad(maq_depth, maq_pixel_under(in.clip.xy / in.clip.w * vec2f(0.5, -0.5) + 0.5), 0));
    // With slack, so that a line which lies on a surface shows.
    let shows = maq_distance(in.pixel.z) <= surface + 3.0 * maq_pixel_size(surface);
    return vec4f(in.color, 1.0) * select(HIDDEN, 1.0, shows);
}
