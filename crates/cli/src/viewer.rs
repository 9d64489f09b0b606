//! Shows a lone model, framed and lit, and plays its clips.

use std::path::Path;

use maquette::{Engine, Handle, Light, Node, NodeDesc, Result};
use maquette_assets::MemoryMount;
use maquette_format::Problem;

use crate::say;

/// Seconds that one clip takes to fade into the next.
const FADE: f32 = 0.2;

pub struct Viewer {
    model: Handle<Node>,
    clips: Vec<String>,
    /// An index into `clips`; one past the end is the pose at rest.
    playing: usize,
    /// The file's own lights while they are off. Exporters disagree about units, so they start off.
    lights: Vec<(Handle<Node>, Option<Light>)>,
}

impl Viewer {
    pub fn open(path: &Path, engine: &mut Engine) -> Result<Self> {
        let (name, cooked) = maquette_cook::cook_lone_file(path)?;
        cooked.problems.iter().for_each(Problem::print);
        engine.always_orbit();
        let scene = engine.scene();
        scene.assets().push_mount(cooked.assets.into_iter().collect::<MemoryMount>());
        let model = scene.spawn(NodeDesc::new().name(name.as_str()).model(name.as_str()))?;

        let clips = scene
            .model(model)
            .iter()
            .flat_map(|model| model.get().clip_names().map(String::from).collect::<Vec<_>>())
            .collect();
        let lights = scene.nodes().filter(|&node| scene.desc(node).is_some_and(|desc| desc.light.is_some()));
        let mut viewer = Self { model, clips, playing: 0, lights: lights.map(|node| (node, None)).collect() };
        if !viewer.lights.is_empty() {
            say("L switches the file's own lights on and off");
            viewer.switch_lights(engine)?;
        }
        if !viewer.clips.is_empty() {
            say("clips (Space plays the next, and then the pose at rest):");
            viewer
                .clips
                .iter()
                .enumerate()
                .for_each(|(index, clip)| say(&format!("  @{index} {}", clip.escape_debug())));
            engine.scene().animator(model)?.play("@0", 0.0)?;
        }
        Ok(viewer)
    }

    fn switch_lights(&mut self, engine: &mut Engine) -> Result<()> {
        self.lights.iter_mut().try_for_each(|(node, spare)| {
            engine.scene().edit(*node, |desc| std::mem::swap(&mut desc.light, spare))
        })
    }

    pub fn update(&mut self, engine: &mut Engine) -> Result<()> {
        if engine.input().pressed("key:escape") {
            engine.quit();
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
