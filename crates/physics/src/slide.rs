//! How a character gets where it is going: sliding, walking up slopes and steps, and keeping to the ground.
//!
//! In the air it only slides. On the ground it goes in short strides, each along and then down, so that one long
//! move follows stairs and slopes as many short ones would.

use glam::DVec3;

use crate::{
    Few,
    pieces::{Capsule, GRAZE},
    solids::SolidId,
    space::{Space, Touch, skin_at},
};

const MOST_SLIDES: usize = 8;
const MOST_STRIDES: f64 = 256.0;

pub struct Gait<'a> {
    pub space: Space<'a>,
    pub capsule: Capsule,
    /// The least `y` of a normal that can be stood on.
    pub level: f64,
    pub step_height: f64,
    pub snap: f64,
    /// Whether a solid is pushed rather than stepped on.
    pub gives_way: &'a dyn Fn(SolidId) -> bool,
}

#[derive(Clone, Default)]
pub struct Trail {
    pub center: DVec3,
    /// Each place from which it went on in a line.
    pub corners: Few<DVec3>,
    pub touches: Few<Touch>,
}

impl Trail {
    pub fn from(center: DVec3) -> Self {
        Self { center, ..Self::default() }
    }

    fn go(&mut self, motion: DVec3) {
        if motion != DVec3::ZERO {
            self.corners.push(self.center);
            self.center += motion;
        }
    }

    fn append(&mut self, mut more: Self) {
        self.center = more.center;
        self.corners.append(&mut more.corners);
        self.touches.append(&mut more.touches);
    }
}

