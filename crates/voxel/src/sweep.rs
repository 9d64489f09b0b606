//! Where a moving sphere first touches blocks.
//!
//! The distance from a moving point to a box is convex in time, so its first contact is found exactly, at any
//! speed. A box counts only if the sphere would sink into it by more than `GRAZE`. One that is level with the floor
//! under the sphere never is, which is why seams catch nothing.

use glam::{DAffine3, DMat3, DVec3, IVec3};

use crate::{BlockBox, BlockId, Brick, Cuboid, World, cell_index, ray::Path};

/// Above the rounding of an `f64` at 33 million, and far below anything that can be seen.
const GRAZE: f64 = 1e-7;
/// A long sweep gathers boxes this many blocks at a time, and ends at the first stretch with a contact.
const STRETCH: f64 = 4.0;

#[derive(Clone, Copy, PartialEq, Debug)]
pub struct Sphere {
    pub center: DVec3,
    pub radius: f64,
}

#[derive(Clone, Copy, PartialEq, Debug)]
pub struct Contact {
    /// How much of the motion comes before it, from 0 to 1.
    pub fraction: f64,
    /// From the block towards the sphere's centre.
    pub normal: DVec3,
    pub block: IVec3,
    /// The [`Solid::tag`] of what was touched.
    pub tag: u32,
}

impl Sphere {
    fn is_usable(&self) -> bool {
        self.center.is_finite() && self.radius.is_finite() && self.radius > 2.0 * GRAZE
    }
}

/// A world in its place. Inside, lengths stay metres and the boxes are scaled, so a sphere stays a sphere.
#[derive(Clone, Copy)]
pub struct Solid<'a> {
    /// Comes back in its contacts.
    pub tag: u32,
    world: &'a World,
    origin: DVec3,
    position: DVec3,
    axes: DMat3,
    scale: DVec3,
}

/// Everything that stops a sphere.
pub struct Solids<I>(pub I);

impl<'a> Solid<'a> {
    /// `placement` is of the block `origin`; any shear in it is left out. Nothing if it is flat or not finite.
    pub fn new(world: &'a World, origin: IVec3, placement: &DAffine3) -> Option<Self> {
        let DMat3 { x_axis, y_axis, z_axis } = placement.matrix3;
        let x = x_axis.try_normalize()?;
        let y = y_axis.reject_from_normalized(x).try_normalize()?;
        let z = z_axis.project_onto_normalized(x.cross(y)).try_normalize()?;
        let (axes, position) = (DMat3::from_cols(x, y, z), placement.translation);
        let scale = DVec3::new(x_axis.dot(x), y_axis.dot(y), z_axis.dot(z));
        position.is_finite().then_some(Self {
            tag: 0,
            world,
            origin: origin.as_dvec3(),
            position,
            axes,
            scale,
        })
    }

    fn inside(&self, point: DVec3) -> DVec3 {
        self.axes.transpose() * (point - self.position)
    }

    /// Visits the collision boxes of all blocks that may reach into the space between two corners.
    fn for_each_box(&self, min: DVec3, max: DVec3, mut visit: impl FnMut(IVec3, [DVec3; 2])) {
        let (world, overhang) = (self.world, DVec3::Y * f64::from(Cuboid::TALLEST - 16) / 16.0);
        let [min, max] =
            [min / self.scale - overhang, max / self.scale].map(|at| (at + self.origin).floor().as_ivec3());
        let Some(wanted) =
            world.chunk_bounds().and_then(|all| all.blocks().intersection(BlockBox { min, max }))
        else {
            return;
        };
        let mut visit_chunk = |(chunk, brick): (IVec3, &Brick)| {
            for block in
                BlockBox::at(chunk).blocks().intersection(wanted).into_iter().flat_map(BlockBox::iter)
            {
                let (id, corner) = (brick.get(cell_index(block)), block.as_dvec3() - self.origin);
                if id != BlockId::AIR {
                    for cuboid in &world.variant(id, block).collision {
                        visit(block, [cuboid.min(), cuboid.max()].map(|at| (corner + at) * self.scale));
                    }
                }
            }
        };
        let chunks = wanted.chunks();
        if (chunks.max - chunks.min + 1).as_dvec3().element_product() > world.bricks().len() as f64 {
            world.bricks().for_each(visit_chunk);
        } else {
            chunks.iter().filter_map(|chunk| Some((chunk, world.brick(chunk)?))).for_each(&mut visit_chunk);
        }
    }

    /// The axes and the origin of the space that boxes are given in. The axes may be left-handed.
    pub fn frame(&self) -> (DMat3, DVec3) {
        (self.axes, self.position)
    }

