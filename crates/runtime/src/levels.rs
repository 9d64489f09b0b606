//! Going from one level to another, with or without reading it ahead.

use maquette_assets::Preload;
use maquette_format::{Level, Ref, Value};

use crate::Engine;

#[derive(Default)]
pub struct Levels {
    next: Option<Ref<Level>>,
    /// With its progress as of this tick.
    ahead: Option<(Preload, f32)>,
}

impl Engine {
    /// Replaces the scene with a level before the next tick. One that cannot be loaded is reported by
    /// [`Scene::take_problems`](maquette_scene::Scene::take_problems), and the old one stays.
    pub fn change_level(&mut self, level: impl Into<Ref<Level>>) {
        self.levels.next = Some(level.into());
    }

    /// Starts to read a level on other threads, so that the next [change](Self::change_level) is quick.
    pub fn preload_level(&mut self, level: impl Into<Ref<Level>>) {
        self.levels.ahead = Some((self.scene.assets().preload(level), 0.0));
    }

    /// How much of that level had been read when this tick began, from 0 to 1; 1 if there is none. A game may decide
    /// by it: it is recorded as input, and without a window the next tick waits for all of it.
    pub fn preload_progress(&self) -> f32 {
        self.levels.ahead.as_ref().map_or(1.0, |ahead| ahead.1)
    }

    pub(crate) fn follow_levels(&mut self) {
        if let Some(level) = self.levels.next.take() {
            match self.scene.load_level(level) {
                Ok(()) => self.orbit = None,
                Err(problem) => {
                    self.scene.report(problem);
                    self.fail();
                }
            }
            self.levels.ahead = None;
            self.sounds.leave_level();
        }
        let Some((preload, known)) = self.levels.ahead.take_if(|ahead| ahead.1 < 1.0) else { return };
        let news = self.ask("preload", |engine| {
            if !engine.journal.is_live {
                preload.wait();
            }
            Some(preload.progress()).filter(|&progress| progress != known).map_or(Value::Nil, Value::from)
        });
        self.levels.ahead = Some((preload, news.as_number().map_or(known, |progress| progress as f32)));
    }
}
