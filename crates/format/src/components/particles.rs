//! Emitters of particles.

use glam::{UVec2, Vec3, Vec4};

use super::ANY;
use crate::{Blend, Gradient, Material, NodeDesc, Ramp, Ref, Texture, builtin, choice, component, limits};

choice! {
    /// Where particles are born, evenly and around the node's origin.
    pub enum EmitterShape {
        Point = "point",
        /// Anywhere inside a ball.
        Sphere = "sphere",
        /// On a ball's surface.
        Shell = "shell",
        Box = "box",
        /// Anywhere inside a circle in the XZ plane.
        Disc = "disc",
        /// On that circle's rim.
        Ring = "ring",
    }
}

choice! {
    /// What particles stay with once they are born.
    pub enum ParticleSpace {
        /// A moving node leaves them behind.
        World = "world",
        /// They move, turn and grow with the node.
        Local = "local",
    }
}

choice! {
    /// The way that each particle's square is turned.
    pub enum ParticleFacing {
        Camera = "camera",
        /// Towards the camera, about the world's Y alone.
        Upright = "upright",
        /// Level, facing the world's +Y.
        Flat = "flat",
    }
}

component! {
    /// Gives off particles. Where a list is "picked from", each particle takes a random place along it, so `[1, 2]`
    /// is any number between the two. Where it runs "over life", its keys are spaced evenly from birth to death.
    ///
    /// ```
    /// # use maquette::{glam::*, *};
    /// # let mut engine = Engine::new();
    /// # let scene = engine.scene();
    /// let sparks = scene.spawn(NodeDesc::new().particles(Particles::new().emitting(false).lifetime([0.5, 1.0])))?;
    /// scene.emit_particles(sparks, 40)?;
    /// engine.tick();
    /// assert_eq!(engine.scene().particle_count(sparks), 40);
    /// # Ok::<(), Problem>(())
    /// ```
    pub struct Particles {
        /// Turns false after `duration`. Set to true it starts anew; set to false, those alive live on.
        emitting: bool = true, from bool;
        /// Births a second. Unset, it is 20, or 0 if there is a `burst`.
        rate: Option<f32> = None, in 0.0..=1e7, from f32;
        /// Births all at once when it starts.
        burst: u32 = 0, in 0.0..=limits::EMITTER_PARTICLES as f64, from u32;
        /// Seconds after which the burst comes again. Unset, it comes once.
        interval: Option<f32> = None, in 0.01..=ANY, from f32;
        /// Seconds for which it emits. Unset, it never stops.
        duration: Option<f32> = None, in 0.0..=ANY, from f32;
        /// Seconds for which it has already run when it starts, so that smoke is there at once.
        prewarm: f32 = 0.0, in 0.0..=3600.0, from f32;
        /// Whether the node is removed once its last particle has died and no more are due.
        despawn: bool = false, from bool;
        /// Where particles are born.
        shape: EmitterShape = EmitterShape::Point, from EmitterShape;
        /// The shape's whole width along each axis, in metres.
        extent: Vec3 = Vec3::ONE, as Scale, in 0.0..=1e6, from Vec3;
        /// Whether particles stay behind or follow the node.
        space: ParticleSpace = ParticleSpace::World, from ParticleSpace;
        /// Seconds that each lives; picked from.
        lifetime: Ramp = 1.0.into(), in 1e-3..=3600.0, from impl Into<Ramp>;
        /// The way that they set off, along the node's axes.
        direction: Vec3 = Vec3::Y, from Vec3;
        /// Degrees by which they stray from `direction`; 180 is every way.
        spread: f32 = 15.0, in 0.0..=180.0, from f32;
        /// Metres a second along that way; picked from.
        speed: Ramp = 1.0.into(), in -1e6..=1e6, from impl Into<Ramp>;
        /// More metres a second, away from the shape's middle; picked from.
        outward: Ramp = 0.0.into(), in -1e6..=1e6, from impl Into<Ramp>;
        /// The share of the node's own velocity that they take along, in world space.
        inherit_velocity: f32 = 0.0, in -16.0..=16.0, from f32;
        /// Their acceleration, along the axes of their `space`. It also serves as lift and wind.
        gravity: Vec3 = Vec3::ZERO, in -1e6..=1e6, from Vec3;
        /// Slows them: after `t` seconds, `exp(−drag·t)` of their first velocity is left.
        drag: f32 = 0.0, in 0.0..=1000.0, from f32;
        /// Metres along a side, over life.
        size: Ramp = 0.2.into(), in 0.0..=1e6, from impl Into<Ramp>;
        /// Multiplies a particle's size; picked from.
        scale: Ramp = 1.0.into(), in 0.0..=1e6, from impl Into<Ramp>;
        /// Linear RGB or RGBA, over life. Above 1 it glows.
        color: Gradient = Vec4::ONE.into(), in 0.0..=ANY, from impl Into<Gradient>;
        /// Multiplies the colour's alpha, over life.
        opacity: Ramp = 1.0.into(), in 0.0..=1.0, from impl Into<Ramp>;
        /// Degrees anticlockwise at birth; picked from.
        angle: Ramp = 0.0.into(), in -1e6..=1e6, from impl Into<Ramp>;
        /// Degrees anticlockwise a second; picked from.
        spin: Ramp = 0.0.into(), in -1e6..=1e6, from impl Into<Ramp>;
        /// The way that each is turned.
        facing: ParticleFacing = ParticleFacing::Camera, from ParticleFacing;
        /// Points each along its motion, and adds what it covers in these seconds to its length: sparks and rain.
        stretch: f32 = 0.0, in 0.0..=60.0, from f32;
        /// Their picture. Unset, they are soft dots.
        texture: Option<Texture> = None, from Texture;
        /// The columns and rows of frames in the texture, which play once over life, row by row from the top left.
        frames: UVec2 = UVec2::ONE, in 1.0..=256.0, from UVec2;
        /// Whether lights and shadows fall on them.
        lit: bool = false, from bool;
        /// Goes before the node's and the material's `blend`. If none is set, it is `"alpha"`.
        blend: Option<Blend> = None, from Blend;
        /// Goes before the material that the node has or inherits.
        material: Option<Ref<Material>> = None;
        /// Emitters with the same seed make the same particles. Unset, each has its own.
        seed: Option<u32> = None, from u32;
    }
}

impl Particles {
    /// White dots that rise, twenty a second.
    pub fn new() -> Self {
        Self::default()
    }

    /// Sets the material of the particles alone.
    #[must_use]
    pub fn material(mut self, material: impl Into<Ref<Material>>) -> Self {
        self.material = Some(material.into());
        self
    }

    /// The material that supplies whatever the user's leaves unset.
    #[doc(hidden)]
    pub fn base_material(&self) -> &'static str {
        if self.lit { builtin::LIT_PARTICLE } else { builtin::PARTICLE }
    }
}

impl NodeDesc {
    /// Makes the node give off particles.
    #[must_use]
    pub fn particles(mut self, particles: Particles) -> Self {
        self.particles = Some(Box::new(particles));
        self
    }
}
