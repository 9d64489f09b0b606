//! Lights, in glTF's units.

use glam::Vec3;

use super::ANY;
use crate::{choice, component};

choice! {
    /// The shape of a light.
    pub enum LightKind {
        Point = "point",
        Spot = "spot",
        Sun = "sun",
    }
}

choice! {
    /// How a point or spot fades to nothing at its range. Both also fall with the square of the distance.
    pub enum Falloff {
        /// `1 − (distance / range)⁴`, as glTF recommends.
        Gltf = "gltf",
        /// The square of that, which leaves no visible rim.
        Smooth = "smooth",
    }
}

component! {
    /// Suns and spots shine along the node's +Z.
    ///
    /// ```
    /// # use maquette::{glam::*, *};
    /// # let mut engine = Engine::new();
    /// # let scene = engine.scene();
    /// scene.spawn(NodeDesc::new().light(Light::sun(3.0).shadows(true)).euler(Vec3::new(50.0, 30.0, 0.0)))?;
    /// let torch = scene.spawn(NodeDesc::new().light(Light::point(30.0).range(8.0)))?;
    /// assert_eq!(scene.get(torch, "light.kind")?.as_text(), Some("point"));
    /// # Ok::<(), Problem>(())
    /// ```
    pub struct Light {
        /// Shines everywhere from a point, in a cone, or in parallel from far away.
        kind: LightKind = LightKind::Point, from LightKind;
        /// Linear RGB, multiplied by `intensity`.
        color: Vec3 = Vec3::ONE, as Color, in 0.0..=ANY, from Vec3;
        /// Lux for a sun; candela for a point or a spot.
        intensity: f32 = 3.0, in 0.0..=ANY, from f32;
        /// Metres at which a point or spot has faded to nothing. Unset, it reaches until it is too dim to see.
        range: Option<f32> = None, in 0.0..=ANY, from f32;
        /// How it fades to nothing at its range.
        falloff: Falloff = Falloff::Gltf, from Falloff;
        /// Degrees from a spot's axis within which it is at full strength.
        inner_angle: f32 = 0.0, in 0.0..=90.0, from f32;
        /// Degrees from a spot's axis at which it has faded to nothing.
        outer_angle: f32 = 45.0, in 0.0..=90.0, from f32;
        /// Whether it casts shadows.
        shadows: bool = false, from bool;
    }
}

impl Light {
    /// Parallel light of `lux`, as from far away.
    pub fn sun(lux: f32) -> Self {
        Self::default().kind(LightKind::Sun).intensity(lux)
    }

    /// A lamp of `candela` in every direction.
    pub fn point(candela: f32) -> Self {
        Self::default().intensity(candela)
    }

    /// A lamp of `candela` within a cone.
    pub fn spot(candela: f32) -> Self {
        Self::default().kind(LightKind::Spot).intensity(candela)
    }
}
