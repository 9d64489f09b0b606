//! Spawns what a level's scripts may, in a scene of its own, so that play waits for neither files nor pipelines.
//!
//! It goes by the names in their text and props. A wrong guess costs only time and memory.

use std::{collections::BTreeSet, mem::swap};

use maquette_assets::Assets;
use maquette_format::{AssetName, Blend, Camera, Material, NodeDesc, Particles, Script, ShaderForm, Value};
use maquette_frame::{Foreseen, Phase};

use crate::Scene;

const MOST_ASSETS: usize = 256;
const MODEL_ENDINGS: [&str; 5] = [".glb", ".gltf", ".fbx", ".dae", ".obj"];

#[derive(Default)]
pub struct Rehearsal {
    pub is_done: bool,
    /// Keeps its assets loaded.
    _stage: Option<Box<Scene>>,
}

/// The names that have been met, and those of them that are still to be looked into.
#[derive(Default)]
struct Names {
    met: BTreeSet<AssetName>,
    waiting: Vec<AssetName>,
}

impl Names {
    fn meet(&mut self, name: AssetName) {
        if self.met.insert(name.clone()) {
            self.waiting.push(name);
        }
    }

    fn meet_text(&mut self, text: &str) {
        if text.contains('.') && !text.contains('\n') {
            self.meet(AssetName::new(text));
        }
    }

    fn meet_value(&mut self, value: &Value) {
        match value {
            Value::Text(text) => self.meet_text(text),
            Value::List(values) => values.iter().for_each(|value| self.meet_value(value)),
            Value::Table(fields) => fields.iter().for_each(|(_, value)| self.meet_value(value)),
            _ => {}
        }
    }

    fn meet_scripts_of(&mut self, desc: &NodeDesc) {
        let others = desc.scripts.iter().map(|other| (&other.path, &other.props));
        for (script, props) in desc.script.iter().map(|script| (script, &desc.props)).chain(others) {
            self.meet(script.name().clone());
            props.iter().for_each(|(_, value)| self.meet_value(value));
        }
    }

    fn read_script(&mut self, name: &AssetName, source: &str) {
        let mut is_required = false;
        for piece in source.split(['"', '\'', '`']) {
            match is_required {
                true => Script::candidates(name, piece).into_iter().for_each(|module| self.meet(module)),
                false => self.meet_text(piece),
            }
            is_required = piece.trim_end_matches([' ', '(']).ends_with("require");
        }
    }
}

/// A node that shows the asset, if it is of a kind that can be shown.
fn node_for(name: &AssetName, assets: &mut Assets) -> Option<NodeDesc> {
    let (node, file) = (NodeDesc::new(), name.key());
    if file.ends_with(".construct.toml") {
        return Some(node.construct(name.clone()));
    }
    if !file.ends_with(".material.toml") {
        return MODEL_ENDINGS.iter().any(|ending| file.ends_with(ending)).then(|| node.model(name.clone()));
    }
    let shader = assets.load::<Material>(name.clone()).ok()?.get().shader.clone();
    Some(match shader.and_then(|shader| assets.load(shader).ok()).map(|shader| shader.get().form) {
        Some(ShaderForm::Post) => {
            let mut camera = Camera::default();
            camera.post.push(name.clone().into());
            node.camera(camera)
        }
        _ => node.mesh("builtin:cube").material(name.clone()),
    })
}

impl Scene {
    /// Says what the next picture may build. It follows [`prepare_frame`](Self::prepare_frame).
    #[doc(hidden)]
    pub fn note_phase(&mut self, has_ticked: bool, is_paused: bool) {
        self.frame.phase = if self.frame.wants_everything || !has_ticked {
            Phase::Still
        } else if self.rehearsal.is_done {
            if is_paused { Phase::Still } else { Phase::Playing }
        } else {
            self.rehearse();
            Phase::Starting
        };
    }

    fn rehearse(&mut self) {
        let (mut stage, mut names) = (Box::<Self>::default(), Names::default());
        self.nodes.iter().for_each(|(_, node)| names.meet_scripts_of(&node.desc));
        swap(&mut stage.assets, &mut self.assets);
        if !names.met.is_empty() {
            // What scripts make without naming a file.
            _ = stage.spawn(NodeDesc::new().mesh("builtin:cube"));
            for blend in [Blend::Alpha, Blend::Additive] {
                _ = stage.spawn(NodeDesc::new().particles(Particles::default().blend(blend)));
            }
        }
        let (mut foreseen, mut count) = (Foreseen::default(), 0);
        while let Some(name) = names.waiting.pop().filter(|_| count < MOST_ASSETS) {
            if name.key().ends_with(".luau") {
                let script = stage.assets.load::<Script>(name.clone());
                script.iter().for_each(|script| names.read_script(&name, script.get().source()));
            } else if let Some(Ok(node)) = node_for(&name, &mut stage.assets).map(|desc| stage.spawn(desc)) {
                stage
                    .tree
                    .subtree(node.slot())
                    .for_each(|slot| names.meet_scripts_of(&stage.nodes[slot].desc));
                foreseen.effects.extend(stage.view_of(node).into_iter().flat_map(|view| view.post));
                count += 1;
            }
        }
        stage.update();
        swap(&mut stage.assets, &mut self.assets);

        foreseen.batches.extend(stage.frame.batches.iter().flatten().cloned());
        for scene in [&*self, &stage] {
            foreseen.lights.extend(
                scene
                    .lights
                    .iter()
                    .filter_map(|slot| scene.nodes[slot as u32].desc.light.as_deref().cloned()),
            );
        }
        (self.frame.foreseen, self.rehearsal) = (foreseen, Rehearsal { is_done: true, _stage: Some(stage) });
    }
}
