//! Moving characters against all that is solid.

use glam::{DVec3, IVec3, Vec3};
use maquette_core::Handle;
use maquette_format::{BodyKind, Character, Problem, Result};
use maquette_scene::{Node, Scene};

use crate::{
    Few, Physics, PhysicsEvent, PhysicsEventKind, Simulation,
    events::{is_at_or_below, notices, visit},
    forces::checked,
    pieces::Capsule,
    pose::{Pose, ours, theirs},
    slide::{Gait, Trail},
    solids::{Solid, SolidId, character_id},
    space::{Space, Touch, skin_at},
    sync::height_of,
};

/// Metres that a buried character looks for room.
const LONGEST_CLIMB: f64 = 4096.0;

/// Something solid that a character touched.
#[derive(Clone, Copy, PartialEq, Debug)]
#[non_exhaustive]
pub struct Contact {
    /// The body, or else the node that has the collider, the voxel world or the other character.
    pub node: Handle<Node>,
    /// In world space.
    pub position: Vec3,
    /// Of unit length, towards the character.
    pub normal: Vec3,
    /// If it is a voxel world, the block that was touched.
    pub block: Option<IVec3>,
}

/// How a [move](Physics::move_character) ended.
#[derive(Clone, Copy, PartialEq, Debug)]
#[non_exhaustive]
pub struct Moved {
    /// Where the character is now, in world space.
    pub position: Vec3,
    /// What it now stands on.
    pub ground: Option<Contact>,
    /// The last thing that was in its way and too steep to stand on: a wall, a slope or a ceiling.
    pub obstacle: Option<Contact>,
    /// The last of those that was above it, which should end a jump.
    pub ceiling: Option<Contact>,
}

/// What a character remembers of its last move.
pub struct Walker {
    pub node: Handle<Node>,
    /// Its `position` then. If that has changed, it has been teleported and stands on nothing.
    position: Vec3,
    center: DVec3,
    stand: Option<Stand>,
    /// With all that it ended up touching.
    pub contacts: Few<PhysicsEvent>,
}

struct Stand {
    solid: SolidId,
    node: Handle<Node>,
    pose: Pose,
    point: DVec3,
}

impl Walker {
    pub fn is_current(&self, scene: &Scene) -> bool {
        scene.desc(self.node).is_some_and(|desc| desc.position == self.position)
    }

    pub fn ground(&self) -> Option<SolidId> {
        self.stand.as_ref().map(|stand| stand.solid)
    }
}

fn capsule_of(character: &Character, center: DVec3) -> Capsule {
    let radius = f64::from(character.radius);
    Capsule { center, half: DVec3::Y * (f64::from(height_of(character)) / 2.0 - radius).max(0.0), radius }
}

fn gait_of<'a>(character: &Character, space: Space<'a>, gives_way: &'a dyn Fn(SolidId) -> bool) -> Gait<'a> {
    let step_height = character.step_height.unwrap_or(height_of(character) / 3.0);
    Gait {
        space,
        capsule: capsule_of(character, DVec3::ZERO),
        level: f64::from(character.max_slope).to_radians().cos() - 1e-6,
        step_height: step_height.into(),
        snap: character.snap.unwrap_or(step_height).into(),
        gives_way,
    }
}

/// A move that has been worked out, and has yet to change anything.
struct Outcome {
    moved: Moved,
    walker: Walker,
    passed: Few<PhysicsEvent>,
    /// Dynamic bodies, and the level direction in which each was walked into.
    pushed: Few<(Handle<Node>, Vec3)>,
}

impl Simulation {
    /// Of the last step, or of a tick before the first.
    fn step_seconds(&self) -> f32 {
        if self.seconds > 0.0 { self.seconds } else { 1.0 / 60.0 }
    }

