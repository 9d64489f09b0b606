//! Keeps a lone file cooked in memory.

use std::{
    mem,
    path::{Path, PathBuf},
    sync::mpsc,
    time::{Instant, SystemTime},
};

use maquette_format::{AssetName, Problem, Result};

use super::{
    Notice, SETTLING, Shelf, Update, Updates, Watch, Watcher, events::Events, losses::Losses, shelf::Item,
};
use crate::{
    project::fingerprint::{Fingerprint, Inspector, Sighting, Stamp},
    source::{import_lone_file, is_error},
};

struct LoneWatcher {
    path: PathBuf,
    name: AssetName,
    inputs: Vec<(PathBuf, Fingerprint)>,
    losses: Losses,
    events: Events,
    shelf: Shelf,
    /// Those of the last cook, and when to tell them.
    problems: Option<(Vec<Problem>, Instant)>,
}

impl Watch {
    /// Cooks a file as [`cook_lone_file`](crate::cook_lone_file) does, and again whenever it or a file that it takes
    /// in changes. Also returns its name and its warnings.
    pub fn lone_file(path: &Path) -> Result<(Self, AssetName, Vec<Problem>)> {
        let path = std::path::absolute(path).map_err(|error| Problem::io("read", path, &error))?;
        let (notices, inbox) = mpsc::channel();
        let (events, shelf) =
            (Events::new(&path, notices.clone()), Shelf::new(PathBuf::new(), notices.clone()));
        let (name, losses) = Default::default();
        let mut watcher = LoneWatcher {
            path,
            name,
            inputs: Vec::new(),
            losses,
            events,
            shelf: shelf.clone(),
            problems: None,
        };
        let Update { problems, .. } = watcher.cook();
        if let Some(error) = problems.iter().find(|problem| is_error(problem)) {
            return Err(error.clone());
        }
        let name = watcher.name.clone();
        Ok((Self::start(watcher, shelf, (notices, inbox))?, name, problems))
    }
}

impl LoneWatcher {
    /// The job decides what may be read, and here any of that may be hashed.
    fn top(&self) -> PathBuf {
        let real = self.path.parent().and_then(|folder| folder.canonicalize().ok()).unwrap_or_default();
        real.ancestors().last().unwrap_or(&real).into()
    }

    fn cook(&mut self) -> Update {
        let (started, top, mut update) = (SystemTime::now(), self.top(), Update::default());
        let (mut sightings, mut assets) = (Vec::new(), None);
        match import_lone_file(&self.path) {
            Ok((name, outcome)) => {
                assets = (!outcome.problems.iter().any(is_error)).then_some(outcome.assets);
                (self.name, update.problems) = (name, outcome.problems);
                sightings.extend(outcome.sightings);
            }
            Err(problem) => {
                update.problems.push(problem);
                let earlier = self.inputs.drain(..).map(|(path, _)| path);
                sightings.extend(earlier.map(|path| (path.clone(), Sighting::Glanced(Stamp::now(&path)))));
            }
        }
        let input = |(path, seen): (PathBuf, Sighting)| {
            self.events.listen_to_input(&path);
            (path.clone(), Fingerprint::of_input(&path, &top, seen, started))
        };
        let old = mem::replace(&mut self.inputs, sightings.into_iter().map(input).collect());
        if let Some(assets) = assets
            && !self.losses.outweigh([&old, &self.inputs], &update.problems, &top)
        {
            let items = assets.into_iter().map(|(name, bytes)| Item::in_memory(name, bytes));
            (update.assets, _) = self.shelf.stock(&self.name, items.collect());
            update.sources.push(self.name.clone());
        }
        update
    }
}

impl Watcher for LoneWatcher {
    fn take(&mut self, notice: Notice, _: &Updates) {
        if let Notice::Event(event) = notice {
            self.events.note(event);
        }
    }

    fn work(&mut self, updates: &Updates) -> Option<Instant> {
        let changes = self.events.take_due();
        if (changes.anything || !changes.paths.is_empty())
            && !self.inputs.iter().any(|(path, _)| self.events.is_pending(path))
        {
            let top = self.top();
            let disk = Inspector::new(&top);
            if !self.inputs.iter_mut().all(|(path, print)| print.still_holds(path, &disk)) {
                let mut update = self.cook();
                self.problems = Some((mem::take(&mut update.problems), Instant::now() + SETTLING));
                updates.send(update);
            }
        }
        let settled = self.problems.take_if(|(_, due)| *due <= Instant::now());
        updates.tell(
            settled
                .into_iter()
                .flat_map(|(problems, _)| problems)
                .chain(mem::take(&mut self.events.notes))
                .collect(),
        );
        self.events.deadline().into_iter().chain(self.problems.as_ref().map(|(_, due)| *due)).min()
    }
}
