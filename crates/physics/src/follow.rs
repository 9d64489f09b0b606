//! Cameras that follow a target, and keep out of walls.
//!
//! A camera is placed from its state at the start of the tick, so placing it twice in a tick gives what once does.

use glam::{DVec3, Quat, Vec2, Vec3};
use maquette_core::{Handle, rotation_from_degrees};
use maquette_format::{BodyKind, Follow, Problem, ProblemKind};
use maquette_scene::{Node, Scene};

use crate::{
    Few, Simulation,
    bodies::write_pose,
    events::is_at_or_below,
    pieces::Capsule,
    pose::Pose,
    solids::{Role, Solid, character_id},
    space::Space,
    sync::warn,
};

/// Seconds in which a camera that a wall has pushed in makes up all but 1/e of the way back out.
const RECOVERY: f32 = 0.2;
/// Of followers that follow one another and are placed in that order. It also ends a ring of them.
const LONGEST_LINE: usize = 64;

#[derive(Clone, Copy)]
struct Boom {
    pivot: Vec3,
    /// How much shorter walls have made it.
    shortened: f32,
}

pub struct Follower {
    node: Handle<Node>,
    /// At the end of the last tick, and as last placed.
    before: Option<Boom>,
    now: Option<Boom>,
    has_warned: bool,
}

fn follow_of(scene: &Scene, node: Handle<Node>) -> Option<&Follow> {
    scene.desc(node)?.follow.as_deref()
}

fn target_of(scene: &Scene, node: Handle<Node>) -> Option<Handle<Node>> {
    let target = follow_of(scene, node)?
        .target
        .as_ref()
        .map_or_else(|| scene.parent(node), |name| scene.find_from(node, name));
    target.filter(|&target| !is_at_or_below(scene, target, node))
}

fn turn_target(scene: &mut Scene, [node, target]: [Handle<Node>; 2]) {
    let Some(follow) = follow_of(scene, node).filter(|follow| follow.turn_target) else { return };
    let parent = scene.parent_transform(target).and_then(|parent| Pose::split(&parent));
    let rotation = parent.map_or(Quat::IDENTITY, |(parent, _)| parent.rotation.inverse())
        * Quat::from_rotation_y(follow.yaw.to_radians());
    if let Some(desc) = scene.desc(target).filter(|desc| !desc.rotation.abs_diff_eq(rotation, 1e-6)) {
        scene.set_pose(target, desc.position, rotation.normalize());
    }
}

/// The share of a gap that is left after some seconds.
fn left_after(seconds: f32, time_constant: f32) -> f32 {
    if time_constant > 0.0 { (-seconds / time_constant).exp() } else { 0.0 }
}

impl Simulation {
    pub(crate) fn refresh_follower(&mut self, scene: &Scene, slot: u32, node: Option<Handle<Node>>) {
        match node.filter(|&node| scene.desc(node).is_some_and(|desc| desc.follow.is_some())) {
            Some(node) if self.followers.get(&slot).is_some_and(|old| old.node == node) => {}
            Some(node) => {
                _ = self.followers.insert(slot, Follower { node, before: None, now: None, has_warned: false })
            }
            None => _ = self.followers.remove(&slot),
        }
    }

    /// Begins a tick for the cameras, and turns each by what `axis` says of its `look` action.
    pub fn look(&mut self, scene: &mut Scene, mut axis: impl FnMut(&str) -> Vec2) {
        self.sync(scene);
        for follower in self.followers.values_mut() {
            follower.before = follower.now;
            let Some(follow) = follow_of(scene, follower.node) else { continue };
            let degrees = follow.look.as_deref().map_or(Vec2::ZERO, &mut axis) * follow.look_speed;
            if degrees != Vec2::ZERO && degrees.is_finite() {
                scene.turn_follower(follower.node, degrees);
                target_of(scene, follower.node)
                    .into_iter()
                    .for_each(|it| turn_target(scene, [follower.node, it]));
            }
        }
    }

