//! A sphere that moves through blocks and slides along them.
//!
//! The distance from a moving point to a box is convex in time, so its first contact is found exactly, at any
//! speed. A box counts only if the sphere would sink into it by more than `GRAZE`. One that is level with the floor
//! under the sphere never is, which is why seams catch nothing.

use glam::{DVec3, IVec3};

use crate::{BlockBox, BlockId, Cuboid, World, cell_index, ray::Path};

/// Above the rounding of an `f64` at 33 million, and far below anything that can be seen.
const GRAZE: f64 = 1e-7;
/// A long sweep gathers boxes this many blocks at a time, and ends at the first stretch with a contact.
const STRETCH: f64 = 4.0;
const MOST_SLIDES: usize = 8;
const MOST_PUSHES: usize = 8;
/// How far a sphere that is buried looks upward for room.
const LONGEST_CLIMB: i32 = 4096;
/// The least `y` of a normal that can be stood on: a slope of 50°.
const GROUND: f64 = 0.64;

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
}

/// Where a move ended.
#[derive(Clone, Copy, PartialEq, Debug)]
pub struct Slide {
    pub center: DVec3,
    /// The last contact with something that can be stood on.
    pub ground: Option<Contact>,
    /// The last contact with anything else.
    pub obstacle: Option<Contact>,
}

impl Sphere {
    fn is_usable(&self) -> bool {
        self.center.is_finite() && self.radius.is_finite() && self.radius > 2.0 * GRAZE
    }

    fn at(self, center: DVec3) -> Self {
        Self { center, ..self }
    }
}

impl World {
    /// Visits the collision boxes of all blocks that may reach into the space between two corners.
    fn for_each_box(&self, min: DVec3, max: DVec3, mut visit: impl FnMut(IVec3, Cuboid)) {
        let overhang = DVec3::Y * f64::from(Cuboid::TALLEST - 16) / 16.0;
        let wanted = BlockBox { min: (min - overhang).floor().as_ivec3(), max: max.floor().as_ivec3() };
        let Some(wanted) = self.chunk_bounds().and_then(|bounds| bounds.blocks().intersection(wanted)) else {
            return;
        };
        for (chunk, brick) in wanted.chunks().iter().filter_map(|chunk| Some((chunk, self.brick(chunk)?))) {
            for block in
                BlockBox::at(chunk).blocks().intersection(wanted).into_iter().flat_map(BlockBox::iter)
            {
                let id = brick.get(cell_index(block));
                if id != BlockId::AIR {
                    self.variant(id, block).collision.iter().for_each(|&cuboid| visit(block, cuboid));
                }
            }
        }
    }

    /// The first contact along `motion`. A block that the sphere already overlaps stops only motion further in.
    pub fn sweep_sphere(&self, sphere: Sphere, motion: DVec3) -> Option<Contact> {
        let (Sphere { center, radius }, length) = (sphere, motion.length());
        if !(sphere.is_usable() && length.is_normal()) {
            return None;
        }
        let (bounds, margin) = (self.chunk_bounds()?.blocks(), radius + 1.0);
        let path = Path { origin: center, direction: motion };
        let (enter, _, leave) =
            path.span(bounds.min.as_dvec3() - margin, bounds.max.as_dvec3() + 1.0 + margin)?;
        let (start, end) = (enter.max(0.0), leave.min(1.0));
        let stretches = ((end - start) * length / STRETCH.max(radius)).ceil().max(1.0);
        let mut first: Option<Contact> = None;
        for stretch in (0..stretches as u32).take_while(|_| start <= end).map(f64::from) {
            let [from, to] = [stretch, stretch + 1.0].map(|part| start + (end - start) * part / stretches);
            let (a, b) = (center + motion * from, center + motion * to);
            self.for_each_box(a.min(b) - radius, a.max(b) + radius, |block, cuboid| {
                if let Some((fraction, normal)) = touch(center - block.as_dvec3(), radius, motion, cuboid)
                    && first.is_none_or(|first| fraction < first.fraction)
                {
                    first = Some(Contact { fraction, normal, block });
                }
            });
            if first.is_some_and(|first| first.fraction <= to) {
                break;
            }
        }
        first
    }

    /// The way from the nearest solid point to the centre, if the sphere overlaps it.
    fn deepest_overlap(&self, Sphere { center, radius }: Sphere) -> Option<DVec3> {
        let mut nearest: Option<DVec3> = None;
        self.for_each_box(center - radius, center + radius, |block, cuboid| {
            let away = away_from(cuboid, center - block.as_dvec3());
            if away.length() < nearest.map_or(radius - GRAZE, DVec3::length) {
                nearest = Some(away);
            }
        });
        nearest
    }

    pub fn overlaps_sphere(&self, sphere: Sphere) -> bool {
        sphere.is_usable() && self.deepest_overlap(sphere).is_some()
    }

