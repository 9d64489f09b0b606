//! A mod's files laid over a released game: cooks them in memory, and checks the two as one game.

use std::{collections::HashMap, path::Path};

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
        let mut listing = Listing::of(&assets, root)?;
        let sources = Source::group(std::mem::take(&mut listing.files));
        Ok(Self { cooker: Cooker { assets, ..Cooker::with_game(&project, game) }, sources, listing })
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
        let cook = |source| self.cooker.cook(source, Effort::Full);
        let made: Vec<Made> = pool.install(|| self.sources.par_iter().with_max_len(1).map(cook).collect());
        self.cooker.game.rules.drain(..borrowed_rules);

        let (mut ledger, mut own) = (ledger_of(released)?, HashMap::new());
        let mut problems = [&self.cooker.game.warnings[..], &self.listing.warnings].concat();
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
        let Some(kind) = SourceKind::of(&name) else { continue };
        let row = ledger.rows.entry(name.clone()).or_insert_with(|| Row {
            source: Source { name, path: Default::default(), kind, namesakes: Vec::new() },
            entry: Entry { inputs: vec![(Default::default(), unknown)], ..Entry::default() },
            origin: Origin::Memory,
        });
        row.entry.outputs.push((summary, unknown));
    }
    Ok(ledger)
}
