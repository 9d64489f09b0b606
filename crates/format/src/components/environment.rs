//! A level's sky, ambient light and picture settings.

use glam::Vec3;

use super::ANY;
use crate::{Ref, Sky, choice, component};

choice! {
    /// The curve from light to what a screen can show.
    pub enum Tonemap {
        /// Keeps colours as they are until they are very bright (Khronos PBR Neutral).
        Neutral = "neutral",
        /// Filmic and contrasty (Stephen Hill's fit of ACES).
        Aces = "aces",
        /// Clips at 1.
        None = "none",
    }
}

choice! {
    /// How jagged edges are smoothed.
    pub enum Antialias {
        Fxaa = "fxaa",
        None = "none",
    }
}

choice! {
    /// A ceiling on the costly settings, for weak machines.
    pub enum Quality {
        /// Everything as the level sets it.
        High = "high",
        Medium = "medium",
        Low = "low",
    }
}

choice! {
    /// What is shown in place of the picture, or over it.
    pub enum DebugView {
        None = "none",
        BaseColor = "base_color",
        Normal = "normal",
        Metallic = "metallic",
        Roughness = "roughness",
        Emissive = "emissive",
        Depth = "depth",
        Node = "node",
        /// The materials' occlusion with both sides of SSAO; neutral is mid grey.
        Occlusion = "occlusion",
        Cascades = "cascades",
        LightCount = "light_count",
        Bounds = "bounds",
        Frusta = "frusta",
        /// The outlines of colliders and characters.
        Colliders = "colliders",
    }
}

component! {
    /// Screen-space ambient occlusion, with two sides.
    ///
    /// ```
    /// # use maquette::{glam::*, *};
    /// # let mut engine = Engine::new();
    /// # let scene = engine.scene();
    /// let mut environment = Environment::new();
    /// environment.ssao = Some(Ssao::default().shadow(0.5).highlight(0.0));
    /// scene.set_environment(environment)?;
    /// # Ok::<(), Problem>(())
    /// ```
    pub struct Ssao {
        /// How much creases darken.
        shadow: f32 = 1.0, in 0.0..=16.0, from f32;
        /// How much convex edges brighten.
        highlight: f32 = 0.3, in 0.0..=16.0, from f32;
        /// Metres around a crease that darken.
        shadow_radius: f32 = 0.5, in 0.0..=1e6, from f32;
        /// Metres around an edge that brighten.
        highlight_radius: f32 = 0.1, in 0.0..=1e6, from f32;
        /// The share of lamp and sun light that creases lose too; ambient light loses all of its share.
        direct: f32 = 0.25, in 0.0..=1.0, from f32;
        /// Works on a quarter of the pixels.
        half_resolution: bool = false, from bool;
    }
}

component! {
    /// Exponential fog.
    ///
    /// ```
    /// # use maquette::{glam::*, *};
    /// # let mut engine = Engine::new();
    /// # let scene = engine.scene();
    /// scene.set_environment(Environment::new().fog(Fog::default().density(0.05)))?;
    /// assert!(scene.environment().fog.is_some());
    /// # Ok::<(), Problem>(())
    /// ```
    pub struct Fog {
        /// Linear RGB.
        color: Vec3 = Vec3::new(0.62, 0.7, 0.8), as Color, in 0.0..=ANY, from Vec3;
        /// Of a surface's light, `exp(-density × metres)` reaches the eye.
        density: f32 = 0.02, in 0.0..=1e6, from f32;
        /// Metres from the eye at which it begins.
        start: f32 = 0.0, in 0.0..=ANY, from f32;
    }
}

component! {
    /// The size and reach of shadow maps.
    ///
    /// ```
    /// # use maquette::{glam::*, *};
    /// # let mut engine = Engine::new();
    /// # let scene = engine.scene();
    /// scene.set_environment(Environment::new().shadows(Shadows::default().cascades(2)))?;
    /// assert_eq!(scene.environment().shadows.cascades, 2);
    /// # Ok::<(), Problem>(())
    /// ```
    pub struct Shadows {
        /// Metres from the camera at which the sun's shadows end. Unset, it follows the scene's size.
        distance: Option<f32> = None, in 1e-4..=1e6, from f32;
        /// Metres from the camera at which the first cascade ends. Unset, it follows `distance`.
        first_cascade: Option<f32> = None, in 1e-4..=1e6, from f32;
        /// Shadow maps that the sun has, each for a farther slice of the view.
        cascades: u32 = 4, in 1.0..=4.0, from u32;
        /// Pixels along a side of each cascade.
        size: u32 = 2048, in 64.0..=4096.0, from u32;
        /// Pixels along a side of the atlas that points and spots share.
        atlas_size: u32 = 4096, in 256.0..=8192.0, from u32;
        /// Points and spots that cast shadows at once; the most important win.
        budget: u32 = 8, in 0.0..=40.0, from u32;
    }
}

