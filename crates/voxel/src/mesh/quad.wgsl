// Makes the vertices of voxel quads; quad.rs gives the layout and does the same on the CPU.

struct MaqVoxelLook {
    color: vec4f,
    // Its column and row in the atlas.
    tile: vec2f,
    glow: f32,
    roughness: f32,
}

struct MaqVoxelCorner {
    // From the chunk's lowest corner.
    position: vec3f,
    normal: vec3f,
    // The way that `uv.x` grows, and the handedness.
    tangent: vec4f,
    // In tiles; the texture repeats.
    uv: vec2f,
    // For `maq_voxel_look`.
    look: vec4u,
    // Away from a merged quad's middle, in its plane; zero for a piece.
    outward: vec3f,
    // A merged quad's lowest and highest corner. For a piece, its cell's.
    low: vec3f,
    high: vec3f,
}

// Through i32, which processors convert from much faster than u32.
fn maq_voxel_field(word: u32, shifts: vec3u, mask: u32) -> vec3f {
    return vec3f(bitcast<vec3i>((vec3u(word) >> shifts) & vec3u(mask)));
}

fn maq_voxel_look(bits: vec4u) -> MaqVoxelLook {
    let finish = unpack2x16float(bits.z);
    let tile = maq_voxel_field(bits.w, vec3u(0u, 14u, 0u), 16383u).xy;
    return MaqVoxelLook(vec4f(unpack2x16float(bits.x), unpack2x16float(bits.y)), tile, finish.x, finish.y);
}

// `corner` is 0 to 3, and `first_piece` is where the table's looks end.
fn maq_voxel_corner(quad: u32, corner: u32, first_piece: u32) -> MaqVoxelCorner {
    let cell = maq_voxel_field(quad, vec3u(0u, 8u, 4u), 15u);
    let along = maq_voxel_field(corner, vec3u(0u, 1u, 0u), 1u).xy;
    let face = (quad >> 12u) & 7u;
    let is_piece = face > 5u;
    let piece = first_piece + 2u * select(0u, quad >> 15u, is_piece);
    let edges = maq_voxel_table(piece);
    let look = maq_voxel_table(select(quad >> 23u, edges.w, is_piece));
    if is_piece {
        let sides = transpose(mat3x2f(unpack2x16float(edges.x), unpack2x16float(edges.y), unpack2x16float(edges.z)));
        let rest = maq_voxel_table(piece + 1u);
        let origin = vec3f(unpack2x16float(rest.x), unpack2x16float(rest.y).x);
        let near = unpack2x16float(rest.z);
        let far = unpack2x16float(rest.w);
        return MaqVoxelCorner(
            cell + origin + sides * along,
            normalize(cross(sides[0], sides[1])),
            vec4f(normalize(sides[0]), 1.0) * sign(far.x - near.x),
            mix(near, far, along),
            look,
            vec3f(),
            cell,
            cell + 1.0,
        );
    }
    let axis = vec3u(face >> 1u) == vec3u(0u, 1u, 2u);
    let normal = select(vec3f(0.0), vec3f(select(-1.0, 1.0, (face & 1u) != 0u)), axis);
    let up = select(vec3f(0.0, 1.0, 0.0), vec3f(0.0, 0.0, -normal.y), axis.y);
    let right = cross(up, normal);
    let extent = maq_voxel_field(quad, vec3u(15u, 19u, 0u), 15u).xy + 1.0;
    let size = select(vec3f(extent, select(extent.y, extent.x, axis.x)), vec3f(1.0), axis);
    let outward = right * (along.x * 2.0 - 1.0) + up * (along.y * 2.0 - 1.0);
    let unit = 0.5 + (normal + outward) * 0.5;
    let position = cell + unit * size;
    let uv = vec2f(dot(position, right), -dot(position, up));
    let drop = maq_voxel_field(look.w, vec3u(28u), 7u).x / 16.0;
    let turned = (look.w >> 31u) != 0u;
    let lowered = size - vec3f(0.0, drop, 0.0);
    return MaqVoxelCorner(
        cell + unit * lowered,
        normal,
        vec4f(select(right, up, turned), 1.0),
        select(uv, vec2f(-uv.y, uv.x), turned),
        look,
        outward,
        cell + select(vec3f(0.0), unit, axis) * lowered,
        cell + select(vec3f(1.0), unit, axis) * lowered,
    );
}

// The block's colour at `uv`. `tile_size` is that of one tile in the atlas's coordinates.
fn maq_voxel_paint(look: MaqVoxelLook, uv: vec2f, atlas: texture_2d<f32>, nearest: sampler, tile_size: vec2f) -> vec4f {
    let place = (look.tile + clamp(fract(uv), vec2f(0.002), vec2f(0.998))) * tile_size;
    return look.color * textureSampleGrad(atlas, nearest, place, dpdx(uv) * tile_size, dpdy(uv) * tile_size);
}
