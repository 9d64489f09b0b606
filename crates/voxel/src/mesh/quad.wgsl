// Makes the vertices of voxel quads; quad.rs gives the layout and does the same on the CPU.

struct MaqVoxelLook {
    color: vec4f,
    tile_corner: vec2f,
    tile_size: vec2f,
    glow: f32,
    roughness: f32,
    drop: f32,
    turned: u32,
}

struct MaqVoxelPiece {
    origin: vec3f,
    look: u32,
    right: vec3f,
    up: vec3f,
    uv: vec4f,
}

struct MaqVoxelCorner {
    // From the chunk's lowest corner.
    position: vec3f,
    normal: vec3f,
    // The way that `uv.x` grows.
    tangent: vec3f,
    // In tiles; the texture repeats.
    uv: vec2f,
    look: u32,
    // Away from a merged quad's middle, in its plane; zero for a piece.
    outward: vec3f,
}

// `corner` is 0 to 3.
fn maq_voxel_corner(quad: u32, corner: u32) -> MaqVoxelCorner {
    let cell = vec3f((vec3u(quad) >> vec3u(0u, 8u, 4u)) & vec3u(15u));
    let along = vec2f(vec2u(corner & 1u, corner >> 1u));
    let face = (quad >> 12u) & 7u;
    if face > 5u {
        let piece = maq_voxel_piece(quad >> 15u);
        return MaqVoxelCorner(
            cell + piece.origin + piece.right * along.x + piece.up * along.y,
            normalize(cross(piece.right, piece.up)),
            normalize(piece.right) * sign(piece.uv.z - piece.uv.x),
            mix(piece.uv.xy, piece.uv.zw, along),
            piece.look,
            vec3f(),
        );
    }
    let axis = vec3u(face >> 1u) == vec3u(0u, 1u, 2u);
    let normal = vec3f(axis) * (f32(face & 1u) * 2.0 - 1.0);
    let up = select(vec3f(0.0, 1.0, 0.0), vec3f(0.0, 0.0, -normal.y), axis.y);
    let right = cross(up, normal);
    let extent = vec2f((vec2u(quad) >> vec2u(15u, 19u)) & vec2u(15u)) + 1.0;
    let size = select(vec3f(extent, select(extent.y, extent.x, axis.x)), vec3f(1.0), axis);
    let outward = right * (along.x * 2.0 - 1.0) + up * (along.y * 2.0 - 1.0);
    let unit = 0.5 + (normal + outward) * 0.5;
    let position = cell + unit * size;
    let look = maq_voxel_look(quad >> 23u);
    let uv = vec2f(dot(position, right), -dot(position, up));
    let turned = look.turned == 1u;
    return MaqVoxelCorner(
        position - vec3f(0.0, look.drop * unit.y, 0.0),
        normal,
        select(right, up, turned),
        select(uv, vec2f(-uv.y, uv.x), turned),
        quad >> 23u,
        outward,
    );
}

// Where a corner of one merged quad lies on the edge of another, the rasteriser's rounding leaves pinholes. Quads
// therefore overlap: each grows in its own plane by a thirty-second of a pixel, which is more than that rounding and
// too little to see. `pixel` is a pixel's width in blocks at this corner. Not for blended quads.
fn maq_voxel_sealed(corner: MaqVoxelCorner, pixel: f32) -> vec3f {
    return corner.position + corner.outward * min(pixel / 32.0, 0.05);
}

// Where to sample the atlas. The gradients to go with it are `dpdx(uv) * look.tile_size`, and the same for y.
fn maq_voxel_atlas_uv(look: MaqVoxelLook, uv: vec2f) -> vec2f {
    return look.tile_corner + clamp(fract(uv), vec2f(0.002), vec2f(0.998)) * look.tile_size;
}
