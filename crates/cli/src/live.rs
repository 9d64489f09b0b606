//! Brings what a watch has cooked into a running engine.

use std::{borrow::Cow, cell::RefCell, time::Duration};

use maquette::{Engine, Game};
use maquette_assets::Mount;
use maquette_cook::{Shelf, Update, Watch};
use maquette_format::{AssetName, Problem, ProblemKind, Result};

use crate::told::Told;

struct ShelfMount(Shelf);

impl Mount for ShelfMount {
    fn read(&self, name: &AssetName) -> Result<Option<Cow<'_, [u8]>>> {
        Ok(self.0.read(name)?.map(Cow::Owned))
    }

    fn input_maps(&self) -> Vec<AssetName> {
        self.0.input_maps()
    }
}

/// A watch whose assets an engine has mounted.
pub struct Live {
    watch: Watch,
    pub(crate) told: Told,
    /// The errors on screen, of saves that did not cook.
    refused: RefCell<Vec<Problem>>,
}

impl Live {
    pub fn mount(watch: Watch, engine: &mut Engine) -> Self {
        engine.scene().assets().push_mount(ShelfMount(watch.shelf()));
        Self { watch, told: Told::default(), refused: RefCell::default() }
    }

    /// Reloads all that has been cooked since the last call, after waiting up to `patience` for something to be,
    /// and prints the problems. Between two calls, a loaded asset does not change.
    pub fn reload(&self, engine: &mut Engine, patience: Duration) -> Option<Update> {
        let first = self.watch.next(patience);
        // Deleting a broken file mends it too, and may bring no update.
        self.show_refused_saves(&[], engine);
        let mut all = first?;
        while let Some(update) = self.watch.next(Duration::ZERO) {
            all.sources.extend(update.sources);
            all.assets.extend(update.assets);
            all.problems.extend(update.problems);
        }
        for names in [&mut all.sources, &mut all.assets] {
            names.sort();
            names.dedup();
        }
        all.problems.extend(all.assets.iter().filter_map(|name| engine.scene().assets().reload(name).err()));
        engine.note_reload();
        if !all.assets.is_empty() {
            self.told.note_save();
            engine.scene().update();
        }
        self.told.print(&all.problems);
        show_script_errors(&all.problems, engine);
        self.show_refused_saves(&all.problems, engine);
        Some(all)
    }

    /// Such a save changes nothing in the picture, and the terminal may be out of sight.
    fn show_refused_saves(&self, news: &[Problem], engine: &mut Engine) {
        const SHOWN: usize = 3;
        let mut refused = self.refused.borrow_mut();
        if refused.is_empty() && news.is_empty() {
            return;
        }
        let shelf = self.watch.shelf();
        refused.retain(|old| !news.contains(old));
        refused.extend(news.iter().filter(|problem| problem.kind() != ProblemKind::Script).cloned());
        refused.retain(|problem| shelf.has_fault(problem));
        let newest = Vec::from_iter(refused.iter().rev().take(SHOWN).map(Problem::to_string));
        engine.show_refused_saves(&newest.join("\n\n"));
    }

    /// Plays the game's `start` if that has changed from `followed` while that level plays. If the level that plays
    /// is gone and has no such heir, it says that saves no longer reach it.
    pub(crate) fn follow_level(&self, followed: &mut Option<AssetName>, engine: &mut Engine) -> Result<()> {
        let scene = engine.scene();
        let Some(playing) = scene.level_name().map(AssetName::new) else { return Ok(()) };
        let start = scene.assets().load::<Game>(Game::ASSET)?.get().start.name().clone();
        if playing != start && followed.as_ref() == Some(&playing) {
            // What keeps it from loading is for the checks to tell, and the next save tries again.
            if scene.load_level(start.clone()).is_ok() {
                crate::say(&format!("playing {start:?}"));
                *followed = Some(start);
            }
        } else if scene.assets().mount_count() == 1 && matches!(self.watch.shelf().read(&playing), Ok(None)) {
            let cause = "this level is playing, but it has been moved or deleted, so no save reaches it";
            let problem = Problem::new(ProblemKind::NotFound, cause, "run the game again");
            let warning = problem.warning().in_file(&playing);
            if !self.told.has_exactly(&warning) {
                self.told.print(&[warning]);
            }
        }
        Ok(())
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

/// Puts on screen the errors of scripts that did not compile.
pub(crate) fn show_script_errors(problems: &[Problem], engine: &mut Engine) {
    for problem in problems.iter().filter(|problem| problem.kind() == ProblemKind::Script) {
        maquette_script::Scripts::of(engine).show(engine, problem.clone());
    }
}
