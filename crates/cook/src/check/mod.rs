//! Checks that a game's assets fit one another. Each problem is put on the line that names the other asset.
//!
//! A file that names a broken one is not blamed for that: the broken file has its own error.

mod bodies;
mod catalog;
mod params;
mod references;
mod scripts;
mod shading;
mod unfolding;

use std::{
    borrow::Cow,
    collections::{BTreeMap, HashSet},
    fs,
};

pub(crate) use catalog::{Catalog, File, Summary};
use maquette_format::{AssetName, Kind, Level, LevelNode, Problem};
use references::{References, Targets, targets_of};
use serde::{Deserialize, Serialize};
use shading::{Shading, Subject};
use unfolding::Unfolder;

use crate::{
    authored::{Document, GameFile},
    findings::Findings,
    source::SourceKind,
};

#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Verdict {
    /// By the file that they are in.
    pub problems: BTreeMap<AssetName, Vec<Problem>>,
    /// For each level that cannot be played, the first model, mesh, construct or world that it lacks.
    pub fatal: BTreeMap<AssetName, Problem>,
    /// The images that the game's cameras draw to.
    targets: Targets,
}

struct Checker<'a> {
    catalog: &'a Catalog<'a>,
    shading: Shading<'a>,
    unfolder: Unfolder<'a>,
    /// Of every level so far.
    targets: Targets,
    placed_models: HashSet<AssetName>,
    verdict: Verdict,
}

/// Where only some of the files are checked, `earlier` stands for the rest.
pub(crate) fn run<'a>(catalog: &'a Catalog<'a>, game: &GameFile, earlier: Option<&Verdict>) -> Verdict {
    let (shading, verdict) = (Shading::new(catalog), Verdict::default());
    let mut checker = Checker {
        catalog,
        shading,
        unfolder: Unfolder::new(catalog),
        targets: Targets::new(),
        placed_models: HashSet::new(),
        verdict,
    };
    checker.targets.extend(earlier.iter().flat_map(|earlier| earlier.targets.iter().cloned()));
    catalog.files(SourceKind::Level).for_each(|file| checker.level(file));
    let placed = checker.unfolder.placed.clone();
    catalog.files(SourceKind::Construct).for_each(|file| checker.construct(file, placed.contains(file.name)));
    catalog.files(SourceKind::Material).for_each(|file| checker.material(file));
    catalog.files(SourceKind::Model).for_each(|file| checker.model(file, game));
    let scripts = catalog
        .files(SourceKind::Script)
        .map(|file| (file.name.clone(), scripts::missing_files(file, catalog)));
    checker.verdict.problems.extend(scripts.filter(|(_, problems)| !problems.is_empty()));
    if earlier.is_none() {
        checker.import_rules(game);
    }
    Verdict { targets: checker.targets, ..checker.verdict }
}

/// Parsed again only when there is a problem to find the line of.
fn document_of(file: &File, is_needed: bool) -> Option<Document> {
    is_needed.then(|| Document::parse(&fs::read(file.path).ok()?).ok()).flatten()
}

