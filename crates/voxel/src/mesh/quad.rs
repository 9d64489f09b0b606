//! What the GPU reads: a word for each quad, and a small table. `quad.wgsl` decodes them as this file does.

use bytemuck::{Pod, Zeroable};
use glam::{IVec3, Vec2, Vec3};
use half::f16;

use crate::{Face, cell_position, shapes::texture_axes};

/// WGSL for a vertex shader that pulls quads. The shader that takes it in declares
/// `fn maq_voxel_table(index: u32) -> vec4u`, which reads [`World::quad_table`](crate::World::quad_table).
pub const QUAD_WGSL: &str = include_str!("quad.wgsl");

/// The corners of a quad's two triangles, counter-clockwise from its front.
pub const QUAD_INDICES: [u32; 6] = [0, 1, 2, 2, 1, 3];

/// How a face is painted.
#[derive(Clone, Copy, PartialEq, Debug, Default, Pod, Zeroable)]
#[repr(C)]
pub struct Look {
    /// Linear RGBA, which multiplies the texture.
    pub color: [f32; 4],
    /// Where its tile is in the atlas, in texture coordinates.
    pub tile_corner: Vec2,
    pub tile_size: Vec2,
    /// The light that it gives off, as a multiple of its colour.
    pub glow: f32,
    pub roughness: f32,
    /// How far a merged quad's top is lowered, as a liquid's surface is.
    pub drop: f32,
    /// 1 if a merged quad's texture lies on its side.
    pub turned: u32,
}

fn halves(low: f32, high: f32) -> u32 {
    let bits = |number: f32| u32::from(f16::from_f32(number.min(f16::MAX.to_f32())).to_bits());
    bits(low) | bits(high) << 16
}

impl Look {
    /// Its colour, glow and roughness as halves; then its tile's column (14 bits) and row (14), its drop in
    /// sixteenths (3), and whether it is turned.
    pub fn packed(&self) -> [u32; 4] {
        let ([r, g, b, a], tile) = (self.color, (self.tile_corner / self.tile_size).round().as_uvec2());
        let place = tile.x | tile.y << 14 | ((self.drop * 16.0) as u32) << 28 | self.turned << 31;
        [halves(r, g), halves(b, a), halves(self.glow, self.roughness), place]
    }
}

/// One face of a shape, in its cell: a parallelogram that is seen from the side of `right × up`.
#[derive(Clone, Copy, PartialEq, Debug, Pod, Zeroable)]
#[repr(C)]
pub struct Piece {
    pub origin: Vec3,
    pub look: u32,
    pub right: Vec3,
    padding: u32,
    pub up: Vec3,
    more_padding: u32,
    /// At `origin`, and at the opposite corner.
    pub uv: [Vec2; 2],
}

impl Piece {
    pub(crate) fn new(origin: Vec3, right: Vec3, up: Vec3, uv: [Vec2; 2], look: u32) -> Self {
        Self { origin, look, right, padding: 0, up, more_padding: 0, uv }
    }

    /// In halves, which hold sixteenths exactly.
    pub(crate) fn packed(&self) -> [[u32; 4]; 2] {
        let Self { origin, right, up, uv: [near, far], look, .. } = *self;
        let [x, y, z] = [0, 1, 2].map(|axis| halves(right[axis], up[axis]));
        [
            [x, y, z, look],
            [halves(origin.x, origin.y), halves(origin.z, 0.0), halves(near.x, near.y), halves(far.x, far.y)],
        ]
    }
}

/// Four bytes: either merged faces of cubes, or an instance of one [`Piece`] of a shape.
///
/// | bits | merged | piece |
/// | --- | --- | --- |
/// | 0–11 | its lowest cell: x, z, y | its cell |
/// | 12–14 | its [`Face`] | 6 |
/// | 15–22 | width − 1, height − 1 | the piece, from here up |
/// | 23–31 | its [`Look`] | |
///
/// Width runs along x and height along y; on a side that faces one of those axes, z takes its place.
#[derive(Clone, Copy, PartialEq, Eq, Debug, Pod, Zeroable)]
#[repr(transparent)]
pub struct Quad(pub u32);

/// A vertex of a quad.
#[derive(Clone, Copy, PartialEq, Debug)]
pub struct Corner {
    /// From the chunk's lowest corner.
    pub position: Vec3,
    pub normal: Vec3,
    /// In tiles; the texture repeats.
    pub uv: Vec2,
    pub look: u32,
}

const PIECE_TAG: u32 = 6;

impl Quad {
    /// How many looks a merged quad can choose from.
    pub const LOOKS: usize = 1 << 9;
    pub const PIECES: usize = 1 << 17;

    #[inline]
    pub(crate) fn merged(cell: usize, face: Face, width: usize, height: usize, look: u16) -> Self {
        Self(
            (cell | (face as usize) << 12 | (width - 1) << 15 | (height - 1) << 19) as u32
                | u32::from(look) << 23,
        )
    }

    #[inline]
    pub(crate) fn of_piece(cell: usize, piece: u32) -> Self {
        Self(cell as u32 | PIECE_TAG << 12 | piece << 15)
    }

    pub fn cell(self) -> IVec3 {
        cell_position(self.0 as usize & 4095)
    }

    /// Nothing for a piece.
    pub fn face(self) -> Option<Face> {
        Face::ALL.get(self.0 as usize >> 12 & 7).copied()
    }

    /// The cells that it covers along each axis.
    pub fn size(self) -> IVec3 {
        let (width, height) = ((self.0 >> 15 & 15) as i32 + 1, (self.0 >> 19 & 15) as i32 + 1);
        match self.face().map(Face::axis) {
            Some(0) => IVec3::new(1, height, width),
            Some(1) => IVec3::new(width, 1, height),
            Some(_) => IVec3::new(width, height, 1),
            None => IVec3::ONE,
        }
    }

    /// In the order that [`QUAD_INDICES`] counts.
    pub fn corners(self, looks: &[Look], pieces: &[Piece]) -> [Corner; 4] {
        let cell = self.cell().as_vec3();
        [Vec2::ZERO, Vec2::X, Vec2::Y, Vec2::ONE].map(|along| {
            let Some(face) = self.face() else {
                let Piece { origin, right, up, uv, look, .. } = pieces[self.0 as usize >> 15];
                let (position, normal) =
                    (cell + origin + right * along.x + up * along.y, right.cross(up).normalize());
                return Corner { position, normal, uv: uv[0] + (uv[1] - uv[0]) * along, look };
            };
            let ([right, up], normal, look) = (texture_axes(face), face.normal().as_vec3(), self.0 >> 23);
            let unit = 0.5 + normal * 0.5 + right * (along.x - 0.5) + up * (along.y - 0.5);
            let position = cell + unit * self.size().as_vec3();
            let (uv, Look { drop, turned, .. }) =
                (Vec2::new(position.dot(right), -position.dot(up)), looks[look as usize]);
            Corner {
                position: position - Vec3::Y * drop * unit.y,
                normal,
                uv: if turned == 1 { uv.perp() } else { uv },
                look,
            }
        })
    }
}