component! {
    /// What surrounds a level, and how its picture is finished.
    ///
    /// ```
    /// # use maquette::{glam::*, *};
    /// # let mut engine = Engine::new();
    /// engine.set_size(32, 32);
    /// engine.scene().set_environment(Environment::plain().background(Vec3::X))?;
    /// assert_eq!(engine.screenshot()?.pixel(0, 0), Some([255, 0, 0]));
    /// # Ok::<(), Problem>(())
    /// ```
    pub struct Environment {
        /// Linear RGB in place of the sky; not tone-mapped.
        background: Option<Vec3> = None, as Color, in 0.0..=ANY, from Vec3;
        /// Adds `ambient × base colour`, in place of the sky's light.
        ambient: Option<Vec3> = None, as Color, in 0.0..=ANY, from Vec3;
        /// An equirectangular `.hdr` in place of the procedural sky.
        sky: Option<Ref<Sky>> = None;
        /// Multiplies the sky and its light.
        sky_intensity: f32 = 1.0, in 0.0..=1e6, from f32;
        /// Degrees by which an `.hdr` sky is turned about +Y.
        sky_rotation: f32 = 0.0, from f32;
        /// Fog; none unless set.
        fog: Option<Fog> = None, from Fog;
        /// A pixel is `sRGB(tonemap(radiance × exposure))`.
        exposure: f32 = 1.0, in 0.0..=1e12, from f32;
        /// The curve from light to what a screen can show.
        tonemap: Tonemap = Tonemap::Neutral, from Tonemap;
        /// How jagged edges are smoothed.
        antialias: Antialias = Antialias::Fxaa, from Antialias;
        /// How much of the light above white spreads to its surroundings; 0 turns it off.
        bloom: f32 = 0.15, in 0.0..=16.0, from f32;
        /// Ambient occlusion, or false.
        ssao: Option<Ssao> = Some(Ssao::default()), from Option<Ssao>;
        /// The size and reach of shadow maps.
        shadows: Shadows = Shadows::default(), from Shadows;
        /// Points and spots that shine at once; the most important of those in view win.
        max_lights: u32 = 4096, in 0.0..=16384.0, from u32;
        /// Pixels by which a simpler level of detail may differ; 0 always draws the full mesh.
        lod_error: f32 = 0.5, in 0.0..=1e4, from f32;
        /// The scene is drawn at this fraction of the picture's size; above 1 it is supersampled.
        render_scale: f32 = 1.0, in 0.1..=2.0, from f32;
        /// A ceiling on the costly settings, for weak machines.
        quality: Quality = Quality::High, from Quality;
        /// Metres a second squared, for dynamic bodies.
        gravity: Vec3 = Vec3::new(0.0, -9.81, 0.0), in -1e6..=1e6, from Vec3;
        /// Shows one of the renderer's inner values.
        debug: DebugView = DebugView::None, from DebugView;
        /// Shows the CPU and GPU time of each pass over the picture.
        overlay: bool = false, from bool;
    }
}

impl Environment {
    /// A sky and a good-looking picture.
    pub fn new() -> Self {
        Self::default()
    }

    /// Black, with no light of its own and nothing done to the picture: a pixel is `sRGB(radiance)`.
    pub fn plain() -> Self {
        let dark = Self::default().background(Vec3::ZERO).ambient(Vec3::ZERO);
        dark.tonemap(Tonemap::None).antialias(Antialias::None).bloom(0.0).ssao(None)
    }

    /// An equirectangular `.hdr` in place of the procedural sky.
    #[must_use]
    pub fn sky(mut self, sky: impl Into<Ref<Sky>>) -> Self {
        self.sky = Some(sky.into());
        self
    }
}
