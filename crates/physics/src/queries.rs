//! Rays, shape casts and overlaps against what is solid.

use glam::{DMat3, DVec3, IVec3, Mat3, Quat, Vec3};
use maquette_core::{Handle, Ray};
use maquette_format::{Collider, ColliderShape, Problem, Result, property::Property};
use maquette_scene::{Hit, Node, Scene};
use rapier3d::parry::{
    query,
    shape::{Cuboid, Shape},
};

use crate::{
    FARTHEST, Physics,
    events::is_at_or_below,
    forces::checked,
    forms::Form,
    pieces::Capsule,
    pose::{Pose, ours, rounding_at, theirs},
    solids::Solid,
    space::{Space, Touch, Way},
};

/// What a cast or an overlap may find. By default, all that is solid.
///
/// ```
/// # use maquette::{glam::*, *};
/// # let mut engine = Engine::new();
/// # let scene = engine.scene();
/// let me = scene.spawn(NodeDesc::new().collider(Collider::sphere(1.0)))?;
/// let reach = Collider::sphere(2.0);
/// let others = engine.physics().overlap(&reach, Vec3::ZERO, Quat::IDENTITY, &Query::new().ignore(me))?;
/// assert!(others.is_empty());
/// # Ok::<(), Problem>(())
/// ```
#[derive(Clone, Default, Debug)]
pub struct Query {
    layers: Option<Vec<String>>,
    ignored: Vec<Handle<Node>>,
    triggers: bool,
}

impl Query {
    /// Finds all that is solid.
    pub fn new() -> Self {
        Self::default()
    }

    /// Finds only what is on one of these layers.
    #[must_use]
    pub fn layers(mut self, layers: &[&str]) -> Self {
        self.layers = Some(layers.iter().map(|&layer| layer.into()).collect());
        self
    }

    /// Leaves out a node and all below it. It can be called for several.
    #[must_use]
    pub fn ignore(mut self, node: Handle<Node>) -> Self {
        self.ignored.push(node);
        self
    }

    /// Whether triggers are found too.
    #[must_use]
    pub fn triggers(mut self, triggers: bool) -> Self {
        self.triggers = triggers;
        self
    }
}

/// A shape that a question is asked with, in its place.
enum Probe {
    Round(Capsule),
    Box(Pose, Cuboid),
}

impl Probe {
    fn new(shape: &Collider, position: Vec3, rotation: Quat) -> Result<Self> {
        shape.check().map_err(|misfit| misfit.under("shape"))?;
        rotation.check().map_err(|misfit| misfit.under("rotation"))?;
        let rotation = rotation.normalize();
        let pose = Pose { position: checked("position", position)? + rotation * shape.center, rotation };
        let round = Form::primitive(shape, &Mat3::IDENTITY).and_then(|form| form.round());
        match (shape.shape, round) {
            (ColliderShape::Box, _) => Ok(Self::Box(pose, Cuboid::new(theirs(shape.size / 2.0)))),
            (ColliderShape::Sphere | ColliderShape::Capsule, Some((half, radius))) => {
                let half = (rotation * Vec3::Y * half).as_dvec3();
                Ok(Self::Round(Capsule { center: pose.position.as_dvec3(), half, radius: radius.into() }))
            }
            (other, _) => Err(Problem::invalid(
                format!("a query cannot have the shape {:?}", other.as_str()),
                "use a box, a sphere or a capsule",
            )),
        }
    }
}

fn way_of_box(pose: Pose, cuboid: &Cuboid, axes: &DMat3, motion: DVec3) -> Way {
    let reach = (axes.transpose() * pose.exact().matrix3).abs() * ours(cuboid.half_extents).as_dvec3();
    Way { start: pose.position.as_dvec3(), reach, motion }
}

