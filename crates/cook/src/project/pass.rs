//! One pass over a game's sources, which either writes what it cooks or only checks it.

use std::{
    borrow::Cow,
    fs,
    path::PathBuf,
    sync::atomic::{AtomicUsize, Ordering},
};

use foldhash::HashMap;
use maquette_format::{AssetName, Kind, Result};
use rayon::prelude::*;

use super::{
    Digest, Progress, Report,
    cooker::{Cooker, Effort, threads},
    digest,
    index::{Index, Record},
    ledger::{Ledger, Origin, Row},
    store::Store,
    walk::{Listing, Source},
};
use crate::check::{self, Catalog, Verdict};

/// The checks know these kinds by their summaries alone.
const BULKY: &[Kind] =
    &[Kind::Audio, Kind::Mesh, Kind::Image, Kind::Sky, Kind::Font, Kind::Voxels, Kind::Region];

/// Cooked bytes that the checks need, where they were not written.
type Unwritten = HashMap<AssetName, Vec<u8>>;

pub(super) struct Pass<'a> {
    pub cooker: &'a Cooker,
    /// Nothing for a check.
    pub store: Option<Store>,
    pub progress: &'a (dyn Fn(Progress) + Sync),
}

pub(super) struct Passed {
    pub report: Report,
    pub ledger: Ledger,
    pub verdict: Verdict,
    /// See [`Listing::links`].
    pub links: Vec<(PathBuf, PathBuf)>,
}

impl Pass<'_> {
    pub fn run(self) -> Result<Passed> {
        threads(0)?.install(|| {
            let Cooker { project, assets, elsewhere, .. } = self.cooker;
            let (listing, mut index) =
                rayon::join(|| Listing::of(assets, &project.root), || Index::read(&project.index_path()));
            let Listing { files, others, links, warnings } = listing?.with(elsewhere, &project.root);
            let mut rows = self.recall(Source::group(files), &mut index);
            self.remember_companions(&rows, &mut index)?;
            let unwritten = self.cook_stale(&mut rows)?;
            let rows = rows.into_iter().map(|row| (row.source.name.clone(), row)).collect();
            let ledger = Ledger { rows, others: others.into_iter().collect() };

            let state = self.state(&ledger);
            let known = index.verdict.take().filter(|(checked, _)| *checked == state);
            let is_news = known.is_none();
            let verdict = known.map_or_else(|| self.check(&ledger, &unwritten), |(_, verdict)| verdict);
            let report = Report::of(&ledger, &verdict, &self.cooker.game, &warnings, self.store.is_none());
            if let Some(store) = self.store {
                let record = || Record::Verdict(state, Cow::Borrowed(&verdict));
                store.append(is_news.then(record))?;
                finish_folder(self.cooker, store, &ledger, index, record())?;
            }
            Ok(Passed { report, ledger, verdict, links })
        })
    }

    /// Takes each source's entry out of the index. Those that no longer hold are marked as cooked.
    fn recall(&self, sources: Vec<Source>, index: &mut Index) -> Vec<Row> {
        let row = |source: Source| {
            let entry = index.entries.remove(source.name.as_str()).unwrap_or_default();
            Row { source, entry, origin: Origin::Cooked }
        };
        let (mut rows, cooker) = (sources.into_iter().map(row).collect::<Vec<_>>(), self.cooker);
        let disk = cooker.inspector();
        rows.par_iter_mut().for_each(|Row { source, entry, origin }| {
            let before: Vec<_> = entry.fingerprints().copied().collect();
            if entry.inputs_hold(cooker.recipe(source), &disk) && entry.outputs_hold(&cooker.cooked, &disk) {
                *origin = if entry.fingerprints().eq(&before) { Origin::Index } else { Origin::Renewed };
            }
        });
        rows
    }

    /// The entries that know their contents are about to be replaced.
    fn remember_companions(&self, rows: &[Row], index: &mut Index) -> Result<()> {
        let Some(store) = &self.store else { return Ok(()) };
        let (stale, known) = (rows.iter().filter(|row| row.origin == Origin::Cooked), index.vanished.len());
        index.vanished.extend(stale.flat_map(|row| row.entry.lost_companions(&self.cooker.project.root)));
        let lost = index.vanished[known..].iter();
        store.append(lost.map(|(name, content)| Record::Vanished(name.as_str().into(), *content)))
    }

    fn cook_stale(&self, rows: &mut [Row]) -> Result<Unwritten> {
        let stale: Vec<_> = rows.iter_mut().filter(|row| row.origin == Origin::Cooked).collect();
        let (total, done) = (stale.len(), AtomicUsize::new(0));
        let cook = |row: &mut Row| {
            let count = |done| (self.progress)(Progress::Cooking { done, total, file: &row.source.name });
            count(done.load(Ordering::Relaxed));
            let mut made = self.cooker.cook(
                &row.source,
                &row.entry,
                if self.store.is_some() { Effort::Full } else { Effort::Draft },
            );
            let mut unwritten = Vec::new();
            match &self.store {
                Some(_) if made.entry.failed() => {}
                Some(store) => self.cooker.keep(store, &row.source.name, &mut made)?,
                None => {
                    let outputs = made.entry.outputs.iter().map(|(asset, _)| asset).zip(made.bytes);
                    let needed = outputs.filter(|(asset, _)| !BULKY.iter().any(|kind| asset.is(*kind)));
                    unwritten.extend(needed.map(|(asset, bytes)| (asset.name.clone(), bytes)));
                }
            }
            count(done.fetch_add(1, Ordering::Relaxed) + 1);
            row.entry = made.entry;
            Ok(unwritten)
        };
        // One at a time, since a few neighbours may take longer than all the rest.
        let unwritten = stale.into_par_iter().with_max_len(1).map(cook).collect::<Result<Vec<_>>>()?;
        Ok(unwritten.into_iter().flatten().collect())
    }

    /// A digest of everything that the checks depend on.
    fn state(&self, ledger: &Ledger) -> Digest {
        let mut bytes = bytemuck::bytes_of(&self.cooker.game_digest).to_vec();
        for Row { entry, .. } in ledger.rows.values() {
            let contents = entry.fingerprints().map(|print| print.content.unwrap_or_default());
            contents.chain([entry.recipe]).for_each(|part| bytes.extend(bytemuck::bytes_of(&part)));
        }
        ledger.others.iter().for_each(|name| bytes.extend(name.as_str().bytes().chain([0])));
        digest(&bytes)
    }

    fn check(&self, ledger: &Ledger, unwritten: &Unwritten) -> Verdict {
        let load = |name: &AssetName| {
            unwritten.get(name).cloned().or_else(|| fs::read(self.cooker.output_path(name)).ok())
        };
        check::run(&Catalog::new(ledger.files(), ledger, &load), &self.cooker.game, None)
    }
}

