//! The game, playing in the viewport.
//!
//! It gets an engine of its own, which stopping drops, so nothing that it does can reach the level being edited.

use std::{path::Path, time::Instant};

use maquette_format::{AssetName, Game, Problem, ProblemKind, Result};
use maquette_runtime::Engine;
use maquette_script::{Printed, Scripts};
use maquette_window::{Pace, Pads};

use crate::{CookState, Cooking, Log, Message, Panel, Request, Studio, studio::new_engine};

pub struct Play {
    pub engine: Engine,
    pub is_paused: bool,
    /// Nothing until the first picture, which builds the pipelines, has been drawn; and in a pause.
    pace: Option<Pace>,
    pads: Pads,
    has_been_drawn: bool,
    /// Set when it starts or goes on.
    pub(crate) asks_for_keys: bool,
}

impl Play {
    fn start(studio: &mut Studio, data_folder: Option<&Path>) -> Result<Self> {
        if !studio.cooking.is_ready() {
            let blocker = studio.cooking.inventory.problems.first();
            let blocker = blocker.filter(|_| *studio.cooking.state() == CookState::Blocked).cloned();
            return Err(blocker.unwrap_or_else(|| {
                Problem::invalid("its assets are still being cooked", "play once that is done").warning()
            }));
        }
        if let Some(problem) = studio.files.broken() {
            return Err(problem.clone());
        }
        let mut engine = new_engine(&studio.painter, &studio.cooking)?;
        let game = engine.scene().assets().load::<Game>(Game::ASSET)?.get();
        let shown = AssetName::new(&studio.files.level().name());
        engine.scene().load_level(
            if shown.key().ends_with(".level.toml") { &shown } else { game.start.name() }.clone(),
        )?;
        Scripts::keep_prints(&mut engine);
        data_folder.into_iter().for_each(|folder| engine.use_data_folder(folder));
        engine.use_audio_device();
        engine.go_live(&game);
        let broken_scripts =
            studio.cooking.inventory.problems.iter().filter(|it| it.kind() == ProblemKind::Script);
        broken_scripts.for_each(|problem| Scripts::of(&mut engine).show(&mut engine, problem.clone()));
        Ok(Self {
            pads: Pads::open(engine.input()),
            engine,
            is_paused: false,
            pace: None,
            has_been_drawn: false,
            asks_for_keys: true,
        })
    }

    pub(crate) fn reload(&mut self, cooking: &Cooking, log: &mut Log) {
        // What was served just before the start is what the game has loaded.
        if self.engine.ticks() > 0 && !cooking.changed().is_empty() {
            cooking
                .changed()
                .iter()
                .for_each(|name| _ = log.check(self.engine.scene().assets().reload(name)));
            self.engine.note_reload();
            self.engine.scene().update();
        }
    }

    fn tick(&mut self) {
        self.engine.tick();
        self.engine.end_tick();
    }

    pub(crate) fn draw(&mut self, target: &maquette_render::Target) -> Result<()> {
        self.has_been_drawn = true;
        self.engine.set_size(target.size.x, target.size.y);
        let share = self.pace.as_ref().map_or(1.0, |pace| pace.share(Instant::now()));
        self.engine.between_ticks(share, |engine| engine.draw_to(target))
    }

    fn hand_over_messages(&mut self, log: &mut Log) {
        for Printed { text, file, line } in Scripts::take_prints(&mut self.engine) {
            log.push(Message::Printed { text, file, line });
        }
        self.engine.scene().take_problems().into_iter().for_each(|problem| log.report(problem));
    }
}

pub(crate) fn handle(request: &Request, studio: &mut Studio, data_folder: Option<&Path>) {
    match (request, &mut studio.play) {
        (Request::Play, None) => {
            let started =
                Play::start(studio, data_folder).map_err(|problem| problem.within("the game cannot start"));
            studio.play = studio.log.check(started);
            studio.ask(Request::Show(if studio.play.is_some() { Panel::Viewport } else { Panel::Console }));
        }
        (Request::Play, Some(play)) => (play.is_paused, play.asks_for_keys) = (false, true),
        (Request::Pause, Some(play)) => (play.is_paused, play.pace) = (true, None),
        (Request::Step, Some(play)) => {
            (play.is_paused, play.pace) = (true, None);
            play.tick();
        }
        (Request::Stop, Some(_)) => stop(studio),
        _ => {}
    }
}

pub(crate) fn stop(studio: &mut Studio) {
    let Some(mut play) = studio.play.take() else { return };
    play.hand_over_messages(&mut studio.log);
    studio.log.check(play.engine.finish_recording());
    studio.stage.redraw();
    studio.ctx.request_repaint();
}

/// Runs the ticks that are due.
pub(crate) fn advance(studio: &mut Studio) {
    let Some(play) = &mut studio.play else { return };
    if !play.is_paused {
        play.pads.poll(studio.ctx.input(|input| input.focused), play.engine.input());
        let now = Instant::now();
        while play.has_been_drawn
            && !play.engine.is_quitting()
            && play.pace.get_or_insert_with(|| Pace::starting(now)).take_tick(now)
        {
            play.tick();
        }
        studio.ctx.request_repaint();
    }
    play.hand_over_messages(&mut studio.log);
    if play.engine.is_quitting() {
        stop(studio);
        studio.log.note("The game has quit");
    }
}
