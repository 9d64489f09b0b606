//! The clip that a model plays.

use crate::component;

component! {
    /// Plays one clip on the node's model.
    ///
    /// ```no_run
    /// # use maquette::{glam::*, *};
    /// # let mut engine = Engine::new();
    /// # let scene = engine.scene();
    /// scene.assets().mount(".maquette/cooked")?;
    /// scene.spawn(NodeDesc::new().model("hero.glb").animation(Animation::new("Run").speed(0.5)))?;
    /// # Ok::<(), Problem>(())
    /// ```
    pub struct Animation short clip {
        /// One of the model's clips by name or as `@2`, or another file's, as `run.fbx#clip/Run`; empty for the first.
        clip: String = String::new(), names Clip, from &str;
        /// Seconds into the clip.
        time: f32 = 0.0, from f32;
        /// Clip seconds per second; negative plays backwards.
        speed: f32 = 1.0, from f32;
        /// Whether it starts again at its end, or holds the last pose.
        looping: bool = true, from bool;
    }
}

impl Animation {
    /// Loops `clip` from its start.
    pub fn new(clip: &str) -> Self {
        Self::default().clip(clip)
    }
}
