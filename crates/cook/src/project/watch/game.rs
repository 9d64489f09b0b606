//! Keeps a game's cooked folder up to date.
//!
//! Authored files are cooked at once. Images and models are cooked on other threads, so that a shader never waits
//! for a texture's compression; for a running game, a draft of them comes first and stands in until then.

use std::{
    collections::BTreeSet,
    mem,
    sync::{
        Arc,
        mpsc::{self, Sender},
    },
    thread,
    time::Instant,
};

use foldhash::{HashMap, HashSet};
use maquette_format::{AssetName, Problem, Result};
use notify::RecursiveMode;
use rayon::{ThreadPool, prelude::*};

use super::{
    Notice, Shelf, Update, Updates, Watch, Watcher,
    events::{Changes, Events, POLL_PERIOD},
    inventory::{Inventory, Subscribers},
    losses::Losses,
    review::Review,
    shelf::Item,
    sources::Sources,
};
use crate::{
    authored::GameFile,
    project::{
        Progress, Project, Report,
        cooker::{Cooker, Effort, Made, threads},
        entry::Entry,
        index::Record,
        ledger::Origin,
        pass::{Pass, Passed},
        store::Store,
    },
    source::SourceKind,
};

/// Drafts are held in memory, so when a checkout changes more images and models than this, they get none.
const MOST_DRAFTS: usize = 16;

/// Whether a [`Watch`] offers images and models before they are compressed and simplified.
#[derive(Clone, Copy, PartialEq)]
pub enum Drafts {
    Wanted,
    Unwanted,
}

struct GameWatcher {
    cooker: Arc<Cooker>,
    sources: Sources,
    shelf: Shelf,
    review: Review,
    drafts: Drafts,
    quick: ThreadPool,
    background: ThreadPool,
    /// The sources that are being cooked in the background.
    underway: HashSet<AssetName>,
    /// Of each model that a running game shows as it was before.
    losses: HashMap<AssetName, Losses>,
    notices: Sender<Notice>,
    /// Problems of the folders and of `maquette.toml`, which each poll would meet again.
    told: HashSet<Problem>,
    subscribers: Subscribers,
}

impl Project {
    /// [Cooks](Self::cook) the game, and from then on whatever changes in it.
    pub fn watch(&self, drafts: Drafts, progress: &(dyn Fn(Progress) + Sync)) -> Result<(Watch, Report)> {
        // Where the settings are broken, that is known before anything is walked.
        let cooker = Arc::new(Cooker::new(self)?);
        let (notices, inbox) = mpsc::channel();
        let mut events = Events::new(&self.root, notices.clone());
        events.listen(&self.root, RecursiveMode::NonRecursive);
        events.listen(&cooker.assets, RecursiveMode::Recursive);
        cooker.elsewhere.iter().for_each(|it| events.listen_to_all(&it.folder));
        events.look_at(self.root.join(GameFile::NAME), Default::default());

        let store = Some(Store::open(self, progress)?);
        let Passed { report, ledger, verdict, links } = Pass { cooker: &cooker, store, progress }.run()?;
        let shelf = Shelf::new(cooker.cooked.clone(), notices.clone());
        ledger.rows.iter().for_each(|(name, row)| _ = shelf.stock(name, items_of(&row.entry, Vec::new())));
        ledger.rows.iter().for_each(|(name, row)| shelf.note_fault(name, &row.entry.problems));
        stock_game(&shelf, &cooker);
        let spare_cores = thread::available_parallelism().map_or(1, |cores| cores.get() - 1).max(1);
        let watcher = GameWatcher {
            sources: Sources::new(&cooker, ledger, links, events),
            shelf: shelf.clone(),
            review: Review::new(verdict),
            quick: threads(0)?,
            background: threads(if drafts == Drafts::Wanted { spare_cores } else { 0 })?,
            underway: HashSet::default(),
            losses: HashMap::default(),
            notices: notices.clone(),
            told: report.problems.iter().cloned().collect(),
            subscribers: Subscribers::default(),
            cooker,
            drafts,
        };
        Ok((Watch::start(watcher, shelf, (notices, inbox))?, report))
    }
}

