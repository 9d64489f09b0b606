//! Cooks files as they are saved, on threads of its own, and says which assets have changed.
//!
//! A save costs what changed: an event names a path, the path names the sources that depend on it, and only those
//! are looked at. A source that stops cooking keeps its last good assets.

mod events;
mod game;
mod inventory;
mod lone;
mod losses;
mod review;
mod shelf;
mod sources;

use std::{
    sync::mpsc::{self, Receiver, RecvTimeoutError, Sender},
    thread,
    time::{Duration, Instant},
};

pub use game::Drafts;
pub use inventory::{Inventory, Stocked};
use maquette_format::{AssetName, Problem, Result};
pub use shelf::Shelf;

use super::cooker::{Made, STACK_BYTES, no_threads};

/// How long a broken file must stay as it is before that is reported: it may be half saved.
const SETTLING: Duration = Duration::from_millis(250);

/// News from a [`Watch`].
#[derive(Default, Debug)]
#[non_exhaustive]
pub struct Update {
    /// Source files that have been cooked because they changed.
    pub sources: Vec<AssetName>,
    /// Assets for which the [`Shelf`] now has other bytes.
    pub assets: Vec<AssetName>,
    pub problems: Vec<Problem>,
}

/// Watches a game or a lone file until it is dropped.
pub struct Watch {
    shelf: Shelf,
    updates: Receiver<Update>,
    notices: Sender<Notice>,
}

/// What wakes a watch's thread.
enum Notice {
    Event(notify::Result<notify::Event>),
    /// A source has been cooked in the background.
    Finished(AssetName, Made),
    /// An output of this source is not what was written. The reader waits until the sender is dropped.
    Damaged(AssetName, Sender<()>),
    /// Someone wants an inventory now, and after every change.
    Subscribe(inventory::Subscriber),
    Stop,
}

/// What runs on a watch's thread.
trait Watcher: Send + 'static {
    fn take(&mut self, notice: Notice, updates: &Updates);
    /// Does what is due, and returns when more will be.
    fn work(&mut self, updates: &Updates) -> Option<Instant>;
}

struct Updates(Sender<Update>);

impl Updates {
    fn send(&self, update: Update) {
        if !(update.sources.is_empty() && update.assets.is_empty() && update.problems.is_empty()) {
            _ = self.0.send(update);
        }
    }

    fn tell(&self, problems: Vec<Problem>) {
        self.send(Update { problems, ..Update::default() });
    }
}

impl Watch {
    fn start(
        mut watcher: impl Watcher,
        shelf: Shelf,
        (notices, inbox): (Sender<Notice>, Receiver<Notice>),
    ) -> Result<Self> {
        let (outbox, updates) = mpsc::channel();
        let run = move || {
            let updates = Updates(outbox);
            loop {
                let first = match watcher.work(&updates) {
                    Some(due) => inbox.recv_timeout(due.saturating_duration_since(Instant::now())),
                    None => inbox.recv().map_err(RecvTimeoutError::from),
                };
                for notice in first.into_iter().chain(inbox.try_iter()) {
                    if let Notice::Stop = notice {
                        return;
                    }
                    watcher.take(notice, &updates);
                }
            }
        };
        thread::Builder::new().name("watch".into()).stack_size(STACK_BYTES).spawn(run).map_err(no_threads)?;
        Ok(Self { shelf, updates, notices })
    }

    pub fn shelf(&self) -> Shelf {
        self.shelf.clone()
    }

    /// The next update, if there is one within `patience`.
    pub fn next(&self, patience: Duration) -> Option<Update> {
        if patience.is_zero() {
            self.updates.try_recv().ok()
        } else {
            self.updates.recv_timeout(patience).ok()
        }
    }
}

/// The threads are not waited for: a cook may be stopped at any moment.
impl Drop for Watch {
    fn drop(&mut self) {
        _ = self.notices.send(Notice::Stop);
    }
}