impl Gait<'_> {
    pub fn is_level(&self, normal: DVec3) -> bool {
        normal.y >= self.level
    }

    fn sweep(&self, from: DVec3, motion: DVec3) -> Option<Touch> {
        self.space.sweep(&self.capsule.at(from), motion)
    }

    /// Goes by `motion`, and returns what the character then stands on. `was_grounded` lets it stay on the edge of
    /// a stair.
    pub fn walk(&self, trail: &mut Trail, motion: DVec3, was_grounded: bool) -> Option<Touch> {
        if motion.y > 0.0 {
            self.slide(trail, motion);
            let has_landed = trail.touches.iter().any(|touch| self.is_level(touch.normal));
            return has_landed.then(|| self.footing(trail.center, false)).flatten();
        }
        let strides = match self.step_height.max(self.snap) {
            0.0 => 1.0,
            _ => (motion.with_y(0.0).length() / (self.capsule.radius / 4.0)).ceil().clamp(1.0, MOST_STRIDES),
        };
        let mut footing = self.footing(trail.center, was_grounded);
        for stride in 0..strides as u32 {
            let Some(ground) = footing else {
                self.slide(trail, motion * (1.0 - f64::from(stride) / strides));
                return self.footing(trail.center, false);
            };
            footing = self.stride(trail, motion / strides, &ground);
        }
        footing
    }

    fn stride(&self, trail: &mut Trail, motion: DVec3, ground: &Touch) -> Option<Touch> {
        let (start, along) = (trail.center, motion.with_y(0.0));
        let mut plain = Trail::from(start);
        self.slide(&mut plain, along);
        let is_blocked = plain.touches.iter().any(|touch| !self.is_level(touch.normal));
        if is_blocked && let Some((stepped, landing)) = self.step(start, along, ground, plain.center) {
            trail.append(stepped);
            return Some(landing);
        }
        trail.append(plain);

        let down = DVec3::NEG_Y * (self.snap + (trail.center.y - start.y).max(0.0) + skin_at(start));
        if let Some(below) = self.sweep(trail.center, down) {
            let drop = down * below.fraction;
            let landing = Some(below).filter(|it| self.is_level(it.normal));
            if let Some(landing) = landing.or_else(|| self.footing(trail.center + drop, true)) {
                trail.go(drop);
                return Some(landing);
            }
        }
        self.slide(trail, DVec3::Y * motion.y);
        self.footing(trail.center, false)
    }

    pub fn slide(&self, trail: &mut Trail, mut wanted: DVec3) {
        let (mut motion, mut previous) = (wanted, None::<DVec3>);
        for _ in 0..MOST_SLIDES {
            let Some(touch) = self.sweep(trail.center, motion) else { return trail.go(motion) };
            trail.go(motion * touch.fraction);
            trail.touches.push(touch);
            let (mut rest, normal) = (motion * (1.0 - touch.fraction), touch.normal);
            let is_on_ground = self.is_level(normal) || previous.is_some_and(|other| self.is_level(other));
            if is_on_ground && wanted.y <= 0.0 {
                // The ground takes all of a fall, so that nothing creeps down a slope.
                (wanted.y, rest.y) = (0.0, 0.0);
            }
            motion = self.deflect(rest, normal);
            if let Some(other) = previous.filter(|other| motion.dot(*other) < 0.0) {
                let crease = normal.cross(other).try_normalize();
                motion = crease.map_or(motion, |crease| rest.project_onto_normalized(crease));
                if !is_on_ground && motion.y > rest.y.max(0.0) + GRAZE {
                    return;
                }
            }
            // Turning back would make it shake in a corner.
            if motion.dot(wanted) <= 0.0 {
                return;
            }
            previous = Some(normal);
        }
    }

    /// What is left of a motion along a surface. Level ground costs no headway, and a steep slope gives no height.
    fn deflect(&self, rest: DVec3, normal: DVec3) -> DVec3 {
        if self.is_level(normal) {
            return rest.with_y(-normal.dot(rest.with_y(0.0)) / normal.y);
        }
        let (plain, highest, outward) =
            (rest.reject_from_normalized(normal), rest.y.max(0.0), normal.with_y(0.0));
        if normal.y <= 0.0 || plain.y <= highest {
            return plain;
        }
        let capped = rest.with_y(highest);
        capped - outward * (capped.dot(normal) / outward.length_squared())
    }

    /// Up, along and down again, if that gets further than sliding did and ends on a ledge that is low enough.
    fn step(&self, start: DVec3, along: DVec3, ground: &Touch, slid_to: DVec3) -> Option<(Trail, Touch)> {
        let (mut trail, lift) =
            (Trail::from(start), Some(DVec3::Y * self.step_height).filter(|lift| lift.y > 0.0)?);
        trail.go(lift * self.sweep(start, lift).map_or(1.0, |touch| touch.fraction));
        self.slide(&mut trail, along);
        let fall = DVec3::Y * (start.y - trail.center.y - skin_at(start));
        let landing = self.sweep(trail.center, fall)?;
        let end = trail.center + fall * landing.fraction;
        let gains = (end - slid_to).dot(along) > GRAZE * along.length();
        // Measured between the points that are stood on, so a character that is partway up goes no higher.
        let is_low = landing.point.y <= ground.point.y + self.step_height + skin_at(start);
        let holds = || self.is_level(landing.normal) || self.is_stair(&landing, end);
        (gains && is_low && !(self.gives_way)(landing.solid) && holds()).then(|| {
            // It was never really up there, as far as triggers go.
            (Trail { center: end, corners: smallvec::smallvec![start], touches: trail.touches }, landing)
        })
    }

    /// What the character would stand on at a place.
    fn footing(&self, center: DVec3, takes_stairs: bool) -> Option<Touch> {
        let mut under = Few::new();
        self.space.near(&self.capsule.at(center), skin_at(center), |touch, _| {
            under.extend((touch.normal.y > 1e-3).then_some(touch))
        });
        under.sort_by(|a, b| b.normal.y.total_cmp(&a.normal.y));
        let best = *under.first()?;
        // Steep sides that face each other hold it up as well as a floor does.
        let is_wedged = |other: &Touch| self.is_level((best.normal + other.normal).normalize());
        if under.iter().any(is_wedged) {
            return Some(best);
        }
        under.into_iter().find(|touch| takes_stairs && self.is_stair(touch, center))
    }

    /// Whether a steep touch is on the edge of something level, with a floor within a step below the feet.
    fn is_stair(&self, touch: &Touch, center: DVec3) -> bool {
        let Capsule { half, radius, .. } = self.capsule;
        let probe = |from, size: f64, depth: f64| {
            self.space.sweep(&Capsule::sphere(from, size), DVec3::NEG_Y * depth)
        };
        let (inward, grade) =
            (-touch.normal.with_y(0.0).normalize_or_zero(), (self.level.powi(-2) - 1.0).sqrt().min(4.0));
        // Far enough in to get past a bevel, or else near enough to find a rail.
        let has_level_top = [radius / 8.0, radius / 64.0].into_iter().any(|inset| {
            let above = inset * (grade + 1.0);
            let top = probe(touch.point + inward * inset + DVec3::Y * above, inset / 4.0, above + inset);
            top.is_some_and(|top| top.fraction > 0.0 && self.is_level(top.normal))
        });
        let reach = self.step_height.max(self.snap);
        reach > 0.0 && has_level_top && probe(center - half, radius / 16.0, radius + reach).is_some()
    }
}