/// `in_memory` has the bytes of each output, or of none.
fn items_of(entry: &Entry, in_memory: Vec<Vec<u8>>) -> Vec<Item> {
    let mut in_memory = in_memory.into_iter().map(Arc::new);
    let items = entry.outputs.iter().map(|(asset, print)| Item {
        name: asset.name.clone(),
        digest: print.content.unwrap_or_default(),
        bytes: in_memory.next(),
    });
    items.collect()
}

fn stock_game(shelf: &Shelf, cooker: &Cooker) -> Vec<AssetName> {
    let (name, bytes) = cooker.game_asset();
    shelf.stock(&name, vec![Item::in_memory(name.clone(), bytes)]).0
}

impl Watcher for GameWatcher {
    fn take(&mut self, notice: Notice, updates: &Updates) {
        match notice {
            Notice::Event(event) => self.sources.events.note(event),
            Notice::Finished(name, made) => {
                self.finish(name, made, updates);
                self.subscribers.note_change();
            }
            Notice::Subscribe(subscriber) => self.subscribers.add(subscriber),
            Notice::Damaged(name, _reader) => self.repair(name, updates),
            Notice::Stop => {}
        }
    }

    fn work(&mut self, updates: &Updates) -> Option<Instant> {
        let changes = self.sources.events.take_due();
        if changes.anything || !changes.paths.is_empty() {
            self.subscribers.note_change();
        }
        self.follow(changes, updates);
        if self.review.due.is_some_and(|due| due <= Instant::now()) {
            // Nothing names an input map, so only this can tell the game that one has gone.
            let mut maps = self.shelf.input_maps();
            let problems = self.review.run(&self.cooker, &self.sources, &self.shelf);
            maps.retain(|map| self.shelf.item(map).is_none());
            updates.send(Update { assets: maps, problems, ..Update::default() });
            self.subscribers.note_change();
        }
        updates.tell(mem::take(&mut self.sources.events.notes));
        self.subscribers.tell(|| Inventory::of(&self.cooker, &self.sources.ledger, &self.review.verdict));
        self.sources.events.deadline().into_iter().chain(self.review.due).chain(self.subscribers.due).min()
    }
}

impl GameWatcher {
    fn tell_once(&mut self, problems: impl IntoIterator<Item = Problem>, updates: &Updates) {
        updates.tell(problems.into_iter().filter(|problem| self.told.insert(problem.clone())).collect());
    }

    fn follow(&mut self, Changes { paths, mut anything }: Changes, updates: &Updates) {
        let (project, assets) = (self.cooker.project.clone(), self.cooker.assets.clone());
        let mut paths: BTreeSet<_> = paths.iter().flat_map(|path| self.sources.aliases(path)).collect();
        anything |= paths.iter().any(|path| assets.starts_with(path))
            || (paths.contains(&project.cache_folder()) && !self.cooker.cooked.is_dir());
        let settings = project.root.join(GameFile::NAME);
        if anything || paths.contains(&settings) {
            anything |= self.read_settings(updates);
            // Without this, removing a whole game would bring its cache back.
            anything &= settings.exists();
        }
        if anything {
            paths = [assets.clone()].into();
        }

        let mut saved = BTreeSet::new();
        let places: BTreeSet<_> = paths.iter().flat_map(|path| self.sources.places_to_relist(path)).collect();
        for path in &places {
            match self.sources.relist(path) {
                Ok(found) => {
                    saved.extend(found.present);
                    found.gone.into_iter().for_each(|row| self.review.note_gone(row));
                    self.tell_once(found.warnings, updates);
                }
                Err(problem) => self.tell_once([problem], updates),
            }
        }
        let dependents = paths.iter().flat_map(|path| self.sources.dependents_of(path));
        let dependents: BTreeSet<_> = dependents.filter(|name| !saved.contains(name)).cloned().collect();
        // A texture is shown before the models that take it in are cooked.
        self.refresh(saved, updates);
        self.refresh(dependents, updates);
    }

