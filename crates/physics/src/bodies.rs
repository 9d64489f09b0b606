//! Keeps Rapier's bodies as the nodes' `body` properties say.

use glam::{Quat, Vec3};
use maquette_core::Handle;
use maquette_format::{Axis, Body, BodyKind, Problem};
use maquette_scene::{Node, Scene};
use rapier3d::dynamics::{LockedAxes, MassProperties, RigidBody, RigidBodyBuilder, RigidBodyHandle};

use crate::{
    FASTEST, Simulation,
    pose::{Pose, ours, theirs},
    sync::warn,
};

/// The range of `angular_velocity`.
const FASTEST_SPIN: f32 = 1e6;
/// A body whose colliders have no volume turns as a ball of this radius would.
const BARE_RADIUS: f32 = 0.5;

pub struct BodyState {
    pub node: Handle<Node>,
    pub handle: RigidBodyHandle,
    /// The node's property as it was last seen or written.
    pub desc: Body,
    /// Where the node is. Rapier has a kinematic body where it was, until the step takes it here.
    pub pose: Pose,
    /// Where it was before the last step, unless it has been teleported.
    pub came_from: Vec3,
    /// How many dynamic bodies are above it. It keeps its place in the world when they move.
    pub nesting: usize,
}

/// The rotation is the parent's and then the node's own, whatever their scales, so that it can be written back.
pub fn pose_of(scene: &Scene, node: Handle<Node>) -> Option<Pose> {
    let (desc, parent) = (scene.desc(node)?, scene.parent_transform(node));
    let pose = match parent.map(|parent| (parent, Pose::split(&parent))) {
        None => Pose { position: desc.position, rotation: desc.rotation },
        Some((parent, split)) => Pose {
            position: parent.transform_point3(desc.position),
            rotation: (split.filter(|_| parent.inverse().is_finite())?.0.rotation * desc.rotation)
                .normalize(),
        },
    };
    (pose.position.abs().max_element() <= crate::FARTHEST).then_some(pose)
}

/// Puts a node at a pose in the world.
pub fn write_pose(scene: &mut Scene, node: Handle<Node>, pose: Pose) {
    let (position, rotation) =
        scene.parent_transform(node).map_or((pose.position, pose.rotation), |parent| {
            let turned = Pose::split(&parent).map_or(Quat::IDENTITY, |(parent, _)| parent.rotation);
            let position = parent.as_daffine3().inverse().transform_point3(pose.position.as_dvec3());
            (position.as_vec3(), (turned.inverse() * pose.rotation).normalize())
        });
    let is_new = scene.desc(node).is_some_and(|desc| (desc.position, desc.rotation) != (position, rotation));
    if is_new && position.is_finite() && rotation.is_finite() {
        scene.set_pose(node, position, rotation);
    }
}

fn without(locked: &[Axis], mut vector: Vec3) -> Vec3 {
    locked.iter().for_each(|&axis| vector[axis as usize] = 0.0);
    vector
}

fn locks(desc: &Body) -> LockedAxes {
    use LockedAxes as L;
    let moving = [L::TRANSLATION_LOCKED_X, L::TRANSLATION_LOCKED_Y, L::TRANSLATION_LOCKED_Z];
    let turning = [L::ROTATION_LOCKED_X, L::ROTATION_LOCKED_Y, L::ROTATION_LOCKED_Z];
    let moving = desc.lock_position.iter().map(|&axis| moving[axis as usize]);
    moving.chain(desc.lock_rotation.iter().map(|&axis| turning[axis as usize])).collect()
}

fn configure(body: &mut RigidBody, desc: &Body) {
    body.set_linear_damping(desc.damping);
    body.set_angular_damping(desc.angular_damping);
    body.set_gravity_scale(desc.gravity_scale, true);
    body.set_locked_axes(locks(desc), true);
    // Precession would turn it about the locked axes.
    body.enable_gyroscopic_forces(desc.lock_rotation.is_empty());
    body.enable_ccd(desc.continuous);
    body.set_linvel(theirs(without(&desc.lock_position, desc.velocity).clamp_length_max(FASTEST)), true);
    body.set_angvel(theirs(without(&desc.lock_rotation, desc.angular_velocity.map(f32::to_radians))), true);
}

impl BodyState {
    /// Whether it is kinematic and moves by itself.
    pub fn is_driven(&self) -> bool {
        self.desc.kind == BodyKind::Kinematic
            && [self.desc.velocity, self.desc.angular_velocity] != [Vec3::ZERO; 2]
    }

    /// Copies a dynamic body's velocities to its node.
    pub fn note_velocities(&mut self, scene: &mut Scene, body: &RigidBody) {
        self.desc.velocity = ours(body.linvel());
        self.desc.angular_velocity =
            ours(body.angvel()).map(|it| it.to_degrees().clamp(-FASTEST_SPIN, FASTEST_SPIN));
        scene.note_velocities(self.node, self.desc.velocity, self.desc.angular_velocity);
    }
}

