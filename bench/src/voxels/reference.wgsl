// One instance for each cube. A vertex's index is four times its face, plus its corner.

@group(1) @binding(0) var looks: texture_2d<u32>;
@group(1) @binding(1) var atlas: texture_2d<f32>;
@group(1) @binding(2) var nearest: sampler;

var<private> look_of_face: vec4u;

// The quad below names look 0 and is no piece, so this is all that it reads.
fn maq_voxel_table(index: u32) -> vec4u {
    return look_of_face;
}

struct Crossing {
    @builtin(position) clip: vec4f,
    @location(0) @interpolate(flat) look: vec4u,
    @location(1) uv: vec2f,
    @location(2) normal: vec3f,
}

@vertex fn place_cube(@builtin(vertex_index) index: u32, @location(0) cube: vec4i) -> Crossing {
    let face = min(index >> 2u, 5u);
    look_of_face = textureLoad(looks, maq_texel(6u * u32(cube.w) + face), 0);
    let corner = maq_voxel_corner(face << 12u, index & 3u, 0u);
    let relative = vec3f(cube.xyz) + corner.position - maq_view.position;
    return Crossing(maq_view.clip_from_relative * vec4f(relative, 1.0), corner.look, corner.uv, corner.normal);
}

@fragment fn paint_cube(in: Crossing) -> @location(0) vec4u {
    let look = maq_voxel_look(in.look);
    let color = maq_voxel_paint(look, in.uv, atlas, nearest, TILE_SIZE);
    if color.a < 0.5 {
        discard;
    }
    return maq_pack(MaqSample(saturate(color.rgb), 1.0, in.normal, look.roughness, color.rgb * look.glow, 0.0, 1.0), 0u);
}