    /// Visits the collision boxes that something may meet on its way from `start` by `motion`, nearest stretch
    /// first. It reaches no further than `reach` along each axis of the [frame](Self::frame). `visit` answers with
    /// the fraction of the motion at which it meets the box, and the stretches beyond are then left out.
    pub fn boxes_along(
        &self,
        start: DVec3,
        reach: DVec3,
        motion: DVec3,
        mut visit: impl FnMut(IVec3, [DVec3; 2]) -> Option<f64>,
    ) {
        let (center, motion) = (self.inside(start), self.axes.transpose() * motion);
        let Some(BlockBox { min, max }) = self.world.chunk_bounds().map(BlockBox::blocks) else { return };
        let [min, max] = [min, max + 2].map(|corner| (corner.as_dvec3() - self.origin) * self.scale);
        let path = Path { origin: center, direction: motion };
        let Some((enter, _, leave)) = path.span(min - reach, max + reach) else { return };
        let (start, end) = (enter.max(0.0), leave.min(1.0));
        let in_stretches = motion / (self.scale * STRETCH).max(reach);
        let stretches = ((end - start) * in_stretches.length()).ceil().max(1.0);
        let mut first = f64::INFINITY;
        for stretch in (0..stretches as u32).take_while(|_| start <= end).map(f64::from) {
            let [from, to] = [stretch, stretch + 1.0].map(|part| start + (end - start) * part / stretches);
            let (a, b) = (center + motion * from, center + motion * to);
            self.for_each_box(a.min(b) - reach, a.max(b) + reach, |block, cuboid| {
                first = visit(block, cuboid).map_or(first, |fraction| fraction.min(first));
            });
            if first <= to {
                break;
            }
        }
    }

    fn sweep(&self, sphere: Sphere, motion: DVec3) -> Option<Contact> {
        let (center, inward) = (self.inside(sphere.center), self.axes.transpose() * motion);
        let mut first: Option<Contact> = None;
        self.boxes_along(sphere.center, DVec3::splat(sphere.radius), motion, |block, cuboid| {
            let (fraction, normal) = touch(center, sphere.radius, inward, cuboid)?;
            if first.is_none_or(|first| fraction < first.fraction) {
                first = Some(Contact { fraction, normal: self.axes * normal, block, tag: self.tag });
            }
            Some(fraction)
        });
        first
    }
}

impl<'a, I: IntoIterator<Item = Solid<'a>> + Clone> Solids<I> {
    /// The first contact along `motion`. A block that the sphere already overlaps stops only motion further in.
    pub fn sweep_sphere(&self, sphere: Sphere, motion: DVec3) -> Option<Contact> {
        if !(sphere.is_usable() && motion.length().is_normal()) {
            return None;
        }
        let contacts = self.0.clone().into_iter().filter_map(|solid| solid.sweep(sphere, motion));
        contacts.min_by(|a, b| a.fraction.total_cmp(&b.fraction))
    }
}

fn away_from([min, max]: [DVec3; 2], point: DVec3) -> DVec3 {
    point - point.clamp(min, max)
}

/// When a sphere that starts at `start` first touches the box, and the normal there.
fn touch(start: DVec3, radius: f64, motion: DVec3, cuboid: [DVec3; 2]) -> Option<(f64, DVec3)> {
    let away = away_from(cuboid, start);
    let distance = away.length();
    if distance < radius - GRAZE {
        let normal = away.try_normalize().unwrap_or(-motion.normalize());
        return (motion.dot(normal) < -1e-9 * motion.length()).then_some((0.0, normal));
    }

    // Between the times at which the centre passes the planes of the box, the squared distance is a quadratic.
    let mut times = [1.0; 8];
    times[7] = 0.0;
    for axis in (0..3).filter(|&axis| motion[axis] != 0.0) {
        times[axis] = ((cuboid[0][axis] - start[axis]) / motion[axis]).clamp(0.0, 1.0);
        times[axis + 3] = ((cuboid[1][axis] - start[axis]) / motion[axis]).clamp(0.0, 1.0);
    }
    times.sort_unstable_by(f64::total_cmp);
    let mut first = (distance <= radius).then_some(0.0);
    for (from, to) in times.windows(2).map(|pair| (pair[0], pair[1])).filter(|(from, to)| from < to) {
        let middle = (from + to) / 2.0;
        let offset = away_from(cuboid, start + motion * middle);
        let speed = DVec3::select(offset.cmpeq(DVec3::ZERO), DVec3::ZERO, motion);
        let closest =
            if speed == DVec3::ZERO { from } else { middle - offset.dot(speed) / speed.length_squared() };
        let distance_at = |time: f64| (offset + speed * (time - middle)).length();
        let least = distance_at(closest.clamp(from, to));
        if first.is_none() && least <= radius {
            let half_chord = (radius.powi(2) - distance_at(closest).powi(2)).max(0.0).sqrt();
            first = Some(if speed == DVec3::ZERO {
                from
            } else {
                (closest - half_chord / speed.length()).clamp(from, to)
            });
        }
        if least < radius - GRAZE {
            let time = first?;
            return Some((time, away_from(cuboid, start + motion * time).try_normalize()?));
        }
    }
    None
}
