// `maq_picture` is the atlas of glyphs. `HudQuad` in the frame crate describes the attributes.

const SHAPE = 0u;
const GLYPH = 1u;

@group(2) @binding(0) var image: texture_2d<f32>;
@group(2) @binding(1) var image_sampler: sampler;

struct Quad {
    @builtin(position) pixel: vec4f,
    @location(0) @interpolate(flat) corners: vec4f,
    @location(1) @interpolate(flat) source: vec4f,
    @location(2) @interpolate(flat) color: vec4f,
    // Radius, line and distance.
    @location(3) @interpolate(flat) details: vec3f,
    @location(4) @interpolate(flat) kind: u32,
    @location(5) uv: vec2f,
}

@vertex fn place_quad(
    @builtin(vertex_index) index: u32,
    @location(0) corners: vec4f,
    @location(1) source: vec4f,
    @location(2) color: vec4f,
    @location(3) details: vec3f,
    @location(4) kind: u32,
    @location(5) picture: vec4f,
) -> Quad {
    var edges = corners;
    if kind == SHAPE {
        // Takes in the pixels that it covers only in part.
        edges = vec4f(floor(corners.xy), ceil(corners.zw));
    }
    let uv = clamp(select(edges.xy, edges.zw, vec2u(index & 1u, index >> 1u) == vec2u(1u)) / picture.xy, vec2f(0.0), vec2f(1.0));
    return Quad(vec4f(uv * vec2f(2.0, -2.0) + vec2f(-1.0, 1.0), 0.0, 1.0), corners, source, color, details, kind, uv);
}

// A pixel is covered by as much as its centre lies inside the edge, plus a half.
fn shape_coverage(in: Quad) -> f32 {
    let radius = in.details.x;
    let beyond = max(in.corners.xy - in.pixel.xy, in.pixel.xy - in.corners.zw) + radius;
    let inside = radius - length(max(beyond, vec2f(0.0))) - min(max(beyond.x, beyond.y), 0.0);
    return saturate(inside + 0.5) - select(0.0, saturate(inside - in.details.y + 0.5), in.details.y > 0.0);
}

// The point of the source under this pixel, kept half a texel inside it so that its neighbours do not bleed in.
fn source_point(in: Quad, texel: vec2f) -> vec2f {
    let point = mix(in.source.xy, in.source.zw, (in.pixel.xy - in.corners.xy) / (in.corners.zw - in.corners.xy));
    return min(max(point, in.source.xy + 0.5 * texel), in.source.zw - 0.5 * texel);
}

@fragment fn draw_quad(in: Quad) -> @location(0) vec4f {
    var color = in.color;
    if in.kind == SHAPE {
        color.a *= shape_coverage(in);
    } else if in.kind == GLYPH {
        color.a *= maq_picture_at(source_point(in, vec2f(1.0)) / vec2f(textureDimensions(maq_picture))).r;
    } else {
        let size = vec2f(textureDimensions(image));
        let texels = (in.source.zw - in.source.xy) * size / (in.corners.zw - in.corners.xy);
        let level = max(log2(max(min(texels.x, texels.y), 1e-6)), 0.0);
        color *= textureSampleLevel(image, image_sampler, source_point(in, 1.0 / size), level);
    }
    if in.details.z > 0.0 {
        let surface = maq_distance(textureLoad(maq_depth, maq_pixel_under(in.uv), 0));
        // With slack, so that a label which lies on a wall shows.
        color.a *= f32(in.details.z <= surface + 3.0 * maq_pixel_size(surface));
    }
    return vec4f(color.rgb * color.a, color.a);
}