/// Writes the settings, removes what no source made, and completes the index. `old` has what is left of it: the
/// entries of sources that are gone.
fn finish_folder(cooker: &Cooker, store: Store, ledger: &Ledger, old: Index, verdict: Record) -> Result<()> {
    cooker.keep_game(&store)?;
    let outputs = ledger.rows.values().flat_map(|row| &row.entry.outputs).map(|output| &output.0.name);
    let (settings, _) = cooker.game_asset();
    let made: Vec<_> = outputs.chain([&settings]).collect();
    store.remove_all_but(&cooker.cooked, &made.into_par_iter().map(AssetName::cooked_file_name).collect())?;

    fn source(row: &Row) -> Record<'_> {
        Record::Source(row.source.name.as_str().into(), Cow::Borrowed(&row.entry))
    }
    let newly_gone = || {
        old.entries.iter().filter_map(|(name, entry)| Some(Record::Vanished(name.into(), entry.content()?)))
    };
    let renewed = ledger.rows.values().filter(|row| row.origin == Origin::Renewed);
    store.append(renewed.map(source).chain(newly_gone()))?;
    if store.index_size() <= old.tidy_up_to {
        return Ok(());
    }
    let long_gone =
        old.vanished.iter().map(|(name, content)| Record::Vanished(name.as_str().into(), *content));
    let cooked = ledger.rows.values().filter(|row| !row.entry.failed());
    store.replace_index(long_gone.chain(newly_gone()).chain(cooked.map(source)).chain([verdict]))
}