impl Checker<'_> {
    fn references<'a>(&'a self, findings: &'a mut Findings) -> References<'a> {
        References { catalog: self.catalog, targets: &self.targets, findings }
    }

    fn record(&mut self, file: &AssetName, findings: Findings, document: Option<&Document>) {
        if !findings.is_empty() {
            self.verdict.problems.insert(file.clone(), findings.into_problems(file, document));
        }
    }

    fn level(&mut self, file: &File) {
        let Some(level) = self.catalog.decode::<Level>(file.name) else { return };
        let (mut findings, mut fatal) = (Findings::default(), Findings::default());
        let nodes = self.unfolder.unfold(&level.nodes, &mut findings);
        let targets = targets_of(&nodes);
        let mut references = References { catalog: self.catalog, targets: &targets, findings: &mut findings };
        references.of(&level.environment, &["environment"]);
        references.of_written_nodes(&level.nodes);
        references.of_placed_nodes(&nodes);
        self.targets.extend(targets);

        for node in nodes.iter() {
            let LevelNode { id, properties, .. } = node;
            let model = properties.model.iter().map(|model| (model.name(), Kind::Model));
            self.placed_models.extend(model.clone().map(|(name, _)| name.clone()));
            let mesh = properties.mesh.iter().map(|mesh| (mesh.name(), Kind::Mesh));
            let construct = properties.construct.iter().map(|construct| (construct.name(), Kind::Construct));
            let voxels = properties.voxels.iter().map(|world| (world.name(), Kind::Voxels));
            for (name, kind) in model.chain(mesh).chain(construct).chain(voxels) {
                if fatal.is_empty() && self.catalog.find(name, kind).is_err() {
                    fatal.error(&["nodes", id, kind.as_str()], || self.catalog.explain(name, kind));
                }
            }
            if let Some(fault) = self.unfolder.fault(properties).filter(|_| fatal.is_empty()) {
                fatal.error(&["nodes", id, "construct"], || fault);
            }
        }
        self.params_and_bodies(nodes, &mut findings);

        let document = document_of(file, !findings.is_empty() || !fatal.is_empty());
        self.record(file.name, findings, document.as_ref());
        let fatal = fatal.into_problems(file.name, document.as_ref());
        self.verdict.fatal.extend(fatal.into_iter().map(|problem| (file.name.clone(), problem)));
    }

    /// What its shaders are depends on where it stands, so a level that places it has those errors.
    fn construct(&mut self, file: &File, is_placed: bool) {
        let Some(construct) = self.catalog.construct(file.name) else { return };
        let (mut findings, mut in_levels) = (Findings::default(), Findings::default());
        let if_unplaced = if is_placed { &mut in_levels } else { &mut findings };
        let nodes = self.unfolder.unfold(&construct.nodes, if_unplaced);
        self.targets.extend(targets_of(&nodes));
        self.references(&mut findings).of_written_nodes(&construct.nodes);
        for LevelNode { id, properties, .. } in &construct.nodes {
            if let Some(fault) = self.unfolder.fault(properties) {
                findings.error(&["nodes", id, "construct"], || fault);
            }
        }
        if !is_placed {
            self.references(&mut findings).of_placed_nodes(&nodes);
            self.params_and_bodies(nodes, &mut findings);
        }
        let document = document_of(file, !findings.is_empty());
        self.record(file.name, findings, document.as_ref());
    }

    /// These see the overridden objects of models too.
    fn params_and_bodies(&mut self, mut nodes: Cow<[LevelNode]>, findings: &mut Findings) {
        let placed = nodes.len();
        self.unfolder.add_overridden_objects(&mut nodes);
        params::check_nodes(&nodes, &mut self.shading, findings);
        bodies::check_nodes(&nodes, placed, findings);
    }

    fn material(&mut self, file: &File) {
        let Some(material) = self.catalog.material(file.name) else { return };
        let mut findings = Findings::default();
        self.references(&mut findings).of(&*material, &[]);
        params::check_material(&material, self.catalog, &mut findings);
        let document = document_of(file, !findings.is_empty());
        self.record(file.name, findings, document.as_ref());
    }

    /// Checks the slots that custom properties or import settings replace.
    fn model(&mut self, file: &File, game: &GameFile) {
        let Some(model) = self.catalog.model(file.name) else { return };
        let replacements: Vec<_> =
            model.slots.iter().filter_map(|slot| Some((slot, slot.replacement.as_ref()?))).collect();
        if replacements.is_empty() {
            return;
        }
        let (mut findings, settings) =
            (Findings::default(), game.settings_for(file.name).unwrap_or_default());
        for (_, material) in
            replacements.iter().filter(|(slot, _)| settings.materials.get(&slot.name).is_none())
        {
            self.references(&mut findings).one(material, Kind::Material, &[]);
        }
        // Where a level places it, that level has the error, with its node.
        if !self.placed_models.contains(file.name) {
            let subject = Subject::Model { model: file.name.clone(), material: None, slots: Vec::new() };
            self.shading
                .drawn(&subject)
                .faults
                .iter()
                .for_each(|(_, fault)| findings.error(&[], || fault.clone()));
        }
        self.record(file.name, findings, None);
    }

    fn import_rules(&mut self, game: &GameFile) {
        let mut findings = Findings::default();
        for rule in &game.rules {
            let path = ["import", &rule.glob];
            self.references(&mut findings).of(&rule.settings, &path);
            if !self.catalog.file_names().any(|name| rule.matches(name)) {
                let fix =
                    "write it from inside assets/, as in \"models/*.fbx\"; `**/` stands for any folders";
                findings.warning(&path, || {
                    Problem::invalid(format!("the glob {:?} matches no file", rule.glob), fix)
                });
            }
        }
        self.record(&GameFile::NAME.into(), findings, Some(&game.document));
    }
}