    /// Returns whether `maquette.toml` has changed. While it is broken, the last good one applies.
    fn read_settings(&mut self, updates: &Updates) -> bool {
        let cooker = match Cooker::new(&self.cooker.project) {
            Ok(cooker) => cooker,
            Err(problem) => {
                self.tell_once([problem], updates);
                return false;
            }
        };
        self.told.retain(|problem| problem.file() != Some(GameFile::NAME));
        let has_changed = cooker.game_digest != self.cooker.game_digest;
        if has_changed || !cooker.output_path(&cooker.game_asset().0).exists() {
            let kept = Store::open(&cooker.project, &|_| {}).and_then(|store| cooker.keep_game(&store));
            self.tell_once(kept.err(), updates);
        }
        if has_changed {
            let (sources, problems) = (vec![GameFile::NAME.into()], cooker.game.warnings.clone());
            updates.send(Update { sources, assets: stock_game(&self.shelf, &cooker), problems });
            self.sources.set_elsewhere(&cooker.elsewhere);
            self.cooker = Arc::new(cooker);
            self.review.checks_everything = true;
            self.review.postpone();
        }
        has_changed
    }

    /// Cooks those of the sources that are not fresh.
    fn refresh(&mut self, names: impl IntoIterator<Item = AssetName>, updates: &Updates) {
        let cooker = self.cooker.clone();
        let disk = cooker.inspector();
        let (mut at_once, mut imported) = (Vec::new(), Vec::new());
        for name in names {
            let Some(row) = self.sources.ledger.rows.get_mut(&name) else { continue };
            if self.sources.events.is_pending(&row.source.path) {
                continue;
            }
            let has_changed = !row.entry.inputs_hold(cooker.recipe(&row.source), &disk);
            if has_changed || row.origin == Origin::Memory || !row.entry.outputs_hold(&cooker.cooked, &disk) {
                match row.source.is_imported() {
                    // A world has no quicker form.
                    true => imported.push((name, has_changed && row.source.kind != SourceKind::World)),
                    false => at_once.push((name, Effort::Full)),
                }
            }
        }
        if self.drafts == Drafts::Wanted && imported.len() + self.underway.len() <= MOST_DRAFTS {
            let drafted = imported.iter().filter(|(_, wants_draft)| *wants_draft);
            at_once.extend(drafted.map(|(name, _)| (name.clone(), Effort::Draft)));
        }
        let rows = &self.sources.ledger.rows;
        let cook = |(name, effort): (AssetName, Effort)| {
            (cooker.cook(&rows[&name].source, &rows[&name].entry, effort), name, effort)
        };
        let made: Vec<_> = if at_once.is_empty() {
            Vec::new()
        } else {
            self.quick.install(|| at_once.into_par_iter().map(cook).collect())
        };
        let failed: HashSet<_> =
            made.iter().filter(|made| made.0.entry.failed()).map(|made| made.1.clone()).collect();
        self.accept(made, updates);

        for (name, _) in imported {
            // One that is under way is looked at again when it has finished.
            if !failed.contains(&name) && self.underway.insert(name.clone()) {
                let (cooker, notices) = (cooker.clone(), self.notices.clone());
                let row = &self.sources.ledger.rows[&name];
                let (source, last) = (row.source.clone(), row.entry.clone());
                self.background.spawn_fifo(move || {
                    _ = notices.send(Notice::Finished(name, cooker.cook(&source, &last, Effort::Full)))
                });
            }
        }
    }

