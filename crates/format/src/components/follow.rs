//! Cameras that follow.

use glam::{Vec2, Vec3};

use crate::component;

component! {
    /// After each tick, puts its node behind a target and in front of any wall. A `distance` of 0 is first person.
    ///
    /// ```
    /// # use maquette::{glam::*, *};
    /// # let mut engine = Engine::new();
    /// # let scene = engine.scene();
    /// scene.spawn(NodeDesc::new().name("hero").position(Vec3::X * 5.0))?;
    /// let eye = scene.spawn(NodeDesc::new().camera(Camera::default()).follow(Follow::first_person(1.5).target("hero")))?;
    /// (0..2).for_each(|_| engine.tick());
    /// assert_eq!(engine.scene().world_position(eye), Some(Vec3::new(5.0, 1.5, 0.0)));
    /// # Ok::<(), Problem>(())
    /// ```
    pub struct Follow short target {
        /// The id or name of the node to follow; unset, the parent. In a construct, its own ids come first.
        target: Option<String> = None, names Node;
        /// From the target to the point that is looked at or from. Its X and Z turn with `yaw`.
        offset: Vec3 = Vec3::ZERO, in -1e6..=1e6, from Vec3;
        /// Metres behind that point.
        distance: f32 = 4.0, in 0.0..=1e6, from f32;
        /// Right-handed degrees about +Y. Looking changes it.
        yaw: f32 = 0.0, from f32;
        /// Degrees below the horizon. Looking changes it.
        pitch: f32 = 0.0, in -90.0..=90.0, from f32;
        /// How far up looking may go.
        min_pitch: f32 = -85.0, in -90.0..=90.0, from f32;
        /// How far down looking may go.
        max_pitch: f32 = 85.0, in -90.0..=90.0, from f32;
        /// An input action with two axes, which turns the view right and up.
        look: Option<String> = None, names Action;
        /// Degrees that the view turns in a tick for each unit of `look`.
        look_speed: f32 = 1.0, in -1e3..=1e3, from f32;
        /// Whether the target is turned to face the way of `yaw`.
        turn_target: bool = false, from bool;
        /// Seconds in which it makes up all but 1/e of the way when the target has moved.
        lag: f32 = 0.0, in 0.0..=1e3, from f32;
        /// Metres that it keeps from what is solid; 0 goes through walls.
        radius: f32 = 0.2, in 0.0..=64.0, from f32;
        /// The layers that it keeps out of; unset, all.
        mask: Option<Vec<String>> = None;
    }
}

impl Follow {
    /// Looks from `eye` metres above the target, and turns the target with the view.
    pub fn first_person(eye: f32) -> Self {
        Self::default().offset(Vec3::Y * eye).distance(0.0).turn_target(true)
    }

    /// Follows the node with this id or name, and not the parent.
    #[must_use]
    pub fn target(mut self, target: &str) -> Self {
        self.target = Some(target.into());
        self
    }

    /// Lets an input action turn the view.
    #[must_use]
    pub fn look(mut self, action: &str) -> Self {
        self.look = Some(action.into());
        self
    }

    /// Turns the view right by `degrees.x` and up by `degrees.y`, within its limits.
    pub fn turn(&mut self, degrees: Vec2) {
        self.yaw = (self.yaw - degrees.x + 180.0).rem_euclid(360.0) - 180.0;
        self.pitch = (self.pitch - degrees.y)
            .clamp(self.min_pitch.min(self.max_pitch).max(-90.0), self.max_pitch.max(-90.0));
    }
}
