//! The solids that one question is about, as pieces that a sphere or a capsule can be swept against.

use glam::{DMat3, DVec3, IVec3};
use maquette_core::Bounds;
use maquette_scene::Scene;
use maquette_voxel::Sphere;

use crate::{
    pieces::{Capsule, GRAZE, Gap, Piece},
    pose::{bounds_of, ours, rounding_at, theirs},
    solids::{Role, Solid, SolidId, Solids},
};

const MOST_PUSHES: usize = 8;
/// Blocks' boxes end on sixteenths, so steps of this length miss no gap between them.
const DIG_STEP: f64 = 1.0 / 16.0;

#[derive(Clone, Copy, Debug)]
pub struct Touch {
    /// How much of the motion comes before it, from 0 to 1.
    pub fraction: f64,
    /// Towards what touched.
    pub normal: DVec3,
    pub point: DVec3,
    pub solid: SolidId,
    pub block: Option<IVec3>,
}

#[derive(Clone, Copy)]
pub struct Space<'a> {
    pub scene: &'a Scene,
    pub solids: &'a Solids,
    pub counts: &'a dyn Fn(&Solid) -> bool,
}

/// A box on its way.
#[derive(Clone, Copy)]
pub struct Way {
    pub start: DVec3,
    pub reach: DVec3,
    pub motion: DVec3,
}

impl Way {
    pub fn crosses(&self, [min, max]: [DVec3; 2]) -> bool {
        let (min, max) = (min - self.reach - self.start, max + self.reach - self.start);
        let (mut enter, mut leave) = (0.0_f64, 1.0_f64);
        for axis in 0..3 {
            if self.motion[axis] != 0.0 {
                let (a, b) = (min[axis] / self.motion[axis], max[axis] / self.motion[axis]);
                (enter, leave) = (enter.max(a.min(b)), leave.min(a.max(b)));
            } else if min[axis] > 0.0 || max[axis] < 0.0 {
                return false;
            }
        }
        enter <= leave
    }

    fn crosses_bounds(&self, bounds: &Bounds) -> bool {
        self.crosses([bounds.min, bounds.max].map(|corner| corner.as_dvec3()))
    }
}

