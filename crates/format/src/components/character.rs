//! Things that game code moves, and that solid things stop.

use crate::{choice, component};

choice! {
    /// The form in which a character collides.
    pub enum CharacterShape {
        Sphere = "sphere",
        /// Upright.
        Capsule = "capsule",
    }
}

component! {
    /// Slides along what it hits when it is moved. Nothing else moves it, not even gravity.
    ///
    /// ```
    /// # use maquette::{glam::*, *};
    /// # let mut engine = Engine::new();
    /// # let scene = engine.scene();
    /// let floor = scene.spawn(NodeDesc::new().collider(Collider::cuboid(Vec3::new(9.0, 1.0, 9.0))))?;
    /// let hero = scene.spawn(NodeDesc::new().character(Character::capsule(0.3, 2.0)).position(Vec3::Y * 5.0))?;
    /// let moved: Moved = engine.physics().move_character(hero, Vec3::NEG_Y * 10.0)?;
    /// assert!((moved.position.y - 1.5).abs() < 1e-3);
    /// assert_eq!(moved.ground.map(|ground| ground.node), Some(floor));
    /// # Ok::<(), Problem>(())
    /// ```
    pub struct Character {
        /// Centred on the node, whatever the node's rotation and scale.
        shape: CharacterShape = CharacterShape::Sphere, from CharacterShape;
        /// In metres.
        radius: f32 = 0.5, in 1e-4..=64.0, from f32;
        /// Metres from the bottom of a capsule to its top.
        height: f32 = 1.8, in 0.0..=256.0, from f32;
        /// Metres of ledge that it climbs; 0.6 takes slabs and stairs. Unset, a third of a capsule's height, or 0.
        step_height: Option<f32> = None, in 0.0..=256.0, from f32;
        /// Degrees of the steepest slope that it stands on and walks up.
        max_slope: f32 = 50.0, in 0.0..=89.0, from f32;
        /// Metres that it follows the ground down when it walks. Unset, its `step_height`.
        snap: Option<f32> = None, in 0.0..=256.0, from f32;
        /// Newtons with which it pushes dynamic bodies, at most.
        push: f32 = 500.0, in 0.0..=1e9, from f32;
        /// Any name, for masks to list.
        layer: String = "default".into(), from &str;
        /// The layers that it meets; unset, all.
        mask: Option<Vec<String>> = None;
    }
}

impl Character {
    /// A ball around the node.
    pub fn sphere(radius: f32) -> Self {
        Self::default().radius(radius)
    }

    /// `height` is from end to end.
    pub fn capsule(radius: f32, height: f32) -> Self {
        Self::sphere(radius).shape(CharacterShape::Capsule).height(height)
    }

    /// Makes it meet only these layers.
    #[must_use]
    pub fn mask(mut self, layers: &[&str]) -> Self {
        self.mask = Some(layers.iter().map(|&layer| layer.into()).collect());
        self
    }
}
