//! Rays against blocks: Amanatides and Woo's walk, over chunks and then over the cells of those that are stored.
//!
//! Each crossing is worked out from the ray's origin, never summed, so a long ray is as exact as a short one.

use glam::{DVec3, IVec3};

use crate::{BlockBox, BlockId, CHUNK_SIDE, Face, Opacity, Shape, World, cell_index};

/// What a ray can hit.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Targets {
    /// Everything that is drawn.
    All,
    /// Everything that is drawn, but for liquids: what a player points at.
    Dry,
}

#[derive(Clone, Copy, PartialEq, Debug)]
pub struct BlockHit {
    pub block: IVec3,
    pub id: BlockId,
    /// The side that the ray came in by. If it starts inside the block, the side that most faces against it.
    pub face: Face,
    /// In units of the direction's length.
    pub distance: f64,
}

#[derive(Clone, Copy)]
pub(crate) struct Path {
    pub origin: DVec3,
    pub direction: DVec3,
}

impl Path {
    /// Where it enters the box, on which axis, and where it leaves. It may enter behind its origin. A path that
    /// lies in a side of the box is inside on the low side only, as a point is inside a cell.
    pub fn span(&self, min: DVec3, max: DVec3) -> Option<(f64, usize, f64)> {
        let (mut enter, mut entry_axis, mut leave) = (f64::NEG_INFINITY, 0, f64::INFINITY);
        for axis in 0..3 {
            let (origin, direction) = (self.origin[axis], self.direction[axis]);
            if direction == 0.0 {
                (min[axis]..max[axis]).contains(&origin).then_some(())?;
                continue;
            }
            let (a, b) = ((min[axis] - origin) / direction, (max[axis] - origin) / direction);
            if a.min(b) > enter {
                (enter, entry_axis) = (a.min(b), axis);
            }
            leave = leave.min(a.max(b));
        }
        (enter <= leave && leave > 0.0).then_some((enter, entry_axis, leave))
    }

    /// The cells of side `side` that it passes from the distance `from` on, until it leaves `cells`, each with the
    /// distance at which it enters.
    fn walk(self, cells: BlockBox, side: f64, from: f64) -> impl Iterator<Item = (IVec3, f64)> {
        let first =
            ((self.origin + self.direction * from) / side).floor().as_ivec3().clamp(cells.min, cells.max);
        std::iter::successors(Some((first, from)), move |&(mut cell, entered)| {
            let crossings = DVec3::from_array(std::array::from_fn(|axis| match self.direction[axis] {
                0.0 => f64::INFINITY,
                speed => (f64::from(cell[axis] + i32::from(speed > 0.0)) * side - self.origin[axis]) / speed,
            }));
            let axis = crossings.min_position();
            cell[axis] += if self.direction[axis] > 0.0 { 1 } else { -1 };
            cells.contains(cell).then_some((cell, crossings[axis].max(entered)))
        })
    }
}

impl World {
    /// The first block whose [`outline`](Self::outline) the ray meets within `reach`, which may be infinite.
    pub fn cast_ray(
        &self,
        origin: DVec3,
        direction: DVec3,
        reach: f64,
        targets: Targets,
    ) -> Option<BlockHit> {
        if !(origin.is_finite() && direction.is_finite()) || direction == DVec3::ZERO {
            return None;
        }
        let (path, chunks) = (Path { origin, direction }, self.chunk_bounds()?);
        let (enter, ..) = path.span(chunks.blocks().min.as_dvec3(), (chunks.blocks().max + 1).as_dvec3())?;
        let within_reach = |&(_, entered): &(IVec3, f64)| entered <= reach;
        let mut passed = path.walk(chunks, CHUNK_SIDE.into(), enter.max(0.0)).take_while(within_reach);
        let hit = passed.find_map(|(chunk, entered)| {
            let brick = self.brick(chunk)?;
            let mut cells = path.walk(BlockBox::at(chunk).blocks(), 1.0, entered).take_while(within_reach);
            cells.find_map(|(block, _)| self.hit(path, block, brick.get(cell_index(block)), targets))
        });
        hit.filter(|hit| hit.distance <= reach)
    }

    fn hit(&self, path: Path, block: IVec3, id: BlockId, targets: Targets) -> Option<BlockHit> {
        if id == BlockId::AIR || (targets == Targets::Dry && self.catalog.traits(id).shape == Shape::Liquid) {
            return None;
        }
        let (variant, corner) = (self.variant(id, block), block.as_dvec3());
        let spans = variant.outline.iter().filter_map(|it| path.span(corner + it.min(), corner + it.max()));
        let (enter, axis, _) = spans.min_by(|a, b| a.0.total_cmp(&b.0))?;
        let axis = if enter < 0.0 { path.direction.abs().max_position() } else { axis };
        Some(BlockHit {
            block,
            id,
            face: Face::on_axis(axis, path.direction[axis] < 0.0),
            distance: enter.max(0.0),
        })
    }

    /// The block that a drawn point lies on, and its side there: for a pick from the G-buffer, whose position is a
    /// little off. It is the block with the nearest outline behind `normal`, up to half a block away.
    /// Transparent blocks are not in the G-buffer, and do not count.
    pub fn block_under(&self, point: DVec3, normal: DVec3) -> Option<(IVec3, Face)> {
        const INSIDE: f64 = 1.0 / 64.0;
        let (axis, point) = (normal.abs().max_position(), point - normal.normalize_or_zero() * INSIDE);
        let near = BlockBox { min: (point - 0.5).floor().as_ivec3(), max: (point + 0.5).floor().as_ivec3() };
        let is_drawn = |&block: &IVec3| self.catalog.kind(self.block(block)).opacity != Opacity::Transparent;
        let distances = near.intersection(BlockBox::WORLD)?.iter().filter(is_drawn).flat_map(|block| {
            let local = point - block.as_dvec3();
            self.outline(block).iter().map(move |it| (block, local.distance(local.clamp(it.min(), it.max()))))
        });
        let (block, _) = distances.filter(|it| it.1 <= 0.5).min_by(|a, b| a.1.total_cmp(&b.1))?;
        Some((block, Face::on_axis(axis, normal[axis] > 0.0)))
    }
}
