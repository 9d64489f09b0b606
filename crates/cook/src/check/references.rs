//! Checks that what a file names exists: assets, camera targets, and a model's slots, clips, joints and morphs.

use std::collections::{BTreeSet, HashMap, HashSet};

use maquette_format::{
    AssetName, Kind, LevelNode, Model, ModelNode, NodeDesc, Problem, ProblemKind, property::Property,
};

use super::catalog::{Catalog, Missing};
use crate::{
    findings::{Findings, suggest},
    source::SourceKind,
};

/// The names of the images that cameras draw to, in the form in which they are compared.
pub(super) type Targets = BTreeSet<String>;

pub(super) fn targets_of(nodes: &[LevelNode]) -> Targets {
    let targets = nodes.iter().filter_map(|node| node.properties.camera.as_ref()?.target.as_deref());
    targets.map(|target| AssetName::new(target).key().into()).collect()
}

fn target_named(name: &AssetName) -> Option<&str> {
    name.key().strip_prefix("target:")
}

pub(super) struct References<'a> {
    pub catalog: &'a Catalog<'a>,
    pub targets: &'a Targets,
    pub findings: &'a mut Findings,
}

impl References<'_> {
    /// Checks each asset that the component in the table at `table` names.
    pub fn of<T: Property>(&mut self, component: &T, table: &[&str]) {
        component.visit_assets(&mut table.to_vec(), &mut |path, kind, name| self.one(name, kind, path));
    }

    pub fn one(&mut self, name: &AssetName, kind: Kind, path: &[&str]) {
        if let Some(target) = target_named(name).filter(|_| kind == Kind::Image) {
            if !self.targets.contains(target) {
                self.findings.error(path, || no_camera(target, self.targets));
            }
            return;
        }
        match self.catalog.find(name, kind) {
            Ok(found) => self.letter_case(name, &found.name, path),
            Err(Missing::Broken) => {}
            Err(Missing::Absent) => self.findings.error(path, || self.catalog.explain(name, kind)),
        }
    }

    fn letter_case(&mut self, typed: &AssetName, real: &AssetName, path: &[&str]) {
        let differs =
            |(typed, real): &(&str, &str)| typed != real && typed.to_lowercase() == real.to_lowercase();
        let whole_and_file = [(typed.as_str(), real.as_str()), (typed.split().0, real.split().0)];
        if let Some((typed, real)) = whole_and_file.into_iter().find(differs) {
            self.findings.warning(path, || {
                Problem::invalid(
                    format!("{typed:?} is not in the letter case of its file"),
                    format!("write {real:?}"),
                )
            });
        }
    }

    /// The assets that a file's own nodes name.
    pub fn of_written_nodes(&mut self, nodes: &[LevelNode]) {
        nodes.iter().for_each(|node| self.of(&node.properties, &["nodes", &node.id]));
    }

    /// What depends on a node's surroundings and overrides.
    pub fn of_placed_nodes(&mut self, nodes: &[LevelNode]) {
        let mut joints = HashMap::new();
        for node in nodes {
            self.targets_of_materials(node);
            let (desc, table) = (&node.properties, ["nodes", &node.id]);
            self.parts_of_model(desc, None, &table);
            self.morphs(desc, &[], &table);
            self.joint(
                desc,
                node.parent.map(|parent| &nodes[parent as usize].properties),
                &table,
                &mut joints,
            );
            self.overridden_objects(node, &mut joints);
        }
    }

    fn overridden_objects(&mut self, holder: &LevelNode, joints: &mut HashMap<AssetName, HashSet<String>>) {
        let LevelNode { id, properties, .. } = holder;
        let name = properties.model.as_ref().filter(|_| !properties.overrides.is_empty());
        let Some(model) = name.and_then(|name| self.catalog.model(name.name())) else { return };
        for object in &model.nodes {
            let Some(own) = properties.overrides.get(&object.name) else { continue };
            let (desc, table) = (own.alone(), ["nodes", id, "overrides", &object.name]);
            let kept = object.parts.iter().filter(|_| desc.mesh.is_none());
            let meshes: Vec<_> = kept.map(|part| &model.meshes[part.mesh as usize]).collect();
            self.parts_of_model(desc, Some((&*model, object)).filter(|_| !meshes.is_empty()), &table);
            self.morphs(desc, &meshes, &table);
            self.joint(desc, Some(properties), &table, joints);
            textures_without_images(desc, &NodeDesc::new(), &table, self.findings);
        }
    }

    fn targets_of_materials(&mut self, node: &LevelNode) {
        node.properties.visit_assets(&mut vec!["nodes", &node.id], &mut |path, kind, name| {
            let Some(material) = (kind == Kind::Material).then(|| self.catalog.material(name)).flatten()
            else {
                return;
            };
            material.visit_assets(&mut Vec::new(), &mut |_, _, image| {
                if let Some(target) = target_named(image).filter(|target| !self.targets.contains(*target)) {
                    self.findings.error(path, || {
                        no_camera(target, self.targets).within(format!("the material {name:?}"))
                    });
                }
            });
        });
    }

    /// `object` is what the node is in a model above it, if it shows that object's meshes.
    fn parts_of_model(
        &mut self,
        properties: &NodeDesc,
        object: Option<(&Model, &ModelNode)>,
        table: &[&str],
    ) {
        let Some(name) = properties.model.as_ref().map(|model| model.name()) else {
            let set = [
                ("materials", !properties.materials.is_empty() && object.is_none()),
                ("animation", properties.animation.is_some()),
            ];
            for (field, _) in set.into_iter().filter(|(_, is_set)| *is_set) {
                let fix = if field == "materials" {
                    "for a mesh, write `material`"
                } else {
                    "set it on a node with a model"
                };
                let cause = format!("`{field}` does nothing, because the node has no `model`");
                self.findings
                    .warning(&below(table, &[field]), || Problem::new(ProblemKind::Unknown, cause, fix));
            }
            if let Some((model, object)) = object {
                let own = object.parts.iter().map(|part| &*model.slots[part.slot as usize].name);
                self.slots(properties, &format!("the object {:?}", object.name), &Vec::from_iter(own), table);
            }
            return;
        };
        let Some(model) = self.catalog.model(name) else { return };
        self.slots(properties, &the_model(name), &Vec::from_iter(model.slot_names()), table);
        if let Some(animation) = &properties.animation {
            self.clip(&animation.clip, name, &model, &below(table, &["animation", "clip"]));
        }
    }

    fn slots(&mut self, properties: &NodeDesc, owner: &str, known: &[&str], table: &[&str]) {
        for slot in properties.materials.names().filter(|slot| !known.contains(slot)) {
            self.inexact(owner, "material slot", slot, known, &below(table, &["materials", slot]));
        }
    }

    fn clip(&mut self, clip: &str, model_name: &AssetName, model: &Model, path: &[&str]) {
        let elsewhere = AssetName::new(clip);
        let own = model_name.with_part("clip", if clip.is_empty() { "@0" } else { clip });
        if elsewhere.split().1.is_some() {
            self.one(&elsewhere, Kind::Clip, path);
        } else if clip.is_empty() || clip.starts_with('@') {
            self.one(&own, Kind::Clip, path);
        } else if model.clip_named(clip).is_none() && SourceKind::of(&elsewhere) == Some(SourceKind::Model) {
            self.one(&elsewhere.with_part("clip", "@0"), Kind::Clip, path);
        } else if model.clip_named(clip).is_none() {
            self.findings.error(path, || lacks(&the_model(model_name), "clip", clip, model.clip_names()));
        }
    }

    /// For a name that is not among `known`. The engine still finds one that differs only in letter case.
    fn inexact(&mut self, owner: &str, what: &str, typed: &str, known: &[&str], path: &[&str]) {
        match known.iter().find(|known| known.eq_ignore_ascii_case(typed)) {
            Some(real) => self.findings.warning(path, || {
                let cause = format!("{typed:?} is not in the letter case of the {what}");
                Problem::invalid(cause, format!("write {real:?}"))
            }),
            None => self.findings.error(path, || lacks(owner, what, typed, known.iter().copied())),
        }
    }

    /// `of_object` are the meshes that the node has as an object of a model.
    fn morphs(&mut self, properties: &NodeDesc, of_object: &[&AssetName], table: &[&str]) {
        let catalog = self.catalog;
        if properties.morphs.is_empty() {
            return;
        }
        let model = properties.model.as_ref().map(|model| catalog.model(model.name()));
        let of_model = model.iter().flatten().flat_map(|model| &model.meshes);
        let names =
            properties.mesh.iter().map(|mesh| mesh.name()).chain(of_model).chain(of_object.iter().copied());
        let meshes: Option<Vec<_>> = names.map(|mesh| catalog.find(mesh, Kind::Mesh).ok()).collect();
        // A mesh or model that is missing has an error of its own.
        let Some(meshes) = meshes.filter(|_| model.as_ref().is_none_or(Option::is_some)) else { return };
        let known: BTreeSet<&str> = meshes.iter().flat_map(|mesh| &mesh.morphs).map(String::as_str).collect();
        for typed in properties.morphs.names().filter(|typed| !known.contains(typed)) {
            self.findings.error(&below(table, &["morphs", typed]), || {
                let cause = format!("none of its meshes has the morph target {typed:?}");
                let otherwise = "set it on the node that has the mesh or model; see `maquette inspect`";
                Problem::new(ProblemKind::NotFound, cause, suggest(typed, known.iter().copied(), otherwise))
            });
        }
    }

    /// `known` keeps the joints of each model that has been asked for one.
    fn joint(
        &mut self,
        node: &NodeDesc,
        parent: Option<&NodeDesc>,
        table: &[&str],
        known: &mut HashMap<AssetName, HashSet<String>>,
    ) {
        let (Some(joint), path) = (&node.joint, below(table, &["joint"])) else { return };
        let Some(name) = parent.and_then(|parent| parent.model.as_ref()).map(|model| model.name()) else {
            let cause = format!("it follows the joint {joint:?}, but its parent has no model");
            return self
                .findings
                .error(&path, || Problem::invalid(cause, "set `parent` to the node with the model"));
        };
        let Some(model) = self.catalog.model(name) else { return };
        let joints = known
            .entry(name.clone())
            .or_insert_with(|| model.nodes.iter().map(|node| node.name.clone()).collect());
        if !joints.contains(joint) {
            self.inexact(
                &the_model(name),
                "joint",
                joint,
                &Vec::from_iter(joints.iter().map(String::as_str)),
                &path,
            );
        }
    }
}