    fn finish(&mut self, name: AssetName, mut made: Made, updates: &Updates) {
        self.underway.remove(&name);
        let Some(row) = self.sources.ledger.rows.get(&name) else { return };
        if made.entry.inputs_hold(self.cooker.recipe(&row.source), &self.cooker.inspector()) {
            self.accept(vec![(made, name, Effort::Full)], updates);
        } else {
            self.refresh([name], updates);
        }
    }

    fn repair(&mut self, name: AssetName, updates: &Updates) {
        let Some(row) = self.sources.ledger.rows.get_mut(&name) else { return };
        // Damage need not change a file's size or times.
        row.entry.outputs.iter_mut().for_each(|(_, print)| print.stamp = None);
        let disk = self.cooker.inspector();
        if row.origin != Origin::Memory && !row.entry.outputs_hold(&self.cooker.cooked, &disk) {
            let made = self.quick.install(|| self.cooker.cook(&row.source, &row.entry, Effort::Full));
            self.accept(vec![(made, name, Effort::Full)], updates);
        }
    }

    /// Whether a running game should go on with the version of a model that it has, and not take `new`.
    fn only_lacks_files(&mut self, name: &AssetName, new: &Entry) -> bool {
        let (row, mut losses) =
            (&self.sources.ledger.rows[name], self.losses.remove(name).unwrap_or_default());
        let stays = self.drafts == Drafts::Wanted
            && (row.source.kind, row.entry.recipe) == (SourceKind::Model, new.recipe)
            && losses.outweigh([&row.entry.inputs, &new.inputs], &new.problems, &self.cooker.project.root);
        self.losses.extend(stays.then(|| (name.clone(), losses)));
        stays
    }

    /// Makes results the current versions of their sources. What cannot be written is served from memory.
    fn accept(&mut self, results: Vec<(Made, AssetName, Effort)>, updates: &Updates) {
        let (mut update, mut store) = (Update::default(), None);
        for (mut made, name, effort) in results {
            let failed = made.entry.failed() || self.only_lacks_files(&name, &made.entry);
            let mut origin = if effort == Effort::Draft && !failed { Origin::Memory } else { Origin::Cooked };
            if origin == Origin::Cooked && !failed {
                let store = store.get_or_insert_with(|| Store::open(&self.cooker.project, &|_| {}));
                if let Err(problem) = store.as_ref().map_err(Problem::clone).and_then(|store| {
                    let lost =
                        self.sources.ledger.rows[&name].entry.lost_companions(&self.cooker.project.root);
                    store.append(
                        lost.map(|(name, content)| Record::Vanished(name.to_string().into(), content)),
                    )?;
                    self.cooker.keep(store, &name, &mut made)
                }) {
                    origin = Origin::Memory;
                    self.tell_once([problem], updates);
                    self.sources
                        .events
                        .look_at(self.sources.ledger.rows[&name].source.path.clone(), POLL_PERIOD);
                }
            }
            let row = &self.sources.ledger.rows[&name];
            let contents = |entry: &Entry| {
                (entry.recipe, Vec::from_iter(entry.inputs.iter().map(|input| input.1.content)))
            };
            if contents(&row.entry) != contents(&made.entry) {
                // Other files depend on an image's being there, and not on its pixels.
                let is_repainted = row.source.kind == SourceKind::Image
                    && row.entry.outputs.len() == made.entry.outputs.len();
                self.review.note_saved(&name, !is_repainted);
                update.sources.extend((!failed).then(|| name.clone()));
            }
            if !failed {
                let in_memory = if origin == Origin::Memory { made.bytes } else { Vec::new() };
                let (changed, lost) = self.shelf.stock(&name, items_of(&made.entry, in_memory));
                update.assets.extend(changed);
                self.review.note_lost(lost);
            }
            self.shelf.note_fault(&name, &made.entry.problems);
            self.sources.set_entry(&name, made.entry, origin);
        }
        updates.send(update);
    }
}
