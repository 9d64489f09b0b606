//! Shows a lone model, framed and lit, and plays its clips.

use maquette::{Bounds, Engine, Handle, Light, Node, NodeDesc, Result};
use maquette_format::AssetName;

use crate::say;

/// Seconds that one clip takes to fade into the next.
const FADE: f32 = 0.2;
/// A reloaded model is framed anew once its box has changed by this share of the smaller one's size.
const REFRAMING: f32 = 0.5;

pub struct Viewer {
    model: Handle<Node>,
    /// The model's box when it was last framed.
    framed: Bounds,
    clips: Vec<String>,
    /// An index into `clips`; one past the end is the pose at rest.
    playing: usize,
    /// The file's own lights while they are off. Exporters disagree about units, so they start off.
    lights: Vec<(Handle<Node>, Option<Box<Light>>)>,
    lights_are_on: bool,
}

impl Viewer {
    /// `name` is a model that the engine has mounted.
    pub fn open(name: &AssetName, engine: &mut Engine) -> Result<Self> {
        engine.always_orbit();
        let model = engine.scene().spawn(NodeDesc::new().name(name.as_str()).model(name.as_str()))?;
        let framed = engine.scene().bounds(model);
        let mut viewer =
            Self { model, framed, clips: Vec::new(), playing: 0, lights: Vec::new(), lights_are_on: false };
        viewer.take_stock(engine)?;
        Ok(viewer)
    }

    /// Finds the model's clips and lights, at first and whenever it has been reloaded.
    pub fn take_stock(&mut self, engine: &mut Engine) -> Result<()> {
        let (scene, had_lights) = (engine.scene(), !self.lights.is_empty());
        let is_lit = |node| scene.desc(node).is_some_and(|desc| desc.light.is_some());
        self.lights.retain(|&(node, _)| scene.contains(node) && !is_lit(node));
        let lit: Vec<_> = scene.nodes().filter(|&node| is_lit(node)).collect();
        for node in lit {
            let mut spare = None;
            if !self.lights_are_on {
                scene.edit(node, |desc| spare = desc.light.take())?;
            }
            self.lights.push((node, spare));
        }
        if !had_lights && !self.lights.is_empty() {
            say("L switches the file's own lights on and off");
        }

        let model = scene.model(self.model).map(|model| model.get());
        let clips: Vec<_> = model.iter().flat_map(|model| model.clip_names()).map(String::from).collect();
        if clips != self.clips {
            (self.clips, self.playing) = (clips, 0);
            if !self.clips.is_empty() {
                say("clips (Space plays the next, and then the pose at rest):");
                for (index, clip) in self.clips.iter().enumerate() {
                    say(&format!("  @{index} {}", clip.escape_debug()));
                }
                scene.animator(self.model)?.play("@0", 0.0)?;
            }
        }

        let (old, new) = (self.framed, scene.bounds(self.model));
        let change = old.min.distance(new.min) + old.max.distance(new.max);
        if change > REFRAMING * old.size().length().min(new.size().length()) {
            self.frame(engine);
        }
        Ok(())
    }

    fn frame(&mut self, engine: &mut Engine) {
        self.framed = engine.scene().bounds(self.model);
        engine.frame_anew();
    }

    fn switch_lights(&mut self, engine: &mut Engine) -> Result<()> {
        self.lights_are_on ^= true;
        self.lights.iter_mut().try_for_each(|(node, spare)| {
            engine.scene().edit(*node, |desc| std::mem::swap(&mut desc.light, spare))
        })
    }

    pub fn update(&mut self, engine: &mut Engine) -> Result<()> {
        if engine.input().pressed("key:escape") {
            engine.quit();
        }
        if engine.input().pressed("key:f") {
            self.frame(engine);
        }
        if engine.input().pressed("key:l") {
            self.switch_lights(engine)?;
        }
        if engine.input().pressed("key:space") && !self.clips.is_empty() {
            self.playing = (self.playing + 1) % (self.clips.len() + 1);
            let mut animator = engine.scene().animator(self.model)?;
            if let Some(clip) = self.clips.get(self.playing) {
                say(&format!("playing {}", clip.escape_debug()));
                animator.play(&format!("@{}", self.playing), FADE)?;
            } else {
                say("at rest");
                animator.stop(FADE);
            }
        }
        Ok(())
    }
}
