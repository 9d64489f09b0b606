//! Brings what a watch has cooked into a running engine.

use std::{borrow::Cow, time::Duration};

use maquette::Engine;
use maquette_assets::Mount;
use maquette_cook::{Shelf, Update, Watch};
use maquette_format::{AssetName, Problem, Result};

struct ShelfMount(Shelf);

impl Mount for ShelfMount {
    fn read(&self, name: &AssetName) -> Result<Option<Cow<'_, [u8]>>> {
        Ok(self.0.read(name)?.map(Cow::Owned))
    }
}

/// A watch whose assets an engine has mounted.
pub struct Live(Watch);

impl Live {
    pub fn mount(watch: Watch, engine: &mut Engine) -> Self {
        engine.scene().assets().push_mount(ShelfMount(watch.shelf()));
        Self(watch)
    }

    /// Reloads all that has been cooked since the last call, after waiting up to `patience` for something to be,
    /// and prints the problems. Between two calls, a loaded asset does not change.
    pub fn reload(&self, engine: &mut Engine, patience: Duration) -> Option<Update> {
        let mut all = self.0.next(patience)?;
        while let Some(update) = self.0.next(Duration::ZERO) {
            all.sources.extend(update.sources);
            all.assets.extend(update.assets);
            all.problems.extend(update.problems);
        }
        for names in [&mut all.sources, &mut all.assets] {
            names.sort();
            names.dedup();
        }
        all.problems.extend(all.assets.iter().filter_map(|name| engine.scene().assets().reload(name).err()));
        if !all.assets.is_empty() {
            engine.scene().update();
        }
        all.problems.iter().for_each(Problem::print);
        Some(all)
    }
}

/// Says that `sources` have been `cooked` or `reloaded`.
pub(crate) fn announce(verb: &str, sources: &[AssetName]) {
    const LISTED: usize = 8;
    for name in sources.iter().take(LISTED) {
        crate::say(&format!("{verb} {}", name.as_str().replace(char::is_control, "\u{fffd}")));
    }
    if sources.len() > LISTED {
        crate::say(&format!("{verb} {} more", sources.len() - LISTED));
    }
}