    fn work_out_move(&self, scene: &Scene, own: &Solid, character: &Character, motion: Vec3) -> Outcome {
        let (node, solids, start) = (own.recipe.node, &self.solids, own.pose.position.as_dvec3());
        let stops = |solid: &Solid| {
            !solid.is_trigger()
                && solid.groups.meets(own.groups)
                && !is_at_or_below(scene, solid.recipe.node, node)
        };
        let gives_way = |id: SolidId| {
            let weight = |slot| self.bodies[&slot].desc.mass * scene.environment().gravity.length();
            solids[id].kind() == BodyKind::Dynamic && weight(solids[id].owner().slot()) < character.push
        };
        let gait = gait_of(character, Space { scene, solids, counts: &stops }, &gives_way);
        let last = self.walkers.get(&character_id(node.slot()));
        let last = last.filter(|last| last.is_current(scene));

        let mut trail = Trail::from(start);
        if let Some((last, stand)) = last.and_then(|last| Some((last, last.stand.as_ref()?)))
            && let Some(platform) =
                solids.get(stand.solid).filter(|it| it.recipe.node == stand.node && it.pose != stand.pose)
        {
            let now = (platform.pose.exact() * stand.pose.exact().inverse()).transform_point3(stand.point);
            let others = |solid: &Solid| solid.owner() != platform.owner() && stops(solid);
            // A parent that moves has carried the character some of the way already.
            let carry = now - stand.point - (start - last.center);
            Gait { space: Space { counts: &others, ..gait.space }, ..gait }.slide(&mut trail, carry);
        }
        trail.center = gait.space.free(gait.capsule.at(trail.center), LONGEST_CLIMB);
        let ground = gait.walk(&mut trail, motion.as_dvec3(), last.is_some_and(|last| last.stand.is_some()));

        let contact = |touch: &Touch| Contact {
            node: solids[touch.solid].owner(),
            position: touch.point.as_vec3(),
            normal: touch.normal.as_vec3(),
            block: touch.block,
        };
        let event = |touch: &Touch| {
            let Contact { node: other, position, normal, .. } = contact(touch);
            let speed = (-motion.dot(normal) / self.step_seconds()).max(0.0);
            PhysicsEvent {
                position,
                normal,
                speed,
                ..PhysicsEvent::new(PhysicsEventKind::Contact, node, other)
            }
        };
        let mut contacts = Few::new();
        gait.space.near(&gait.capsule.at(trail.center), skin_at(trail.center), |touch, _| {
            contacts.push(event(&touch))
        });
        let mut passed: Few<_> = trail.touches.iter().map(event).collect();
        passed.extend(self.triggers_passed(scene, own, &gait.capsule, &trail));

        let obstacles = || trail.touches.iter().rev().filter(|touch| !gait.is_level(touch.normal));
        let mut pushed: Few<(Handle<Node>, Vec3)> = Few::new();
        for Contact { node, normal, .. } in
            obstacles().filter(|it| solids[it.solid].kind() == BodyKind::Dynamic).map(contact)
        {
            let way = (-normal)
                .with_y(0.0)
                .try_normalize()
                .filter(|_| pushed.iter().all(|(other, _)| *other != node));
            pushed.extend(way.map(|way| (node, way)));
        }
        let moved = Moved {
            position: trail.center.as_vec3(),
            ground: ground.as_ref().map(contact),
            obstacle: obstacles().next().map(contact),
            ceiling: obstacles().find(|touch| gait.is_level(-touch.normal)).map(contact),
        };
        let stand = ground.map(|Touch { solid, point, .. }| Stand {
            solid,
            node: solids[solid].recipe.node,
            pose: solids[solid].pose,
            point,
        });
        Outcome {
            moved,
            walker: Walker { node, position: Vec3::ZERO, center: trail.center, stand, contacts },
            passed,
            pushed,
        }
    }

    /// No speed takes a character through a trigger unnoticed.
    fn triggers_passed(
        &self,
        scene: &Scene,
        own: &Solid,
        capsule: &Capsule,
        trail: &Trail,
    ) -> Few<PhysicsEvent> {
        let mut passed: Few<PhysicsEvent> = Few::new();
        let ends = trail.corners.iter().skip(1).chain([&trail.center]);
        for (&from, &to) in trail.corners.iter().zip(ends).filter(|_| self.solids.trigger_count > 0) {
            loop {
                let is_new = |it: &Solid| {
                    notices(scene, it, own) && passed.iter().all(|old| old.node != it.recipe.holder)
                };
                let space = Space { scene, solids: &self.solids, counts: &is_new };
                let Some(touch) = space.sweep(&capsule.at(from), to - from) else { break };
                passed.push(visit(&self.solids[touch.solid], own));
            }
        }
        passed
    }
}

impl Physics<'_> {
    /// Moves a node that has a `character` by `motion` in world space, at once, sliding along what it hits. No
    /// speed takes it through anything. It is first carried as far as what it stood on has moved since its last
    /// move, and put outside whatever it is in.
    ///
    /// Colliders, voxel worlds and other characters are solid, hidden ones too, unless the character carries them.
    pub fn move_character(&mut self, node: Handle<Node>, motion: Vec3) -> Result<Moved> {
        let (simulation, id) = (&mut *self.simulation, character_id(node.slot()));
        let Some(character) = self.scene.desc(node).and_then(|desc| desc.character.as_deref()) else {
            let cause = format!("{} is not a character", self.scene.describe(node)?);
            return Err(Problem::invalid(
                cause,
                "give it `character = { shape = \"sphere\", radius = 0.4 }`",
            ));
        };
        let (motion, seconds) = (checked("motion", motion)?, simulation.step_seconds());
        let Some(own) = simulation.solids.get(id) else {
            let cause = format!(
                "{} is more than {:e} metres from the origin",
                self.scene.describe(node)?,
                crate::FARTHEST
            );
            return Err(Problem::invalid(cause, "set its position to somewhere nearer"));
        };
        let strongest = character.push * seconds;
        let Outcome { moved, mut walker, passed, pushed } =
            simulation.work_out_move(self.scene, own, character, motion);

        self.scene.set_world_position(node, moved.position)?;
        simulation.sync(self.scene);
        walker.position = self.scene.desc(node).map_or(Vec3::ZERO, |desc| desc.position);
        if let Some(own) = simulation.solids.get(id) {
            walker.center = own.pose.position.as_dvec3();
            simulation.walkers.insert(id, walker);
        }
        simulation.meetings.pass(passed);
        for (body, way) in pushed {
            self.change_body(body, |body| {
                let lacking = motion.dot(way) / seconds - ours(body.linvel()).dot(way);
                body.apply_impulse(theirs(way * (lacking * body.mass()).clamp(0.0, strongest)), true);
            })?;
        }
        Ok(moved)
    }
}
