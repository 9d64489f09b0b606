//! Cooks the game on other threads, and serves its assets to the editor's engines.
//!
//! Until the first cook has ended, assets come from whatever the cooked folder holds, so a game that has been
//! cooked before is in view at once. What then turns out to differ is reloaded.

use std::{
    borrow::Cow,
    cell::Cell,
    fs,
    hash::BuildHasher,
    path::PathBuf,
    sync::{
        Arc, Mutex, MutexGuard, OnceLock, PoisonError, Weak,
        mpsc::{self, Receiver, Sender},
    },
    thread,
    time::Duration,
};

use foldhash::HashMap;
use maquette_assets::Mount;
use maquette_cook::{Drafts, Inventory, Progress, Project, Shelf};
use maquette_format::{AssetName, Problem, Result};

use crate::Log;

/// How long the thread waits for news before it looks whether the editor is still there.
const NAP: Duration = Duration::from_millis(200);

#[derive(Default)]
struct Supply {
    shelf: OnceLock<Shelf>,
    cooked_folder: PathBuf,
    /// What was read before there was a shelf, with the hash of the bytes that were found.
    early: Mutex<HashMap<AssetName, Option<u64>>>,
    unsaved: Mutex<HashMap<AssetName, Vec<u8>>>,
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

fn hash_of(bytes: &Option<Vec<u8>>) -> Option<u64> {
    bytes.as_ref().map(|bytes| foldhash::quality::FixedState::default().hash_one(bytes))
}

/// The game's assets, with unsaved edits in place of their files.
#[derive(Clone)]
pub struct GameMount(Arc<Supply>);

impl Mount for GameMount {
    fn read(&self, name: &AssetName) -> Result<Option<Cow<'_, [u8]>>> {
        if let Some(bytes) = lock(&self.0.unsaved).get(name) {
            return Ok(Some(bytes.clone().into()));
        }
        // Held so that the shelf cannot arrive between this look and the note of it.
        let mut early = lock(&self.0.early);
        if let Some(shelf) = self.0.shelf.get() {
            drop(early);
            return Ok(shelf.read(name)?.map(Cow::Owned));
        }
        let bytes = fs::read(self.0.cooked_folder.join(name.cooked_file_name())).ok();
        early.insert(name.clone(), hash_of(&bytes));
        Ok(bytes.map(Cow::Owned))
    }

    fn input_maps(&self) -> Vec<AssetName> {
        self.0.shelf.get().map_or_else(Vec::new, Shelf::input_maps)
    }
}

/// How far the first cook has come.
#[derive(Clone, PartialEq, Debug)]
pub enum CookState {
    Starting,
    /// Another program is cooking the same game.
    Waiting,
    Cooking {
        done: usize,
        total: usize,
        file: AssetName,
    },
    /// Nothing can be cooked until the one standing problem is mended.
    Blocked,
    /// From now on, files are cooked as they are saved.
    Watching,
}

enum News {
    State(CookState),
    Changed(Vec<AssetName>),
    Told(Vec<Problem>),
    Stock(Inventory),
}

pub struct Cooking {
    supply: Arc<Supply>,
    news: Receiver<News>,
    state: CookState,
    /// The files, and all that is wrong with them as they are saved. Empty until the first cook has ended.
    pub inventory: Arc<Inventory>,
    changed: Vec<AssetName>,
    to_reload: Vec<AssetName>,
    revision: u64,
}

impl Cooking {
    pub(crate) fn start(project: &Project, ctx: &egui::Context) -> Self {
        let supply = Arc::new(Supply { cooked_folder: project.cooked_folder(), ..Supply::default() });
        let (sender, news) = mpsc::channel();
        let cook =
            Cook { project: project.clone(), supply: Arc::downgrade(&supply), sender, ctx: ctx.clone() };
        thread::spawn(move || cook.run());
        let (inventory, changed, to_reload) = Default::default();
        Self { supply, news, state: CookState::Starting, inventory, changed, to_reload, revision: 0 }
    }

    /// For an engine, or for `Assets` on another thread.
    pub fn mount(&self) -> GameMount {
        GameMount(self.supply.clone())
    }

    /// Nothing until the first cook has ended.
    pub fn shelf(&self) -> Option<&Shelf> {
        self.supply.shelf.get().filter(|_| self.is_ready())
    }

    pub fn state(&self) -> &CookState {
        &self.state
    }

    pub fn is_ready(&self) -> bool {
        self.state == CookState::Watching
    }

    /// Rises when a file has been cooked or removed, or the problems have changed.
    pub fn revision(&self) -> u64 {
        self.revision
    }