impl Simulation {
    pub(crate) fn refresh_body(
        &mut self,
        scene: &mut Scene,
        slot: u32,
        node: Option<Handle<Node>>,
        is_from_step: bool,
    ) {
        let desc = node.and_then(|node| scene.desc(node)).filter(|desc| desc.body.is_some());
        if let Some(node) = node.filter(|_| desc.is_some_and(|desc| desc.character.is_some())) {
            let fix = "remove its `body`; a character pushes bodies without one";
            warn(scene, node, Problem::invalid("a character cannot be a body too", fix));
            return self.remove_body(slot);
        }
        let wanted = node.and_then(|node| Some((node, desc?.body.as_deref()?, pose_of(scene, node)?)));
        let Some((node, desc, pose)) = wanted else { return self.remove_body(slot) };
        if !self.bodies.get(&slot).is_some_and(|old| old.node == node && old.desc.kind == desc.kind) {
            self.remove_body(slot);
            let builder = match desc.kind {
                BodyKind::Dynamic => RigidBodyBuilder::dynamic(),
                BodyKind::Kinematic => RigidBodyBuilder::kinematic_position_based(),
                _ => RigidBodyBuilder::fixed(),
            };
            let mut body = builder.pose(pose.to_rapier()).user_data(slot.into()).build();
            configure(&mut body, desc);
            let handle = self.rapier.insert_body(body);
            self.bodies.insert(
                slot,
                BodyState { node, handle, desc: desc.clone(), pose, came_from: pose.position, nesting: 0 },
            );
            self.unweighed.insert(slot);
            self.lively.insert(slot);
        }
        if !is_from_step {
            let above = std::iter::successors(scene.parent(node), |&node| scene.parent(node));
            let is_dynamic = |body: &BodyState| body.desc.kind == BodyKind::Dynamic;
            let nesting = above.filter(|node| self.bodies.get(&node.slot()).is_some_and(is_dynamic)).count();
            self.bodies.entry(slot).and_modify(|state| state.nesting = nesting);
            match nesting > 0 && desc.kind == BodyKind::Dynamic {
                true => self.nested.insert(slot),
                false => self.nested.remove(&slot),
            };
        }
        let state = self.bodies.get_mut(&slot).expect("it was just found or made");
        if state.desc != *desc {
            self.unweighed.extend((state.desc.mass != desc.mass).then_some(slot));
            state.desc.clone_from(desc);
            configure(&mut self.rapier.bodies[state.handle], desc);
            self.lively.insert(slot);
        }
        let old = std::mem::replace(&mut state.pose, pose);
        if old != pose {
            state.came_from = if is_from_step { old.position } else { pose.position };
            self.lively.insert(slot);
            if desc.kind == BodyKind::Static || (desc.kind == BodyKind::Dynamic && !is_from_step) {
                self.rapier.bodies[state.handle].set_position(pose.to_rapier(), true);
            }
        }
    }

    fn remove_body(&mut self, slot: u32) {
        if let Some(state) = self.bodies.remove(&slot) {
            self.rapier.remove_body(state.handle);
            self.lively.remove(&slot);
            self.nested.remove(&slot);
            self.has_litter = true;
        }
    }

    /// Spreads each changed body's mass through its colliders.
    pub(crate) fn weigh_bodies(&mut self, scene: &mut Scene) {
        while let Some(slot) = self.unweighed.pop_first() {
            let Some(state) = self.bodies.get(&slot).filter(|state| state.desc.kind == BodyKind::Dynamic)
            else {
                continue;
            };
            let (handle, mass) = (state.handle, state.desc.mass);
            self.patch_carried_worlds(scene, slot);
            let colliders =
                self.rapier.bodies[handle].colliders().iter().map(|&it| &self.rapier.colliders[it]);
            let parts = colliders.filter_map(|collider| {
                Some(collider.shape().mass_properties(1.0).transform_by(collider.position_wrt_parent()?))
            });
            let mut whole: MassProperties = parts.sum();
            if whole.mass().is_normal()
                && whole.principal_inertia().is_finite()
                && whole.local_com.is_finite()
            {
                whole.set_mass(mass, true);
            } else {
                whole = MassProperties::new(
                    theirs(Vec3::ZERO),
                    mass,
                    theirs(Vec3::splat(0.4 * mass * BARE_RADIUS.powi(2))),
                );
            }
            // Rapier holds a body to an eighth of a turn a step, for its sweeps. That would brake a ball as it rolls.
            let shapes = self.rapier.bodies[handle].colliders();
            let is_ball =
                matches!(shapes, &[only] if self.rapier.colliders[only].shape().as_ball().is_some());
            let body = &mut self.rapier.bodies[handle];
            body.set_allow_fast_rotation(is_ball);
            body.set_additional_mass_properties(whole, true);
            body.recompute_mass_properties_from_colliders(&self.rapier.colliders);
            self.lively.insert(slot);
        }
    }
}
