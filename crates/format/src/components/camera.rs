//! Cameras.

use glam::UVec2;
use maquette_core::Lens;

use super::ANY;
use crate::{Material, Ref, choice, component};

choice! {
    /// How a camera flattens the world.
    pub enum Projection {
        Perspective = "perspective",
        Orthographic = "orthographic",
    }
}

component! {
    /// Looks along the node's +Z.
    ///
    /// ```
    /// # use maquette::{glam::*, *};
    /// # let mut engine = Engine::new();
    /// # let scene = engine.scene();
    /// scene.spawn(NodeDesc::new().camera(Camera::perspective(70.0)))?;
    /// let map = scene.spawn(NodeDesc::new().camera(Camera::orthographic(50.0).priority(1.0)))?;
    /// assert_eq!(scene.main_camera(), Some(map));
    /// # Ok::<(), Problem>(())
    /// ```
    pub struct Camera {
        /// Vertical field of view in degrees.
        fov: f32 = 60.0, in 0.01..=179.0, from f32;
        /// Nothing nearer than this many metres is drawn.
        near: f32 = 0.1, in 1e-6..=ANY, from f32;
        /// Perspective has no far plane; orthographic uses `height` and `far`.
        projection: Projection = Projection::Perspective, from Projection;
        /// Metres from the bottom of an orthographic picture to its top.
        height: f32 = 10.0, in 1e-6..=ANY, from f32;
        /// Where an orthographic view ends, in metres.
        far: f32 = 1000.0, in 1e-6..=ANY, from f32;
        /// Whether meshes and voxel chunks that it cannot see are skipped.
        culling: bool = true, from bool;
        /// Whether it draws.
        active: bool = true, from bool;
        /// The active camera with the highest priority draws the picture; among equals, the oldest. Models' own have −1.
        priority: f32 = 0.0, from f32;
        /// Full-screen materials, applied in order to the tone-mapped picture.
        post: Vec<Ref<Material>> = Vec::new();
        /// Draws to an image and not to the screen. Materials use it as the texture `"target:NAME"`.
        target: Option<String> = None;
        /// That image's width and height in pixels.
        target_size: UVec2 = UVec2::splat(512), in 1.0..=8192.0, from UVec2;
    }
}

impl Camera {
    /// A perspective camera with a vertical field of view of `fov` degrees.
    pub fn perspective(fov: f32) -> Self {
        Self::default().fov(fov)
    }

    /// An orthographic camera that sees `height` metres from bottom to top.
    pub fn orthographic(height: f32) -> Self {
        Self::default().projection(Projection::Orthographic).height(height)
    }

    /// Adds a full-screen material after those that it has.
    #[must_use]
    pub fn post(mut self, material: impl Into<Ref<Material>>) -> Self {
        self.post.push(material.into());
        self
    }

    /// Draws to the image `"target:NAME"` and not to the screen.
    #[must_use]
    pub fn target(mut self, name: &str) -> Self {
        self.target = Some(name.into());
        self
    }

    #[doc(hidden)]
    pub fn lens(&self) -> Lens {
        match self.projection {
            Projection::Perspective => Lens::Perspective { fov: self.fov.to_radians(), near: self.near },
            Projection::Orthographic => Lens::Orthographic {
                height: self.height,
                near: self.near,
                far: self.far.max(self.near * 1.001),
            },
        }
    }
}