/// An override may leave out a texture's image only where the node `written` has that texture.
pub(super) fn textures_without_images(
    own: &NodeDesc,
    written: &NodeDesc,
    table: &[&str],
    findings: &mut Findings,
) {
    let in_textures = own.textures.iter().filter(|(name, _)| written.textures.get(name).is_none());
    let in_params = own.params.iter().filter_map(|(name, param)| {
        let is_new = written.params.get(name).is_none_or(|param| param.texture().is_none());
        Some(("params", (name, param.texture().filter(|_| is_new)?)))
    });
    for (field, (name, texture)) in in_textures.map(|entry| ("textures", entry)).chain(in_params) {
        if texture.image.as_str().is_empty() {
            findings.error(&below(table, &[field, name]), || {
                let cause =
                    format!("the overridden node does not set `{field}.{name}` itself, so it names no image");
                Problem::new(ProblemKind::NotFound, cause, "add image = \"…\", with a path from assets/")
            });
        }
    }
}

fn below<'a>(table: &[&'a str], keys: &[&'a str]) -> Vec<&'a str> {
    [table, keys].concat()
}

fn the_model(name: &AssetName) -> String {
    format!("the model {name:?}")
}

fn lacks<'a>(owner: &str, what: &str, typed: &str, known: impl Iterator<Item = &'a str>) -> Problem {
    let fix = suggest(typed, known, "see `maquette inspect`");
    Problem::new(ProblemKind::NotFound, format!("{owner} has no {what} {typed:?}"), fix)
}

fn no_camera(target: &str, known: &Targets) -> Problem {
    let add = format!("add a node with `camera = {{ target = {target:?} }}`");
    let cause = format!("no camera draws to the texture \"target:{target}\"");
    Problem::new(ProblemKind::NotFound, cause, suggest(target, known.iter().map(String::as_str), &add))
}
