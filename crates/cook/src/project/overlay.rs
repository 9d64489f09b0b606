//! A mod's files laid over a released game: cooks them in memory, and checks the two as one game.

use std::{
    collections::{HashMap, HashSet},
    path::Path,
};

use maquette_bundle::Entry as Released;
use maquette_format::{AssetName, Kind, Problem, Result};
use rayon::prelude::*;

use super::{
    Project,
    cooker::{Cooker, Effort, Made, summarise, threads},
    entry::Entry,
    fingerprint::Fingerprint,
    ledger::{Ledger, Origin, Row},
    walk::{Listing, Source},
};
use crate::{
    authored::{GameFile, ImportRule},
    check::{self, Catalog, Summary},
    source::{SourceKind, is_error},
};

pub(crate) struct Overlay {
    cooker: Cooker,
    /// In name order.
    sources: Vec<Source>,
    listing: Listing,
}

impl Overlay {
    /// The files lie under `assets/` as a game's do, or else straight in the folder.
    pub fn list(root: &Path, game: GameFile) -> Result<Self> {
        let project = Project { root: root.into() };
        let assets = Some(project.assets_folder()).filter(|assets| assets.is_dir()).unwrap_or(root.into());
        let cooker = Cooker { assets, ..Cooker::with_game(&project, game)? };
        let mut listing = Listing::of(&cooker.assets, root)?.with(&cooker.elsewhere, root);
        let sources = Source::group(std::mem::take(&mut listing.files));
        Ok(Self { cooker, sources, listing })
    }

    pub fn game_file(&self) -> &GameFile {
        &self.cooker.game
    }

    pub fn names(&self) -> impl ExactSizeIterator<Item = &AssetName> {
        self.sources.iter().map(|source| &source.name)
    }

    pub fn has(&self, name: &AssetName) -> bool {
        self.sources.binary_search_by(|source| source.name.cmp(name)).is_ok()
    }

    /// The mod's own import settings go on top of `rules`. The release's files are checked too, because a mod can
    /// take from them what they need, such as a clip.
    pub fn cook(
        mut self,
        released: &HashMap<AssetName, Released>,
        rules: Vec<ImportRule>,
    ) -> Result<(Vec<Vec<u8>>, Vec<Problem>)> {
        let borrowed_rules = rules.len();
        self.cooker.game.rules.splice(..0, rules);
        self.cooker.released = released.keys().cloned().collect();
        let pool = threads(0)?;
        let cook = |source| self.cooker.cook(source, &Entry::default(), Effort::Full);
        let made: Vec<Made> = pool.install(|| self.sources.par_iter().with_max_len(1).map(cook).collect());
        self.cooker.game.rules.drain(..borrowed_rules);

        let (mut ledger, mut own) = (ledger_of(released)?, HashMap::new());
        let mut problems = [&self.cooker.game.warnings[..], &self.listing.warnings].concat();
        problems.extend(self.unused_ingredients(&made));
        ledger.others.extend(self.listing.others.iter().cloned());
        for (source, Made { entry, bytes }) in self.sources.iter().cloned().zip(made) {
            problems.extend(entry.problems.iter().cloned());
            own.extend(entry.outputs.iter().map(|(asset, _)| asset.name.clone()).zip(bytes));
            ledger.rows.insert(source.name.clone(), Row { source, entry, origin: Origin::Memory });
        }
        let verdict = pool.install(|| {
            let read = |name: &AssetName| {
                own.get(name).cloned().or_else(|| Some(released.get(name)?.read().ok()?.into()))
            };
            check::run(&Catalog::new(ledger.files(), &ledger, &read), &self.cooker.game, None)
        });
        for (file, found) in verdict.problems {
            if self.has(&file) || file.key() == GameFile::NAME {
                problems.extend(found);
            } else {
                problems
                    .extend(found.into_iter().filter(is_error).map(|error| error.within("with this mod")));
            }
        }
        Ok((own.into_values().collect(), problems))
    }

    /// Files that only count as part of others, where the mod has none of those. `made` has each source's result.
    fn unused_ingredients(&self, made: &[Made]) -> Vec<Problem> {
        let (root, assets) = (&self.cooker.project.root, &self.cooker.assets);
        let inputs = made.iter().flat_map(|made| made.entry.inputs.iter().skip(1));
        let taken_in: HashSet<_> = inputs.map(|(path, _)| root.join(path)).collect();
        let is_library = |(source, made): &(&Source, &Made)| {
            source.kind == SourceKind::Shader && made.entry.outputs.is_empty() && !made.entry.failed()
        };
        let libraries =
            self.sources.iter().zip(made).filter(is_library).map(|(source, _)| (&source.name, "shaders"));
        let of_models = self.companions().map(|name| (name, "models"));
        let unused =
            libraries.chain(of_models).filter(|(name, _)| !taken_in.contains(&assets.join(name.as_str())));
        let warn = |(name, users)| {
            let cause = format!(
                "it changes nothing: it is cooked into the {users} that use it, and the mod has none of them"
            );
            Problem::invalid(cause, format!("put those {users} in the mod too")).warning().in_file(name)
        };
        let mut warnings: Vec<_> = unused.map(warn).collect();
        warnings.sort_by_cached_key(Problem::to_string);
        warnings
    }

    /// Its buffers and material files.
    pub fn companions(&self) -> impl Iterator<Item = &AssetName> {
        self.listing.others.iter().filter(|name| name.key().ends_with(".mtl") || name.key().ends_with(".bin"))
    }
}

/// The release as the checks would have seen it, but with no files behind it.
fn ledger_of(released: &HashMap<AssetName, Released>) -> Result<Ledger> {
    let summaries = released.par_iter().map(|(name, asset)| {
        let bytes = if asset.kind() == Kind::Mesh.as_str() { asset.read()? } else { Default::default() };
        Ok(Summary { kind: asset.kind().into(), ..summarise(name, &bytes) })
    });
    let mut summaries = summaries.collect::<Result<Vec<_>>>()?;
    summaries.sort_by(|a, b| a.name.cmp(&b.name));

    let (mut ledger, unknown) = (
        Ledger { rows: Default::default(), others: Default::default() },
        Fingerprint { content: None, stamp: None },
    );
    for summary in summaries {
        let name = AssetName::new(summary.name.split().0);
        let is_world = summary.is(Kind::Voxels) || summary.is(Kind::Region);
        let Some(kind) = is_world.then_some(SourceKind::World).or(SourceKind::of(&name)) else { continue };
        let row = ledger.rows.entry(name.clone()).or_insert_with(|| Row {
            source: Source::new(name, Default::default(), kind),
            entry: Entry { inputs: vec![(Default::default(), unknown)], ..Entry::default() },
            origin: Origin::Memory,
        });
        row.entry.outputs.push((summary, unknown));
    }
    Ok(ledger)
}