/// Offers the shapes of a solid that a box on its way may meet, posed as seen from the box's start, where `f32` is
/// finest. `visit` answers with the fraction of the motion at which it does.
fn for_each_shape(
    scene: &Scene,
    solid: &Solid,
    way_along: impl Fn(&DMat3) -> Way,
    mut visit: impl FnMut(Pose, &dyn Shape, Option<IVec3>) -> Option<f64>,
) {
    if let Some(form) = &solid.form {
        let position = solid.pose.position - way_along(&DMat3::IDENTITY).start.as_vec3();
        visit(Pose { position, ..solid.pose }, &*form.shape, None);
    } else if let Some(blocks) = solid.blocks(scene) {
        let (axes, origin) = blocks.frame();
        let Way { start, reach, motion } = way_along(&axes);
        blocks.boxes_along(start, reach, motion, |block, [min, max]| {
            let position = (origin + axes * (min + max) / 2.0 - start).as_vec3();
            visit(
                Pose { position, ..solid.pose },
                &Cuboid::new(theirs((max - min).as_vec3() / 2.0)),
                Some(block),
            )
        });
    }
}

/// The distance and the normal at which a ray from the origin enters a shape. It misses one that it starts in.
fn enter(shape: &dyn Shape, pose: Pose, direction: Vec3, limit: f32) -> Option<(f32, Vec3)> {
    let cast = |back: f32| {
        let ray = query::Ray::new(theirs(direction * -back), theirs(direction));
        shape.cast_ray_and_get_normal(&pose.to_rapier(), &ray, limit + back, true)
    };
    let mut hit = cast(0.0)?;
    let distance = hit.time_of_impact;
    if distance == 0.0 {
        // On the surface and heading in, it is outside a little earlier.
        hit = cast(1e-5 + 4.0 * rounding_at(pose.position)).filter(|hit| hit.time_of_impact > 0.0)?;
    }
    let normal = ours(hit.normal).normalize_or(-direction);
    Some((distance, if normal.dot(direction) > 0.0 { -normal } else { normal }))
}

fn nearer(first: &mut Option<Touch>, touch: Touch) -> Option<f64> {
    *first = first.filter(|first| first.fraction <= touch.fraction).or(Some(touch));
    Some(touch.fraction)
}

impl Space<'_> {
    fn cast_ray(&self, start: DVec3, direction: Vec3, length: f32) -> Option<Touch> {
        let way = Way { start, reach: DVec3::splat(1e-6), motion: direction.as_dvec3() * f64::from(length) };
        let mut first = None;
        for (id, solid) in self.along(way).filter(|(_, solid)| !solid.holds(start)) {
            for_each_shape(
                self.scene,
                solid,
                |_| way,
                |pose, shape, block| {
                    // A hull's triangles give its faces' own normals.
                    let shape = solid
                        .form
                        .as_ref()
                        .and_then(|form| form.surface())
                        .map_or(shape, |it| it as &dyn Shape);
                    let (distance, normal) = enter(shape, pose, direction, length)?;
                    let fraction = f64::from(distance) / f64::from(length);
                    nearer(
                        &mut first,
                        Touch {
                            fraction,
                            normal: normal.as_dvec3(),
                            point: start + way.motion * fraction,
                            solid: id,
                            block,
                        },
                    )
                },
            );
        }
        first
    }

    fn cast_box(&self, pose: Pose, cuboid: &Cuboid, motion: Vec3) -> Option<Touch> {
        let way_along = |axes: &DMat3| way_of_box(pose, cuboid, axes, motion.as_dvec3());
        let (start, length, direction) =
            (Pose { position: Vec3::ZERO, ..pose }.to_rapier(), motion.length(), motion.try_normalize()?);
        let options = query::ShapeCastOptions {
            stop_at_penetration: false,
            ..query::ShapeCastOptions::with_max_time_of_impact(length)
        };
        let mut first = None;
        for (id, solid) in self.along(way_along(&DMat3::IDENTITY)) {
            for_each_shape(self.scene, solid, way_along, |other, shape, block| {
                let other = other.to_rapier();
                let hit = query::cast_shapes(
                    &other,
                    theirs(Vec3::ZERO),
                    shape,
                    &start,
                    theirs(direction),
                    cuboid,
                    options,
                );
                let hit = hit.ok()??.transform1_by(&other);
                let (normal, point) =
                    (ours(hit.normal1).normalize_or(-direction), pose.position + ours(hit.witness1));
                let fraction = f64::from(hit.time_of_impact / length);
                nearer(
                    &mut first,
                    Touch { fraction, normal: normal.as_dvec3(), point: point.as_dvec3(), solid: id, block },
                )
            });
        }
        first
    }

    fn hit(&self, touch: &Touch, length: f32) -> Hit {
        let (solid, distance) = (&self.solids[touch.solid], (touch.fraction * f64::from(length)) as f32);
        let mut hit = Hit::new(
            [solid.owner(), solid.recipe.node],
            touch.point.as_vec3(),
            touch.normal.as_vec3(),
            distance,
        );
        hit.block = touch.block;
        hit.face = solid.blocks(self.scene).map(|blocks| {
            let inside = blocks.frame().0.transpose() * touch.normal;
            let axis = inside.abs().max_position();
            IVec3::AXES[axis] * inside[axis].signum() as i32
        });
        hit
    }
}

