//! What is wrong with each node: its own values, and the assets that it names.

use std::sync::Arc;

use foldhash::HashMap;
use maquette_cook::Inventory;
use maquette_document::Document;
use maquette_format::{
    AssetName, Kind, Material, NodeDesc, Problem, ProblemKind, Severity, property::Property,
};
use maquette_scene::Scene;

use crate::Cooking;

/// What is known of a node that names an asset from a file, or has something wrong.
#[derive(Default)]
struct Record {
    assets: Vec<(Kind, AssetName)>,
    misfits: Vec<Problem>,
    refusals: Vec<Problem>,
}

#[derive(Default)]
pub struct Faults {
    records: HashMap<String, Record>,
    standing: HashMap<String, Vec<Problem>>,
    of_assets: HashMap<AssetName, Option<Problem>>,
    /// The cooker's revision at the last review.
    reviewed: Option<u64>,
    inventory: Arc<Inventory>,
}

fn files_named(properties: &impl Property) -> Vec<(Kind, AssetName)> {
    let mut named = Vec::new();
    properties.visit_assets(&mut Vec::new(), &mut |_, kind, name| {
        let is_own_clip = kind == Kind::Clip && name.split().1.is_none();
        if !(name.is_builtin()
            || name.key().starts_with("target:")
            || name.as_str().is_empty()
            || is_own_clip)
        {
            named.push((kind, name.clone()));
        }
    });
    named
}

/// The node that one of the checks' problems is about.
fn node_in(problem: &Problem) -> Option<&str> {
    Some(problem.cause().strip_prefix("node \"")?.split_once('"')?.0)
}

impl Faults {
    pub fn of_node(&self, id: &str) -> &[Problem] {
        self.standing.get(id).map_or(&[], Vec::as_slice)
    }

    pub fn troubled(&self) -> impl Iterator<Item = &str> {
        self.standing.keys().map(String::as_str)
    }

    pub fn forget(&mut self, id: &str) {
        self.records.remove(id);
        self.standing.remove(id);
    }

    pub fn note(
        &mut self,
        id: &str,
        (desc, misfits, refusals): (&NodeDesc, Vec<Problem>, Vec<Problem>),
        scene: &mut Scene,
        cooking: &Cooking,
    ) {
        self.forget(id);
        let record = Record { assets: files_named(desc), misfits, refusals };
        if !(record.assets.is_empty() && record.misfits.is_empty() && record.refusals.is_empty()) {
            self.judge(id, &record, scene, cooking);
            self.records.insert(id.into(), record);
        }
    }

    pub fn is_behind(&self, cooking: &Cooking) -> bool {
        self.reviewed != Some(cooking.revision())
    }

    /// Judges every node anew by what the cooker knows now.
    pub fn review(&mut self, scene: &mut Scene, level: &Document, cooking: &Cooking) {
        let is_same_stock = Arc::ptr_eq(&self.inventory, &cooking.inventory);
        (self.reviewed, self.inventory) = (Some(cooking.revision()), cooking.inventory.clone());
        // An unsaved material that is being tuned is reloaded with every frame.
        let known = std::mem::take(&mut self.of_assets);
        let kind_of = |name: &AssetName| {
            if name.key().ends_with(".material.toml") { Kind::Material } else { Kind::Mesh }
        };
        if is_same_stock
            && known.iter().all(|(name, was)| self.of_asset(kind_of(name), name, scene, cooking) == *was)
        {
            return;
        }
        let records = std::mem::take(&mut self.records);
        self.standing.clear();
        records.iter().for_each(|(id, record)| self.judge(id, record, scene, cooking));
        self.records = records;

        // The checks see more, such as a shader that does not fit its mesh, but only in the level as it is saved.
        let (file, mut found) = (AssetName::new(&level.name()), HashMap::<_, Vec<_>>::default());
        let is_in_level =
            |problem: &&Problem| problem.file().is_some_and(|name| AssetName::new(name) == file);
        for problem in cooking.inventory.problems.iter().filter(|_| !level.is_dirty()).filter(is_in_level) {
            if let Some(id) =
                node_in(problem).filter(|id| level.has_node(id) && !self.standing.contains_key(*id))
            {
                found.entry(id.to_owned()).or_default().push(problem.clone());
            }
        }
        self.standing.extend(found);
    }

    fn judge(&mut self, id: &str, record: &Record, scene: &mut Scene, cooking: &Cooking) {
        let mut problems = record.misfits.clone();
        // Until the first cook has ended, an asset that is missing may only be late.
        if cooking.is_ready() {
            problems.extend(
                record.assets.iter().filter_map(|(kind, name)| self.of_asset(*kind, name, scene, cooking)),
            );
            if problems.len() == record.misfits.len() {
                problems.extend(record.refusals.iter().cloned());
            }
        }
        if !problems.is_empty() {
            self.standing.insert(id.into(), problems);
        }
    }

    fn of_asset(
        &mut self,
        kind: Kind,
        name: &AssetName,
        scene: &mut Scene,
        cooking: &Cooking,
    ) -> Option<Problem> {
        if let Some(known) = self.of_assets.get(name) {
            return known.clone();
        }
        let material =
            (kind == Kind::Material).then(|| scene.assets().load::<Material>(name.clone()).ok()).flatten();
        let mut inside = material.into_iter().flat_map(|material| files_named(&*material.get()));
        let fault = of_file(name, &cooking.inventory)
            .or_else(|| inside.find_map(|it| of_file(&it.1, &cooking.inventory)));
        self.of_assets.insert(name.clone(), fault.clone());
        fault
    }
}

fn of_file(name: &AssetName, inventory: &Inventory) -> Option<Problem> {
    let file = AssetName::new(name.split().0);
    let Ok(at) = inventory.files.binary_search_by(|stocked| stocked.name.cmp(&file)) else {
        let fix = "put the file under assets/, or choose another";
        return Some(Problem::new(ProblemKind::NotFound, format!("there is no {file:?}"), fix));
    };
    let is_its_error = |problem: &&Problem| {
        problem.severity() == Severity::Error
            && problem.file().is_some_and(|other| AssetName::new(other) == file)
    };
    let has_failed = inventory.files[at].kind.is_some() && inventory.files[at].outputs.is_empty();
    let unnamed = || Problem::invalid("it does not cook", "see the console").in_file(&file);
    inventory.problems.iter().find(is_its_error).cloned().or_else(|| has_failed.then(unnamed))
}
