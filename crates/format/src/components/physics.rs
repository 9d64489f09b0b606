//! Solid shapes, and the bodies that they make up.

use glam::Vec3;

use crate::{Mesh, Ref, choice, component};

choice! {
    /// The form of a collider.
    pub enum ColliderShape {
        Box = "box",
        Sphere = "sphere",
        /// Along the node's Y.
        Capsule = "capsule",
        /// The convex hull of the node's mesh, or of each object of its model.
        Convex = "convex",
        /// The triangles of the node's mesh or model. On a dynamic body or as a trigger it is `convex`.
        Mesh = "mesh",
    }
}

choice! {
    /// What moves a body.
    pub enum BodyKind {
        /// Gravity, forces and collisions.
        Dynamic = "dynamic",
        /// Game code, or its `velocity`. It pushes and carries dynamic bodies, and nothing stops it.
        Kinematic = "kinematic",
        /// Nothing. Setting its position teleports it.
        Static = "static",
    }
}

choice! {
    /// One of the world's axes.
    pub enum Axis {
        X = "x",
        Y = "y",
        Z = "z",
    }
}

component! {
    /// A solid shape, scaled with its node as a mesh is. It belongs to the nearest `body` at or above it.
    ///
    /// ```
    /// # use maquette::{glam::*, *};
    /// # let mut engine = Engine::new();
    /// # let scene = engine.scene();
    /// let goal = scene.spawn(NodeDesc::new().collider(Collider::sphere(1.0).trigger(true)))?;
    /// let everything = Query::new().triggers(true);
    /// assert_eq!(engine.physics().overlap(&Collider::sphere(0.1), Vec3::ZERO, Quat::IDENTITY, &everything)?, [goal]);
    /// # Ok::<(), Problem>(())
    /// ```
    pub struct Collider {
        /// Its form. On a node with `voxels`, the blocks take its place.
        shape: ColliderShape = ColliderShape::Box, from ColliderShape;
        /// The sides of a box.
        size: Vec3 = Vec3::ONE, as Scale, in 0.0..=1e6, from Vec3;
        /// Of a sphere or a capsule.
        radius: f32 = 0.5, in 1e-4..=1e6, from f32;
        /// Of a capsule, from end to end.
        height: f32 = 2.0, in 0.0..=1e6, from f32;
        /// Where the middle of a box, sphere or capsule is in the node's space.
        center: Vec3 = Vec3::ZERO, in -1e6..=1e6, from Vec3;
        /// For `convex` and `mesh`: a simpler mesh, in place of those that the node draws.
        mesh: Option<Ref<Mesh>> = None;
        /// A trigger stops nothing, and tells what enters and leaves it.
        trigger: bool = false, from bool;
        /// Coulomb's coefficient. Two surfaces use their mean.
        friction: f32 = 0.5, in 0.0..=100.0, from f32;
        /// The share of its speed that an impact gives back. Two surfaces use the greater.
        bounce: f32 = 0.0, in 0.0..=1.0, from f32;
        /// Any name, for masks to list.
        layer: String = "default".into(), from &str;
        /// The layers that it meets; unset, all. Two things meet if each one's mask has the other's layer.
        mask: Option<Vec<String>> = None;
    }
}

component! {
    /// Makes one rigid thing of the colliders at and below a node.
    ///
    /// ```
    /// # use maquette::{glam::*, *};
    /// # let mut engine = Engine::new();
    /// # let scene = engine.scene();
    /// let ball = scene.spawn(NodeDesc::new().collider(Collider::sphere(0.5)).body(Body::dynamic().mass(2.0)))?;
    /// engine.physics().apply_impulse(ball, Vec3::X * 6.0, None)?;
    /// (0..60).for_each(|_| engine.tick());
    /// let place = engine.scene().world_position(ball).unwrap();
    /// assert!(place.x > 2.5 && place.y < -4.0);
    /// # Ok::<(), Problem>(())
    /// ```
    pub struct Body short kind {
        /// What moves it.
        kind: BodyKind = BodyKind::Dynamic, from BodyKind;
        /// Kilograms, spread evenly through its colliders.
        mass: f32 = 1.0, in 1e-6..=1e9, from f32;
        /// Metres a second in world space. Each step keeps a dynamic body's up to date.
        velocity: Vec3 = Vec3::ZERO, in -1e6..=1e6, from Vec3;
        /// Right-handed degrees a second about the world's axes, likewise.
        angular_velocity: Vec3 = Vec3::ZERO, in -1e6..=1e6, from Vec3;
        /// Its speed falls by `exp(−damping × seconds)`.
        damping: f32 = 0.0, in 0.0..=1e6, from f32;
        /// The same for its spin.
        angular_damping: f32 = 0.05, in 0.0..=1e6, from f32;
        /// Multiplies the environment's `gravity`.
        gravity_scale: f32 = 1.0, in -1e3..=1e3, from f32;
        /// World axes along which it does not move.
        lock_position: Vec<Axis> = Vec::new(), from &[Axis];
        /// World axes about which it does not turn.
        lock_rotation: Vec<Axis> = Vec::new(), from &[Axis];
        /// Keeps it from passing through other moving bodies when it is fast, at some cost.
        continuous: bool = false, from bool;
    }
}

impl Collider {
    /// A box with these sides.
    pub fn cuboid(size: Vec3) -> Self {
        Self::default().size(size)
    }

    /// A ball around the node.
    pub fn sphere(radius: f32) -> Self {
        Self::default().shape(ColliderShape::Sphere).radius(radius)
    }

    /// `height` is from end to end.
    pub fn capsule(radius: f32, height: f32) -> Self {
        Self::sphere(radius).shape(ColliderShape::Capsule).height(height)
    }

    /// Gives a `convex` or `mesh` collider a mesh in place of those that the node draws.
    #[must_use]
    pub fn mesh(mut self, mesh: impl Into<Ref<Mesh>>) -> Self {
        self.mesh = Some(mesh.into());
        self
    }

    /// Makes it meet only these layers.
    #[must_use]
    pub fn mask(mut self, layers: &[&str]) -> Self {
        self.mask = Some(layers.iter().map(|&layer| layer.into()).collect());
        self
    }
}

impl Body {
    /// One that gravity, forces and contacts move.
    pub fn dynamic() -> Self {
        Self::default()
    }

    /// One that game code moves, and that pushes dynamic ones.
    pub fn kinematic() -> Self {
        Self::default().kind(BodyKind::Kinematic)
    }
}