impl<'a> Space<'a> {
    pub fn along(&self, way: Way) -> impl Iterator<Item = (SolidId, &'a Solid)> + use<'a> {
        let Self { solids, counts, .. } = *self;
        let found = solids.search(|bounds| way.crosses_bounds(bounds)).into_iter();
        found.map(move |id| (id, &solids[id])).filter(move |(_, solid)| counts(solid))
    }

    /// Offers the pieces of a solid that a capsule may meet. `visit` answers with the fraction at which it does.
    fn pieces(
        &self,
        solid: &Solid,
        capsule: &Capsule,
        motion: DVec3,
        mut visit: impl FnMut(&Piece, Option<IVec3>) -> Option<f64>,
    ) {
        let Some(form) = &solid.form else {
            let Some(blocks) = solid.blocks(self.scene) else { return };
            let (axes, origin) = blocks.frame();
            return blocks.boxes_along(
                capsule.center,
                capsule.reach(&axes) + GRAZE,
                motion,
                |block, corners| visit(&Piece::Box { axes, origin, corners }, Some(block)),
            );
        };
        let pose = solid.pose.exact();
        let (axes, origin) = (pose.matrix3, pose.translation);
        if let Some(surface) = form.surface() {
            let [start, motion] = [capsule.center - origin, motion].map(|vector| axes.transpose() * vector);
            let way = Way { start, reach: capsule.reach(&axes) + GRAZE, motion };
            for index in surface.bvh().leaves(|node| way.crosses_bounds(&bounds_of(&node.aabb()))) {
                let triangle = surface.triangle(index);
                let corners =
                    [triangle.a, triangle.b, triangle.c].map(|at| pose.transform_point3(ours(at).as_dvec3()));
                visit(&Piece::Triangle(corners), None);
            }
        } else if let Some((half, radius)) = form.round() {
            visit(
                &Piece::Capsule(Capsule {
                    center: origin,
                    half: axes.y_axis * f64::from(half),
                    radius: radius.into(),
                }),
                None,
            );
        } else if let Some(cuboid) = form.shape.as_cuboid() {
            let half = ours(cuboid.half_extents).as_dvec3();
            visit(&Piece::Box { axes, origin, corners: [-half, half] }, None);
        }
    }

    /// The first touch along `motion`. What the capsule overlaps already stops only motion further in.
    pub fn sweep(&self, capsule: &Capsule, motion: DVec3) -> Option<Touch> {
        if !motion.length().is_normal() {
            return None;
        }
        let mut first: Option<Touch> = None;
        let mut offer = |touch: Touch| {
            first = first.filter(|first| first.fraction <= touch.fraction).or(Some(touch));
            touch.fraction
        };
        let way = Way { start: capsule.center, reach: capsule.reach(&DMat3::IDENTITY), motion };
        for (id, solid) in self.along(way) {
            if let Some(blocks) = solid.blocks(self.scene).filter(|_| capsule.half == DVec3::ZERO) {
                // The voxel crate has this case in closed form.
                let sphere = Sphere { center: capsule.center, radius: capsule.radius };
                if let Some(it) = maquette_voxel::Solids([blocks]).sweep_sphere(sphere, motion) {
                    let point = sphere.center + motion * it.fraction - it.normal * sphere.radius;
                    offer(Touch {
                        fraction: it.fraction,
                        normal: it.normal,
                        point,
                        solid: id,
                        block: Some(it.block),
                    });
                }
                continue;
            }
            self.pieces(solid, capsule, motion, |piece, block| {
                let (fraction, Gap { normal, point, .. }) = piece.meet(capsule, motion)?;
                Some(offer(Touch { fraction, normal, point, solid: id, block }))
            });
        }
        first
    }

    /// Visits each piece within `margin` of the capsule, with its distance.
    pub fn near(&self, capsule: &Capsule, margin: f64, mut visit: impl FnMut(Touch, f64)) {
        let wider = Capsule { radius: capsule.radius + margin, ..*capsule };
        let way = Way { start: capsule.center, reach: wider.reach(&DMat3::IDENTITY), motion: DVec3::ZERO };
        for (id, solid) in self.along(way) {
            let touch = |normal, point, block| Touch { fraction: 0.0, normal, point, solid: id, block };
            if solid.holds(capsule.center) {
                visit(touch(DVec3::ZERO, capsule.center, None), -capsule.radius);
                continue;
            }
            self.pieces(solid, &wider, DVec3::ZERO, |piece, block| {
                let Gap { distance, normal, point } = piece.gap(capsule);
                if distance <= margin {
                    visit(touch(normal, point, block), distance);
                }
                None
            });
        }
    }

    /// The centre, pushed out of what the capsule overlaps. One that is buried looks `farthest` metres for room.
    pub fn free(&self, mut capsule: Capsule, farthest: f64) -> DVec3 {
        let mut has_dug = false;
        for _ in 0..MOST_PUSHES {
            let mut deepest: Option<(Touch, f64)> = None;
            self.near(&capsule, 0.0, |touch, distance| {
                if distance < deepest.map_or(-GRAZE, |(_, deepest)| deepest) {
                    deepest = Some((touch, distance));
                }
            });
            let Some((touch, distance)) = deepest else { break };
            if touch.normal == DVec3::ZERO {
                let dug = (!std::mem::replace(&mut has_dug, true))
                    .then(|| self.dig_out(&capsule, touch.solid, farthest))
                    .flatten();
                let Some(center) = dug else { break };
                capsule.center = center;
                continue;
            }
            // In a gap too small for the capsule, its middle must still not be pushed through the other side.
            let (push, core) =
                (touch.normal * -distance, ((capsule.radius + distance) / 2.0).max(4.0 * GRAZE));
            let blocked = self.sweep(&Capsule { radius: core, ..capsule }, push);
            capsule.center += push * blocked.map_or(1.0, |touch| touch.fraction);
        }
        capsule.center
    }

    /// The nearest place where the capsule's line is in nothing: above it, or out of a collider also beside it.
    fn dig_out(&self, capsule: &Capsule, buried_in: SolidId, farthest: f64) -> Option<DVec3> {
        let ways = [DVec3::Y, DVec3::X, DVec3::NEG_X, DVec3::Z, DVec3::NEG_Z];
        let ways = &ways[..if self.solids[buried_in].recipe.role == Role::Blocks { 1 } else { 5 }];
        let bottom = capsule.center.y - capsule.half.y;
        let base = capsule.center + DVec3::Y * (((bottom / DIG_STEP).floor() + 0.5) * DIG_STEP - bottom);
        let line = |center| Capsule { center, radius: 4.0 * GRAZE, ..*capsule };
        // The steps grow with the distance, so that being deep inside something vast costs little.
        let distances =
            std::iter::successors(Some(0.0_f64), |far| Some(far + DIG_STEP * (far / 2.0).ceil().max(1.0)));
        let mut offsets = distances
            .take_while(|&far| far <= farthest)
            .flat_map(|far| ways.iter().map(move |way| way * far));
        let offset = offsets.find(|offset| {
            let mut is_clear = true;
            self.near(&line(base + offset), 0.0, |_, _| is_clear = false);
            is_clear
        })?;
        let overshoot =
            self.sweep(&line(base + offset), -offset).map_or(0.0, |touch| touch.fraction * offset.length());
        Some(base + offset - offset.normalize_or_zero() * (overshoot - DIG_STEP / 2.0).max(0.0))
    }
}

/// Metres of gap across which a character still touches a thing: its position is rounded after each move.
pub fn skin_at(place: DVec3) -> f64 {
    1e-3 + f64::from(rounding_at(place.as_vec3()))
}

impl Solid {
    /// Whether a point is inside a convex hull, of which only the surface has pieces.
    pub fn holds(&self, point: DVec3) -> bool {
        let Some(hull) = self.form.as_ref().and_then(|form| form.shape.as_convex_polyhedron()) else {
            return false;
        };
        let point = theirs(self.pose.exact().inverse().transform_point3(point).as_vec3());
        hull.faces().iter().all(|face| {
            let corner = hull.vertices_adj_to_face()[face.first_vertex_or_edge as usize];
            (point - hull.points()[corner as usize]).dot(face.normal) < 0.0
        })
    }
}
