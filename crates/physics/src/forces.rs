//! Forces and impulses on dynamic bodies.

use glam::Vec3;
use maquette_core::Handle;
use maquette_format::{BodyKind, Problem, Result, property::Property};
use maquette_scene::Node;
use rapier3d::dynamics::RigidBody;

use crate::{
    FASTEST, Physics,
    pose::{ours, theirs},
};

/// Far above real use, and far enough below the range of `f32` to be multiplied and squared.
const LARGEST: f32 = 1e12;
/// Radians a second.
const FASTEST_SPIN: f32 = 1e4;

pub fn checked(name: &str, vector: Vec3) -> Result<Vec3> {
    vector.check().map_err(|misfit| misfit.under(name))?;
    if vector.abs().max_element() > LARGEST {
        return Err(Problem::invalid(
            format!("`{name}` is {vector}"),
            format!("keep it within ±{LARGEST:e}"),
        ));
    }
    Ok(vector)
}

impl Physics<'_> {
    /// Pushes a dynamic body with this many newtons during the next step, at a point in world space or else at its
    /// centre of mass. Call it each tick for a lasting force.
    pub fn apply_force(
        &mut self,
        body: Handle<Node>,
        force: Vec3,
        at: impl Into<Option<Vec3>>,
    ) -> Result<()> {
        let (force, at) =
            (theirs(checked("force", force)?), at.into().map(|at| checked("at", at)).transpose()?);
        self.change_body(body, |body| match at {
            Some(at) => body.add_force_at_point(force, theirs(at), true),
            None => body.add_force(force, true),
        })
    }

    /// Changes a dynamic body's momentum at once by this many newton-seconds, at a point in world space or else at
    /// its centre of mass.
    pub fn apply_impulse(
        &mut self,
        body: Handle<Node>,
        impulse: Vec3,
        at: impl Into<Option<Vec3>>,
    ) -> Result<()> {
        let (impulse, at) =
            (theirs(checked("impulse", impulse)?), at.into().map(|at| checked("at", at)).transpose()?);
        self.change_body(body, |body| match at {
            Some(at) => body.apply_impulse_at_point(impulse, theirs(at), true),
            None => body.apply_impulse(impulse, true),
        })
    }

    /// Turns a dynamic body with this many newton-metres about the world's axes during the next step.
    pub fn apply_torque(&mut self, body: Handle<Node>, torque: Vec3) -> Result<()> {
        let torque = theirs(checked("torque", torque)?);
        self.change_body(body, |body| body.add_torque(torque, true))
    }

    /// Changes a dynamic body's angular momentum at once by this many newton-metre-seconds.
    pub fn apply_angular_impulse(&mut self, body: Handle<Node>, impulse: Vec3) -> Result<()> {
        let impulse = theirs(checked("impulse", impulse)?);
        self.change_body(body, |body| body.apply_torque_impulse(impulse, true))
    }

    /// Whether the node is a dynamic body that has come to rest, and costs no time until something disturbs it.
    pub fn is_sleeping(&self, body: Handle<Node>) -> bool {
        let state = self.simulation.bodies.get(&body.slot()).filter(|state| state.node == body);
        state.is_some_and(|it| {
            it.desc.kind == BodyKind::Dynamic && self.simulation.rapier.bodies[it.handle].is_sleeping()
        })
    }

    pub(crate) fn change_body(
        &mut self,
        node: Handle<Node>,
        change: impl FnOnce(&mut RigidBody),
    ) -> Result<()> {
        let simulation = &mut *self.simulation;
        let state = simulation.bodies.get_mut(&node.slot());
        let Some(state) = state.filter(|state| state.node == node && state.desc.kind == BodyKind::Dynamic)
        else {
            let cause = format!("{} is not a dynamic body", self.scene.describe(node)?);
            return Err(Problem::invalid(cause, "give it `body = { kind = \"dynamic\" }`"));
        };
        let body = &mut simulation.rapier.bodies[state.handle];
        change(body);
        let limited = |velocity, most: f32| {
            let limited = ours(velocity).as_dvec3().clamp_length_max(most.into()).as_vec3();
            theirs(if limited.is_finite() { limited } else { Vec3::ZERO })
        };
        body.set_linvel(limited(body.linvel(), FASTEST), false);
        body.set_angvel(limited(body.angvel(), FASTEST_SPIN), false);
        state.note_velocities(self.scene, body);
        simulation.lively.insert(node.slot());
        Ok(())
    }
}
