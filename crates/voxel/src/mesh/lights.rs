//! The point lights of a chunk's torches, lamps and lava.

use glam::Vec3;

use super::Surroundings;
use crate::{
    BlockId, Face, cell_position,
    mask::{self, Mask},
};

/// Of a block whose light is 14, as a torch's is.
const TORCH_CANDELA: f32 = 8.0;
/// A merged light is at most this many times as bright as one of its blocks.
const BRIGHTEST_FIELD: f32 = 4.0;

#[derive(Clone, Copy, PartialEq, Debug)]
pub struct BlockLight {
    /// From the chunk's lowest corner.
    pub position: Vec3,
    /// Linear RGB.
    pub color: Vec3,
    /// Candela.
    pub intensity: f32,
    /// In blocks.
    pub range: f32,
}

impl Surroundings<'_> {
    fn light_of(&self, id: BlockId, position: Vec3) -> BlockLight {
        let kind = self.catalog.kind(id);
        let range = f32::from(kind.light);
        BlockLight {
            position,
            color: kind.light_color,
            intensity: TORCH_CANDELA * (range / 14.0).powi(2),
            range,
        }
    }

    /// A block that is walled in on all sides gives no light.
    pub(super) fn add_lights(&self, lights: &mut Vec<BlockLight>) {
        let (catalog, palette) = (self.catalog, self.chunk.brick.palette());
        let kind_of = |id: BlockId| catalog.traits(id).shines.then(|| catalog.entries[id.index()].kind);
        for (at, &id) in palette.iter().enumerate() {
            let kind = kind_of(id);
            if kind.is_none() || palette[..at].iter().any(|&earlier| kind_of(earlier) == kind) {
                continue;
            }
            let cells = self.planes.select(palette, |id| kind_of(id) == kind);
            if catalog.kind(id).merge_lights {
                lights.extend(self.field_light(id, &cells));
                continue;
            }
            let walled_in = self.covered.iter().fold(mask::FULL, |all, side| mask::and(&all, side));
            mask::for_each_cell(&mask::without(&cells, &walled_in), |cell| {
                let id = palette[self.planes.index_at(cell)];
                let place = cell_position(cell).as_vec3() + catalog.entries[id.index()].light_position;
                lights.push(self.light_of(id, place));
            });
        }
    }

    /// One light for a field, such as a lake of lava: in the open cell beside it that is nearest its middle.
    fn field_light(&self, id: BlockId, cells: &Mask) -> Option<BlockLight> {
        let group = self.catalog.traits(id).group;
        // A field is lit from above if it can be.
        let (face, open) =
            Face::ALL.into_iter().cycle().skip(Face::Up as usize).take(6).find_map(|face| {
                let mut open = mask::without(cells, &self.covered[face as usize]);
                if open != mask::EMPTY {
                    open = mask::without(&open, &mask::beside(cells, &[0; 16], face));
                    mask::for_each_cell(
                        &mask::without(&open, &mask::beside(&mask::FULL, &[0; 16], face)),
                        |cell| {
                            if group != 0 && self.catalog.traits(self.neighbour(cell, face)).group == group {
                                open[cell >> 6] &= !(1 << (cell & 63));
                            }
                        },
                    );
                }
                (open != mask::EMPTY).then_some((face, open))
            })?;
        let (mut sum, mut count) = (glam::IVec3::ZERO, 0.0);
        mask::for_each_cell(&open, |cell| (sum, count) = (sum + cell_position(cell), count + 1.0));
        let (middle, mut nearest, mut least, mut most) = (sum.as_vec3() / count, Vec3::ZERO, f32::MAX, 0f32);
        mask::for_each_cell(&open, |cell| {
            let place = cell_position(cell).as_vec3();
            let distance = place.distance_squared(middle);
            (nearest, least, most) =
                (if distance < least { place } else { nearest }, least.min(distance), most.max(distance));
        });
        let one = self.light_of(id, nearest + 0.5 + face.normal().as_vec3());
        let intensity = one.intensity * f32::sqrt(count).min(BRIGHTEST_FIELD);
        Some(BlockLight { intensity, range: one.range + most.sqrt() / 2.0, ..one })
    }
}