    /// Puts each node that has `follow` in its place. `seconds` have passed since [`look`](Self::look).
    pub fn follow(&mut self, scene: &mut Scene, seconds: f32) {
        self.sync(scene);
        let in_line =
            |(&slot, follower): (&u32, &Follower)| (self.followers_ahead(scene, follower.node), slot);
        let mut line = Few::from_iter(self.followers.iter().map(in_line));
        line.sort_unstable();
        for (_, slot) in line {
            let Some(follower) = self.followers.get_mut(&slot) else { continue };
            let (node, before) = (follower.node, follower.before);
            let Some(target) = target_of(scene, node) else {
                // A target that has been destroyed is no mistake: the camera stays where it is.
                if follower.now.is_none() && !std::mem::replace(&mut follower.has_warned, true) {
                    let fix =
                        "set `follow.target` to the id of a node that is not below it, or give it a parent";
                    warn(scene, node, Problem::new(ProblemKind::NotFound, "it has nothing to follow", fix));
                }
                continue;
            };
            turn_target(scene, [node, target]);
            let is_cut = scene.has_snapped(target);
            let Some((boom, pose)) = self.swing(scene, [node, target], before, seconds) else {
                continue;
            };
            write_pose(scene, node, pose);
            if is_cut || before.is_none() {
                _ = scene.snap(node);
            }
            self.followers.entry(slot).and_modify(|follower| follower.now = Some(boom));
            self.sync(scene);
        }
    }

    /// How long the line of followers is that must be placed before this one.
    fn followers_ahead(&self, scene: &Scene, node: Handle<Node>) -> usize {
        let leader = |&node: &Handle<Node>| {
            std::iter::successors(target_of(scene, node), |&node| scene.parent(node))
                .find(|it| self.followers.contains_key(&it.slot()))
        };
        std::iter::successors(Some(node), leader).take(LONGEST_LINE).count()
    }

    fn swing(
        &self,
        scene: &Scene,
        [node, target]: [Handle<Node>; 2],
        before: Option<Boom>,
        seconds: f32,
    ) -> Option<(Boom, Pose)> {
        let follow = follow_of(scene, node)?;
        let origin = scene.world_position(target).filter(|at| at.abs().max_element() <= crate::FARTHEST)?;
        let aim = origin + Quat::from_rotation_y(follow.yaw.to_radians()) * follow.offset;
        let rotation = rotation_from_degrees(Vec3::new(follow.pitch, follow.yaw, 0.0));

        // What darts about would make the view jump, so only walls count.
        let (layers, body) =
            (self.layers.seeking(follow.mask.as_deref()), self.carrier(scene, target).map(|it| it.node));
        let is_wall = |solid: &Solid| {
            let is_still = solid.kind() != BodyKind::Dynamic && solid.recipe.role != Role::Character;
            let is_own = || {
                [node, body.unwrap_or(target)]
                    .iter()
                    .any(|&root| is_at_or_below(scene, solid.recipe.node, root))
            };
            follow.radius > 0.0
                && is_still
                && !solid.is_trigger()
                && solid.groups.layer & layers != 0
                && !is_own()
        };
        let space = Space { scene, solids: &self.solids, counts: &is_wall };
        let ball = |at: DVec3| Capsule::sphere(at, f64::from(follow.radius).max(1e-4));
        let reach = |from: DVec3, to: Vec3| {
            let motion = to.as_dvec3() - from;
            from + motion * space.sweep(&ball(from), motion).map_or(1.0, |touch| touch.fraction)
        };
        // A character's middle is known to be in the open. Another target's origin may be at its feet.
        let is_character = self.solids.get(character_id(target.slot())).is_some();
        let clear = reach(
            space.free(ball(if is_character { origin } else { aim }.as_dvec3()), follow.radius.into()),
            aim,
        );
        let lagging = before.map_or(aim, |before| aim.lerp(before.pivot, left_after(seconds, follow.lag)));
        let pivot = if lagging == aim { clear } else { reach(clear, lagging) };

        let back = rotation * Vec3::NEG_Z;
        let motion = (back * follow.distance).as_dvec3();
        let blocked = space.sweep(&ball(pivot), motion).map_or(0.0, |touch| 1.0 - touch.fraction as f32)
            * follow.distance;
        let shortened = before
            .map_or(0.0, |before| before.shortened * left_after(seconds, RECOVERY))
            .max(blocked)
            .min(follow.distance);
        let position = pivot.as_vec3() + back * (follow.distance - shortened);
        Some((Boom { pivot: lagging, shortened }, Pose { position, rotation }))
    }
}
