//! Internal to Maquette: the window and its main loop.

mod controls;
mod screen;

use std::time::{Duration, Instant};

use glam::UVec2;
use maquette_format::{Game, Problem, ProblemKind, Result};
use maquette_runtime::{Engine, TICK};
use screen::Screen;
use winit::{
    application::ApplicationHandler,
    event::WindowEvent,
    event_loop::{ActiveEventLoop, ControlFlow, EventLoop},
    window::WindowId,
};

/// Ticks that are made up for at once. After a longer stall the game slows down instead, or it would never catch up.
const MOST_TICKS_A_FRAME: u32 = 15;

/// How a window is opened, beyond the game's settings.
#[derive(Default)]
pub struct Overrides {
    /// In the screen's own pixels.
    pub size: Option<UVec2>,
    /// The window closes once it has shown the frame after this many ticks.
    pub ticks: Option<u64>,
}

struct Loop<'a> {
    engine: &'a mut Engine,
    game: &'a Game,
    overrides: &'a Overrides,
    update: &'a mut dyn FnMut(&mut Engine) -> Result<()>,
    screen: Option<Screen>,
    next_tick: Instant,
    outcome: Result<()>,
}

fn no_window(cause: impl std::fmt::Display) -> Problem {
    Problem::new(
        ProblemKind::Device,
        format!("cannot open a window ({cause})"),
        "run it on a desktop, or without a window: --headless",
    )
}

/// Shows the engine's scene in a window and calls `update` once a tick, until the window closes or the game quits.
pub fn run(
    engine: &mut Engine,
    game: &Game,
    overrides: &Overrides,
    update: &mut dyn FnMut(&mut Engine) -> Result<()>,
) -> Result<()> {
    // winit's own message holds a path on the machine that built it, before the last colon.
    let events = EventLoop::new()
        .map_err(|error| no_window(error.to_string().rsplit(": ").next().unwrap_or_default()))?;
    let mut main_loop =
        Loop { engine, game, overrides, update, screen: None, next_tick: Instant::now(), outcome: Ok(()) };
    events.run_app(&mut main_loop).map_err(no_window)?;
    main_loop.outcome
}

impl Loop<'_> {
    fn is_over(&self) -> bool {
        self.engine.is_quitting() || self.overrides.ticks.is_some_and(|last| self.engine.ticks() >= last)
    }

    fn stop_on_error(&mut self, events: &ActiveEventLoop, result: Result<()>) {
        self.engine.scene().take_problems().iter().for_each(Problem::print);
        if result.is_err() && self.outcome.is_ok() {
            self.outcome = result;
            events.exit();
        }
    }

    /// Runs the ticks that are due, and draws if there were any.
    fn step(&mut self) -> Result<()> {
        let (now, period) = (Instant::now(), Duration::from_secs_f32(TICK));
        if now < self.next_tick && !self.is_over() {
            return Ok(());
        }
        self.next_tick =
            self.next_tick.max(now.checked_sub(period * (MOST_TICKS_A_FRAME - 1)).unwrap_or(now));
        while self.next_tick <= now && !self.is_over() {
            self.engine.tick();
            (self.update)(self.engine)?;
            self.next_tick += period;
        }
        self.screen.iter_mut().try_for_each(|screen| screen.show(self.engine))
    }
}

impl ApplicationHandler for Loop<'_> {
    fn resumed(&mut self, events: &ActiveEventLoop) {
        if self.screen.is_none() {
            // The first frame builds the pipelines, and the clock starts after it.
            let opened = Screen::open(events, self.engine, self.game, self.overrides.size);
            let shown = opened.and_then(|screen| self.screen.insert(screen).show(self.engine));
            self.next_tick = Instant::now();
            self.stop_on_error(events, shown);
        }
    }

    fn window_event(&mut self, events: &ActiveEventLoop, _: WindowId, event: WindowEvent) {
        match event {
            WindowEvent::CloseRequested | WindowEvent::Destroyed => events.exit(),
            WindowEvent::Occluded(hidden) => {
                self.screen.iter_mut().for_each(|screen| screen.is_hidden = hidden)
            }
            // Some systems run a loop of their own while the window's edge is dragged, and send only this.
            WindowEvent::RedrawRequested if !events.exiting() => {
                let stepped = self.step();
                self.stop_on_error(events, stepped);
            }
            other => controls::forward(&other, self.engine.input()),
        }
    }

    fn about_to_wait(&mut self, events: &ActiveEventLoop) {
        if events.exiting() || self.screen.is_none() {
            return;
        }
        let stepped = self.step();
        self.stop_on_error(events, stepped);
        if self.is_over() {
            events.exit();
        }
        events.set_control_flow(ControlFlow::WaitUntil(self.next_tick));
    }

    fn exiting(&mut self, _: &ActiveEventLoop) {
        // A surface must go before the connection to the window system does.
        self.screen = None;
    }
}