    /// The centre, pushed out of what the sphere overlaps. One whose centre is inside a block, as after a spawn in
    /// the ground, rises to the first place where it is not.
    pub fn free_sphere(&self, mut sphere: Sphere) -> DVec3 {
        if !sphere.is_usable() {
            return sphere.center;
        }
        let is_buried = |center| self.deepest_overlap(Sphere { center, radius: 4.0 * GRAZE }).is_some();
        if is_buried(sphere.center) {
            // Boxes end on sixteenths, so these heights miss no gap.
            let base = sphere.center.with_y((sphere.center.y * 16.0).floor() / 16.0 + 1.0 / 32.0);
            let mut heights = (0..LONGEST_CLIMB * 16).map(|step| base + DVec3::Y * f64::from(step) / 16.0);
            sphere.center = heights.find(|&center| !is_buried(center)).unwrap_or(sphere.center);
        }
        for _ in 0..MOST_PUSHES {
            let Some((away, normal)) =
                self.deepest_overlap(sphere).and_then(|it| Some((it, it.try_normalize()?)))
            else {
                break;
            };
            // In a gap too small for the sphere, its centre must still not be pushed through the other side.
            let (push, core) =
                (normal * sphere.radius - away, Sphere { radius: away.length() / 2.0, ..sphere });
            sphere.center += push * self.sweep_sphere(core, push).map_or(1.0, |contact| contact.fraction);
        }
        sphere.center
    }

    /// Frees the sphere, and moves it as far as it goes, sliding along what it meets. If it is on the ground, it
    /// also climbs a ledge of up to `step_height`; 0.6 takes slabs and stairs, and 0 only slides.
    pub fn move_sphere(&self, sphere: Sphere, motion: DVec3, step_height: f64) -> Slide {
        let motion = if motion.is_finite() { motion } else { DVec3::ZERO };
        let sphere = sphere.at(self.free_sphere(sphere));
        let plain = self.slide(sphere, motion);
        let may_step = step_height > 0.0 && motion.y <= 0.0 && plain.obstacle.is_some();
        may_step.then(|| self.step(sphere, motion, step_height, &plain)).flatten().unwrap_or(plain)
    }

    fn slide(&self, mut sphere: Sphere, wanted: DVec3) -> Slide {
        let (mut ground, mut obstacle, mut motion) = (None, None, wanted);
        let mut previous: Option<DVec3> = None;
        for _ in 0..MOST_SLIDES {
            let Some(contact) = self.sweep_sphere(sphere, motion) else {
                sphere.center += motion;
                break;
            };
            *(if contact.normal.y >= GROUND { &mut ground } else { &mut obstacle }) = Some(contact);
            sphere.center += motion * contact.fraction;
            let rest = motion * (1.0 - contact.fraction);
            motion = rest.reject_from_normalized(contact.normal);
            if let Some(other) = previous.filter(|other| motion.dot(*other) < 0.0) {
                let crease = contact.normal.cross(other).try_normalize();
                motion = crease.map_or(motion, |crease| rest.project_onto_normalized(crease));
            }
            // Turning back would make it shake in a corner.
            if motion.dot(wanted) <= 0.0 {
                break;
            }
            previous = Some(contact.normal);
        }
        Slide { center: sphere.center, ground, obstacle }
    }

    /// Up, along and down again, if that gets further than `plain` did and ends on a ledge that is low enough.
    fn step(&self, sphere: Sphere, motion: DVec3, height: f64, plain: &Slide) -> Option<Slide> {
        let Sphere { center, radius } = sphere;
        // The height is measured from what is under the sphere, so one that is partway up a ledge goes no higher.
        let probe = DVec3::NEG_Y * (radius + height);
        let floor = center.y
            + probe.y * self.sweep_sphere(Sphere { center, radius: radius / 16.0 }, probe)?.fraction
            - radius / 16.0;
        self.sweep_sphere(sphere, DVec3::NEG_Y * radius / 16.0)?;

        let (lift, along) = (DVec3::Y * height, motion.with_y(0.0));
        let raised = center + lift * self.sweep_sphere(sphere, lift).map_or(1.0, |contact| contact.fraction);
        let ahead = self.slide(sphere.at(raised), along);
        let fall = DVec3::Y * (center.y - ahead.center.y - GRAZE * 4.0);
        let landing = self.sweep_sphere(sphere.at(ahead.center), fall)?;
        let end = ahead.center + fall * landing.fraction;
        let ledge = end.y - landing.normal.y * radius;
        let gains = (end - plain.center).dot(along) > GRAZE * along.length();
        (gains && ledge <= floor + height + GRAZE).then_some(Slide {
            center: end,
            ground: Some(landing),
            obstacle: ahead.obstacle,
        })
    }
}

fn away_from(cuboid: Cuboid, point: DVec3) -> DVec3 {
    point - point.clamp(cuboid.min(), cuboid.max())
}

/// When a sphere that starts at `start` first touches the box, and the normal there.
fn touch(start: DVec3, radius: f64, motion: DVec3, cuboid: Cuboid) -> Option<(f64, DVec3)> {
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
        times[axis] = ((cuboid.min()[axis] - start[axis]) / motion[axis]).clamp(0.0, 1.0);
        times[axis + 3] = ((cuboid.max()[axis] - start[axis]) / motion[axis]).clamp(0.0, 1.0);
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