impl Physics<'_> {
    fn ask<T>(&self, query: &Query, question: impl FnOnce(Space) -> T) -> T {
        let (scene, layers) = (&*self.scene, self.simulation.layers.seeking(query.layers.as_deref()));
        let counts = |solid: &Solid| {
            let is_ignored =
                || query.ignored.iter().any(|&root| is_at_or_below(scene, solid.recipe.node, root));
            solid.groups.layer & layers != 0 && (query.triggers || !solid.is_trigger()) && !is_ignored()
        };
        question(Space { scene, solids: &self.simulation.solids, counts: &counts })
    }

    /// The first collider, solid block or character along a ray within `max_distance` metres, which may be infinite.
    /// It passes out of one that it starts in. The hit's `node` is the body, if the collider is part of one, and its
    /// `part` the collider's own node.
    pub fn raycast(&self, ray: Ray, max_distance: f32, query: &Query) -> Result<Option<Hit>> {
        let (origin, direction) = (checked("origin", ray.origin)?, checked("direction", ray.direction)?);
        if max_distance.is_nan() {
            return Err(Problem::invalid("the ray's distance is not a number", "give it a length in metres"));
        }
        let length = max_distance.min(4.0 * FARTHEST);
        let Some(direction) = direction.try_normalize().filter(|_| length > 0.0) else { return Ok(None) };
        Ok(self.ask(query, |space| {
            space.cast_ray(origin.as_dvec3(), direction, length).map(|it| space.hit(&it, length))
        }))
    }

    /// The first thing that a box, a sphere or a capsule would touch if it were moved by `motion`. The hit's
    /// `distance` is how far it would get, and its `position` is on the thing. What it overlaps from the start stops
    /// only motion further in.
    pub fn shape_cast(
        &self,
        shape: &Collider,
        position: Vec3,
        rotation: Quat,
        motion: Vec3,
        query: &Query,
    ) -> Result<Option<Hit>> {
        let (probe, motion) = (Probe::new(shape, position, rotation)?, checked("motion", motion)?);
        Ok(self.ask(query, |space| {
            let touch = match &probe {
                Probe::Round(capsule) => space.sweep(capsule, motion.as_dvec3()),
                Probe::Box(pose, cuboid) => space.cast_box(*pose, cuboid, motion),
            };
            touch.map(|touch| space.hit(&touch, motion.length()))
        }))
    }

    /// The bodies, other colliders, voxel worlds and characters that a box, a sphere or a capsule overlaps: each
    /// once, in a fixed order.
    pub fn overlap(
        &self,
        shape: &Collider,
        position: Vec3,
        rotation: Quat,
        query: &Query,
    ) -> Result<Vec<Handle<Node>>> {
        let (probe, mut found) = (Probe::new(shape, position, rotation)?, Vec::new());
        let mut note = |node| found.extend((found.last() != Some(&node)).then_some(node));
        self.ask(query, |space| match &probe {
            Probe::Round(capsule) => {
                space.near(capsule, 0.0, |touch, _| note(space.solids[touch.solid].owner()))
            }
            Probe::Box(pose, cuboid) => {
                let way_along = |axes: &DMat3| way_of_box(*pose, cuboid, axes, DVec3::ZERO);
                let own = Pose { position: Vec3::ZERO, ..*pose }.to_rapier();
                for (_, solid) in space.along(way_along(&DMat3::IDENTITY)) {
                    for_each_shape(space.scene, solid, way_along, |other, shape, _| {
                        let test = query::intersection_test(&own, cuboid, &other.to_rapier(), shape);
                        test.is_ok_and(|test| test.intersecting).then(|| note(solid.owner())).map(|()| 0.0)
                    });
                }
            }
        });
        found.sort_unstable_by_key(|node| node.slot());
        found.dedup();
        Ok(found)
    }
}
