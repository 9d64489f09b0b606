//! One step of the simulation, and the digest of its state.

use glam::Quat;
use maquette_format::{BodyKind, Problem};
use maquette_scene::Scene;

use crate::{
    FASTEST, Simulation,
    bodies::{pose_of, write_pose},
    pose::{Pose, ours, theirs},
    sync::warn,
};

impl Simulation {
    /// Moves the bodies on and lists what happened. With no time, it only forgets the last step's events and forces.
    pub fn step(&mut self, scene: &mut Scene, seconds: f32) {
        self.meetings.events.clear();
        self.sync(scene);
        if seconds <= 0.0 {
            return self.forget_forces();
        }
        self.seconds = seconds;
        self.follow_gravity(scene);
        self.drive_kinematic_bodies(scene, seconds);
        let is_running = !self.bodies.is_empty() || self.has_litter;
        if is_running {
            self.lay_patches(scene, seconds);
            self.rapier.integration_parameters.dt = seconds;
            self.rapier.step_with_events(&self.patches.seams(&self.solids, scene), &());
            self.has_litter = false;
            self.forget_forces();
        }
        self.list_contacts(scene);
        if is_running {
            self.write_back(scene);
        }
        self.list_visits(scene);
    }

    fn follow_gravity(&mut self, scene: &Scene) {
        let gravity = theirs(scene.environment().gravity);
        if std::mem::replace(&mut self.rapier.gravity, gravity) != gravity {
            self.rapier.wake_up_all(true);
        }
    }

    fn forget_forces(&mut self) {
        for state in self.lively.iter().map(|slot| &self.bodies[slot]) {
            let body = &self.rapier.bodies[state.handle];
            if (body.user_force(), body.user_torque()) != Default::default() {
                let body = &mut self.rapier.bodies[state.handle];
                body.reset_forces(false);
                body.reset_torques(false);
            }
        }
    }

    /// Moves those that have a velocity, and has Rapier take each to where its node is.
    fn drive_kinematic_bodies(&mut self, scene: &mut Scene, seconds: f32) {
        for state in self.lively.iter().map(|slot| &self.bodies[slot]).filter(|state| state.is_driven()) {
            let Some(pose) = pose_of(scene, state.node) else { continue };
            let turn = Quat::from_scaled_axis(state.desc.angular_velocity.map(f32::to_radians) * seconds);
            let position = pose.position + state.desc.velocity * seconds;
            write_pose(scene, state.node, Pose { position, rotation: (turn * pose.rotation).normalize() });
        }
        self.sync(scene);
        for slot in &self.lively {
            if let Some(state) = self.bodies.get_mut(slot).filter(|it| it.desc.kind == BodyKind::Kinematic) {
                let (body, pose) = (&mut self.rapier.bodies[state.handle], state.pose.to_rapier());
                // A leap is a teleport. As a motion it would fling whatever the body touches.
                if body.translation().distance(pose.translation) > FASTEST * seconds {
                    body.set_position(pose, true);
                }
                state.came_from = ours(body.translation());
                body.set_next_kinematic_position(pose);
            }
        }
    }

    fn write_back(&mut self, scene: &mut Scene) {
        for handle in self.rapier.quarantine().bodies().to_vec() {
            // Rapier has also taken it out of the simulation, for good.
            let body = &mut self.rapier.bodies[handle];
            body.set_enabled(true);
            let problem = Problem::invalid(
                "its motion overflowed, so it has been stopped",
                "use gentler forces and masses",
            );
            warn(scene, self.bodies[&(body.user_data as u32)].node, problem);
        }
        let slot_of = |handle| self.rapier.bodies.get(handle).map(|body| body.user_data as u32);
        let [mut awake, mut moved] = std::mem::take(&mut self.spare_slots);
        awake.extend(self.rapier.islands.active_bodies().filter_map(slot_of));
        awake.sort_unstable();
        // One that has just fallen asleep has still moved in this step.
        moved.extend(self.lively.iter().chain(&awake));
        if !moved.is_empty() {
            moved.extend(&self.nested);
        }
        moved.sort_unstable();
        moved.dedup();
        if !self.nested.is_empty() {
            moved.sort_unstable_by_key(|slot| (self.bodies[slot].nesting, *slot));
        }
        self.lively.retain(|slot| awake.binary_search(slot).is_ok() || self.bodies[slot].is_driven());
        self.lively.extend(awake.drain(..));
        for slot in moved.drain(..) {
            let state = self.bodies.get_mut(&slot).expect("the slots were just listed");
            if state.desc.kind == BodyKind::Dynamic {
                let body = &self.rapier.bodies[state.handle];
                state.note_velocities(scene, body);
                write_pose(scene, state.node, Pose::from_rapier(body.position()));
            }
        }
        self.spare_slots = [awake, moved];
        self.take_changes(scene, true);
    }

    /// Feeds a hasher what the nodes do not show of the bodies that are awake, and what characters stand on. A
    /// sleeping body is at rest where its node is.
    pub fn hash(&mut self, scene: &mut Scene, feed: &mut impl FnMut(&[u8])) {
        self.sync(scene);
        for (slot, state) in self.lively.iter().map(|slot| (slot, &self.bodies[slot])) {
            let body = &self.rapier.bodies[state.handle];
            let vectors =
                [body.translation(), body.linvel(), body.angvel(), body.user_force(), body.user_torque()];
            feed(&slot.to_le_bytes());
            feed(vectors.map(|vector| vector.to_array().map(f32::to_le_bytes)).as_flattened().as_flattened());
            feed(body.rotation().to_array().map(f32::to_le_bytes).as_flattened());
        }
        for (id, walker) in &self.walkers {
            feed([*id, walker.ground().unwrap_or(u32::MAX)].map(u32::to_le_bytes).as_flattened());
        }
    }
}
