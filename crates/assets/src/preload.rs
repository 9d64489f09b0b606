//! Reads an asset and all that it needs on worker threads, ahead of its use.

use std::{
    fmt,
    sync::{Arc, Condvar, Mutex, MutexGuard, PoisonError, Weak},
    thread,
};

use foldhash::HashSet;
use maquette_format::{AssetName, Kind, Model, Ref};
use rayon::{ThreadPool, ThreadPoolBuilder};

use crate::{
    AssetKind, Assets,
    asset::Held,
    kinds::for_kind,
    reader::{Reader, index_of_part, part_at},
};

/// Assets that are being read in the background, from [`Assets::preload`]. It keeps them in memory until it is
/// dropped, and dropping it stops the reading.
///
/// ```
/// # use maquette::{glam::*, *};
/// # let mut engine = Engine::new();
/// # let scene = engine.scene();
/// let reading: Preload = scene.assets().preload::<Level>("cave.level.toml");
/// reading.wait();
/// assert!(reading.is_done());
/// ```
#[must_use = "dropping it stops the reading"]
pub struct Preload(Arc<Task>);

/// Apart from the threads that a frame's work is spread over, which must never wait for a disk.
#[derive(Default)]
pub(crate) struct Workers(Option<ThreadPool>);

struct Task {
    reader: Reader,
    state: Mutex<State>,
    finished: Condvar,
}

#[derive(Default)]
struct State {
    known: HashSet<(Kind, AssetName)>,
    done: usize,
    /// Stands still while assets come to light quicker than they are read.
    progress: f32,
    held: Vec<Held>,
}

impl Assets {
    /// Starts to read an asset and all that it names, such as a level with its models, materials and images, on
    /// other threads.
    ///
    /// It changes only how long [`load`](Self::load) and `Scene::load_level` take, never what they give. They may
    /// be called at any time, read whatever is still missing themselves, and report what cannot be read.
    pub fn preload<T: AssetKind>(&mut self, name: impl Into<Ref<T>>) -> Preload {
        let task =
            Arc::new(Task { reader: self.reader.clone(), state: Mutex::default(), finished: Condvar::new() });
        // Without threads there is nothing to do ahead, and the preload is done.
        if let Some(pool) = self.workers.start() {
            let (name, weak) = (name.into().name().clone(), Arc::downgrade(&task));
            task.state().known.insert((T::KIND, name.clone()));
            pool.spawn(move || fetch(&weak, T::KIND, &name));
        }
        Preload(task)
    }
}

impl Workers {
    fn start(&mut self) -> Option<&ThreadPool> {
        if self.0.is_none() {
            // One core is left for the game.
            let count = thread::available_parallelism().map_or(1, |cores| cores.get() - 1).clamp(1, 8);
            self.0 =
                ThreadPoolBuilder::new().num_threads(count).thread_name(|_| "preload".into()).build().ok();
        }
        self.0.as_ref()
    }
}

/// Runs on a worker, and hands what the asset needs to the workers in turn.
fn fetch(weak: &Weak<Task>, kind: Kind, name: &AssetName) {
    let Some(task) = weak.upgrade() else { return };
    let mut needs = Vec::new();
    let held = for_kind!(kind, T => task.read::<T>(name, &mut needs)).flatten();

    let mut state = task.state();
    for (kind, name) in needs {
        if !name.is_builtin() && state.known.insert((kind, name.clone())) {
            let weak = weak.clone();
            rayon::spawn(move || fetch(&weak, kind, &name));
        }
    }
    state.held.extend(held);
    state.done += 1;
    state.progress = state.progress.max(state.done as f32 / state.known.len() as f32);
    if state.is_done() {
        task.finished.notify_all();
    }
}

impl Task {
    fn state(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn read<T: AssetKind>(&self, name: &AssetName, needs: &mut Vec<(Kind, AssetName)>) -> Option<Held> {
        if let Some((file, index)) = index_of_part(name) {
            let model = self.reader.read::<Model>(&file).ok()?;
            needs.extend(part_at(&model, T::KIND, index).map(|part| (T::KIND, part)));
            return Some(model);
        }
        let asset = self.reader.read::<T>(&T::cooked_name(name)).ok()?;
        asset.visit_needs(&mut |kind, name| needs.push((kind, name.clone())));
        Some(asset)
    }
}

impl State {
    fn is_done(&self) -> bool {
        self.done == self.known.len()
    }
}

impl Preload {
    /// From 0 to 1, by the count of assets; it never falls. It depends on the machine's speed, so a game whose runs
    /// must repeat exactly shows it and decides nothing by it.
    pub fn progress(&self) -> f32 {
        let state = self.0.state();
        if state.is_done() { 1.0 } else { state.progress.min(1_f32.next_down()) }
    }

    /// Whether everything that can be read has been. It depends on the machine's speed, as `progress` does.
    pub fn is_done(&self) -> bool {
        self.0.state().is_done()
    }

    /// Blocks until it [is done](Self::is_done).
    pub fn wait(&self) {
        drop(self.0.finished.wait_while(self.0.state(), |state| !state.is_done()));
    }
}

impl fmt::Debug for Preload {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "Preload({:.0}%)", self.progress() * 100.0)
    }
}
