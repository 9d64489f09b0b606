//! Material slots: one for each of the artist's materials, and which of the game's materials replace them.

use std::collections::{HashMap, HashSet};

use maquette_format::{AssetName, Named, Problem, ProblemKind, Severity, Value, nearest_name};

use super::{names, source::*};
use crate::Job;

pub struct Slot {
    pub name: String,
    /// Its index in the scene.
    pub material: usize,
    pub replacement: Option<AssetName>,
}

pub struct Slots {
    /// The first ones match the scene's materials.
    pub list: Vec<Slot>,
    /// Where only some users of a material ask for a replacement, they get a slot of their own.
    own: HashMap<(usize, Option<AssetName>), u32>,
}

/// The material file that a custom property `material` names. Other text under that name is the game's own data.
fn asked_for(custom: &Named<Value>) -> Option<AssetName> {
    let (_, value) = custom.iter().find(|(name, _)| name.eq_ignore_ascii_case("material"))?;
    let name = AssetName::new(value.as_text()?.trim());
    (name.key().ends_with(".toml") || name.is_builtin() || name.split().1.is_some()).then_some(name)
}

fn asked_by(scene: &Scene, node: &Node, instance: &Instance) -> Option<AssetName> {
    asked_for(&node.custom).or_else(|| asked_for(&scene.meshes[instance.mesh].custom))
}

/// Gives every primitive a material, adding a plain one to the scene if any has none.
pub fn fill_materials(scene: &mut Scene) {
    let (plain, mut is_needed) = (scene.materials.len(), false);
    for instance in scene.nodes.iter_mut().flat_map(|node| &mut node.meshes) {
        instance.materials.resize(scene.meshes[instance.mesh].primitives.len(), None);
        for material in instance.materials.iter_mut().filter(|material| material.is_none()) {
            (*material, is_needed) = (Some(plain), true);
        }
    }
    if is_needed {
        scene.materials.push(Material { name: "default".into(), ..Material::default() });
    }
}

impl Slots {
    pub fn new(scene: &Scene, job: &Job) -> Self {
        let mut requests = vec![Vec::new(); scene.materials.len()];
        let mut seen = HashSet::new();
        for (node, instance) in
            scene.nodes.iter().flat_map(|node| node.meshes.iter().map(move |mesh| (node, mesh)))
        {
            let asked = asked_by(scene, node, instance);
            for &material in instance.materials.iter().flatten() {
                if seen.insert((material, asked.clone())) {
                    requests[material].push((asked.clone(), node.name.as_str()));
                }
            }
        }
        let names = names::unique(scene.materials.iter().map(|material| material.name.as_str()), "material");
        let (mut list, mut extra, mut own) = (Vec::new(), Vec::new(), HashMap::new());
        for (material, (name, requests)) in names.iter().zip(requests).enumerate() {
            let mut replacement = job.settings.materials.get(name).map(|set| set.name().clone());
            if replacement.is_none() {
                let shared = requests.iter().map(|request| request.0.clone()).min().flatten();
                for (asked, node) in requests.into_iter().filter(|request| request.0 != shared) {
                    own.insert((material, asked.clone()), (names.len() + extra.len()) as u32);
                    extra.push(Slot { name: format!("{name} ({node})"), material, replacement: asked });
                }
                replacement = shared.or_else(|| asked_for(&scene.materials[material].custom));
            }
            list.push(Slot { name: name.clone(), material, replacement });
        }
        list.append(&mut extra);
        let unique = names::unique(list.iter().map(|slot| slot.name.as_str()), "material");
        for (slot, name) in list.iter_mut().zip(unique) {
            slot.name = name;
            if let Some(file) =
                slot.replacement.take_if(|file| job.assets_folder.is_none() && !file.is_builtin())
            {
                let cause =
                    format!("the slot {:?} asks for {file}, which only a game's levels show", slot.name);
                job.warn(Problem::new(ProblemKind::NotFound, cause, "").with_severity(Severity::Note));
            }
        }
        // One glob may cover files with different slots, so only what looks misspelt is reported.
        for typed in job.settings.materials.names().filter(|typed| !names.iter().any(|name| name == typed)) {
            let free =
                names.iter().map(String::as_str).filter(|name| job.settings.materials.get(name).is_none());
            if let Some(near) = nearest_name(typed, free) {
                let cause =
                    format!("the import settings replace the material slot {typed:?}, which it lacks");
                job.warn(Problem::new(ProblemKind::Unknown, cause, format!("write {near:?}")));
            }
        }
        Self { list, own }
    }

    /// The slot that one primitive of a node is drawn with.
    pub fn find(&self, scene: &Scene, node: &Node, instance: &Instance, primitive: usize) -> u32 {
        let material = instance.materials[primitive].expect("materials are filled first");
        self.own.get(&(material, asked_by(scene, node, instance))).copied().unwrap_or(material as u32)
    }
}