    /// The assets that got other bytes just before this frame. The editor's own engines have reloaded them.
    pub fn changed(&self) -> &[AssetName] {
        &self.changed
    }

    /// Serves these cooked bytes in place of the asset's own from the next frame on, or with `None` stops that.
    pub fn stand_in(&mut self, name: &AssetName, bytes: Option<Vec<u8>>) {
        let mut unsaved = lock(&self.supply.unsaved);
        if unsaved.get(name) != bytes.as_ref() {
            match bytes {
                Some(bytes) => unsaved.insert(name.clone(), bytes),
                None => unsaved.remove(name),
            };
            self.to_reload.push(name.clone());
        }
    }

    pub(crate) fn has_news(&self) -> bool {
        !self.to_reload.is_empty()
    }

    pub(crate) fn take_news(&mut self, log: &mut Log) {
        self.changed = std::mem::take(&mut self.to_reload);
        self.revision += u64::from(!self.changed.is_empty());
        for news in self.news.try_iter() {
            self.revision += u64::from(!matches!(news, News::State(CookState::Cooking { .. })));
            match news {
                News::State(state) => self.state = state,
                News::Changed(assets) => self.changed.extend(assets),
                News::Told(problems) => problems.into_iter().for_each(|problem| log.report(problem)),
                News::Stock(inventory) => {
                    // Or the status bar would go on showing the last of them.
                    if inventory.problems.is_empty() && !self.inventory.problems.is_empty() {
                        log.note("The assets have no problems now");
                    }
                    self.inventory = inventory.into();
                }
            }
        }
        self.changed.sort();
        self.changed.dedup();
    }
}

/// The thread's side.
#[derive(Clone)]
struct Cook {
    project: Project,
    supply: Weak<Supply>,
    sender: Sender<News>,
    ctx: egui::Context,
}

impl Cook {
    fn tell(&self, news: impl IntoIterator<Item = News>) {
        news.into_iter().for_each(|news| _ = self.sender.send(news));
        self.ctx.request_repaint();
    }

    fn is_wanted(&self) -> bool {
        self.supply.strong_count() > 0
    }

    fn run(self) {
        let mut blocker = None;
        let (watch, report) = loop {
            match self.project.watch(Drafts::Wanted, &|progress| self.show(progress)) {
                Ok(started) => break started,
                Err(_) if !self.is_wanted() => return,
                Err(problem) if blocker.replace(problem.clone()).as_ref() == Some(&problem) => {}
                Err(problem) => self.tell([
                    News::Stock(Inventory { problems: vec![problem.clone()], ..Inventory::default() }),
                    News::Told(vec![problem]),
                    News::State(CookState::Blocked),
                ]),
            }
            thread::sleep(NAP * 2);
        };
        let shelf = watch.shelf();
        self.tell([News::Changed(self.take_over(&shelf)), News::Told(report.problems)]);
        let (cook, is_first) = (self.clone(), Cell::new(true));
        shelf.on_inventory(move |inventory| {
            let state = is_first.take().then_some(News::State(CookState::Watching));
            cook.tell([News::Stock(inventory)].into_iter().chain(state));
        });
        while self.is_wanted() {
            if let Some(update) = watch.next(NAP) {
                self.tell([News::Changed(update.assets), News::Told(update.problems)]);
            }
        }
    }

    fn show(&self, progress: Progress) {
        let Progress::Cooking { done, total, file } = progress else {
            return self.tell([News::State(CookState::Waiting)]);
        };
        self.tell([News::State(CookState::Cooking { done, total, file: file.clone() })]);
        // A level fills in as its files are cooked.
        let Some(supply) = self.supply.upgrade() else { return };
        if lock(&supply.early).get(file) == Some(&None)
            && supply.cooked_folder.join(file.cooked_file_name()).exists()
        {
            self.tell([News::Changed(vec![file.clone()])]);
        }
    }

    /// Has the shelf serve from now on. Returns the assets for which it has other bytes than were served.
    fn take_over(&self, shelf: &Shelf) -> Vec<AssetName> {
        let Some(supply) = self.supply.upgrade() else { return Vec::new() };
        let early = {
            let mut early = lock(&supply.early);
            supply.shelf.get_or_init(|| shelf.clone());
            std::mem::take(&mut *early)
        };
        let differs =
            |(name, hash): &(AssetName, _)| shelf.read(name).is_ok_and(|now| hash_of(&now) != *hash);
        early.into_iter().filter(differs).map(|(name, _)| name).collect()
    }
}
