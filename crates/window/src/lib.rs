//! Internal to Maquette: the window and its main loop.

mod canvas;
mod controls;
mod pace;
mod pads;
pub mod probe;
mod pumped;
mod screen;

use std::time::{Duration, Instant};

pub use canvas::Canvas;
pub use controls::forward;
use glam::UVec2;
use maquette_format::{Game, Problem, ProblemKind, Result, Severity};
use maquette_runtime::Engine;
pub use pace::Pace;
pub use pads::Pads;
pub use pumped::PumpedWindow;
use screen::Screen;
pub use screen::grab_mouse;
use winit::{
    application::ApplicationHandler,
    error::EventLoopError,
    event::{DeviceEvent, DeviceId, WindowEvent},
    event_loop::{ActiveEventLoop, ControlFlow, EventLoop},
    window::WindowId,
};

/// How a window is opened, beyond the game's settings.
#[derive(Default)]
pub struct Overrides {
    /// In the screen's own pixels.
    pub size: Option<UVec2>,
    /// The window closes once it has shown the frame after this many ticks.
    pub ticks: Option<u64>,
    /// The most frames in a second.
    pub frames: Option<u32>,
    /// Whether to say on standard error where the run is recorded.
    pub names_recording: bool,
}

struct Loop<'a> {
    engine: &'a mut Engine,
    game: &'a Game,
    overrides: &'a Overrides,
    update: &'a mut dyn FnMut(&mut Engine) -> Result<()>,
    screen: Option<Screen>,
    pads: Pads,
    pace: Pace,
    /// Whether the window closes when the replay ends.
    is_replay: bool,
    outcome: Result<()>,
}

fn no_window(cause: impl std::fmt::Display) -> Problem {
    Problem::new(
        ProblemKind::Device,
        format!("cannot open a window ({cause})"),
        "run it on a desktop, or without a window: --headless --ticks 60 --screenshot shot.png",
    )
}

fn no_event_loop(error: EventLoopError) -> Problem {
    // winit's own message holds a path on the machine that built it, before the last colon.
    no_window(error.to_string().rsplit(": ").next().unwrap_or_default())
}

/// Shows the engine's scene in a window and calls `update` once a tick, until the window closes or the game quits.
pub fn run(
    engine: &mut Engine,
    game: &Game,
    overrides: &Overrides,
    update: &mut dyn FnMut(&mut Engine) -> Result<()>,
) -> Result<()> {
    let events = EventLoop::new().map_err(no_event_loop)?;
    engine.use_audio_device();
    let mut main_loop = Loop {
        pads: Pads::open(engine.input()),
        pace: Pace::starting(Instant::now()),
        is_replay: engine.has_replayed() && overrides.ticks.is_none(),
        screen: None,
        outcome: Ok(()),
        engine,
        game,
        overrides,
        update,
    };
    events.run_app(&mut main_loop).map_err(no_window)?;
    main_loop.outcome
}

impl Loop<'_> {
    fn is_over(&self) -> bool {
        self.engine.is_quitting()
            || (self.is_replay && !self.engine.is_replaying())
            || self.overrides.ticks.is_some_and(|last| self.engine.ticks() >= last)
    }

    fn stop_on_error(&mut self, events: &ActiveEventLoop, result: Result<()>) {
        self.engine.scene().take_problems().iter().for_each(Problem::print);
        if result.is_err() && self.outcome.is_ok() {
            self.outcome = result;
            events.exit();
        }
    }

    /// Runs the ticks that are due, and draws if a frame is.
    fn step(&mut self) -> Result<()> {
        let now = Instant::now();
        self.pads.poll(self.screen.as_ref().is_none_or(|screen| screen.has_focus), self.engine.input());
        while !self.is_over() && self.pace.take_tick(now) {
            self.engine.tick();
            (self.update)(self.engine)?;
            self.engine.end_tick();
        }
        let is_over = self.is_over();
        let Some(screen) = &mut self.screen else { return Ok(()) };
        screen.capture_mouse(self.engine);
        let least = self.overrides.frames.map_or(Duration::ZERO, |frames| Duration::from_secs(1) / frames);
        if (!screen.awaits_turn() && self.pace.take_frame(now, screen.period().max(least))) || is_over {
            screen.show(self.engine, if is_over { 1.0 } else { self.pace.share(now) })?;
        }
        Ok(())
    }
}

impl ApplicationHandler for Loop<'_> {
    fn resumed(&mut self, events: &ActiveEventLoop) {
        if self.screen.is_none() {
            // The first frame builds the pipelines, and the clock starts after it.
            let opened = Screen::open(events, self.engine, self.game, self.overrides.size);
            let shown = opened.and_then(|mut screen| {
                screen.take_turns();
                self.screen.insert(screen).show(self.engine, 1.0)
            });
            let recording = shown.is_ok().then(|| self.engine.go_live(self.game)).flatten();
            if let Some(path) = recording.filter(|_| self.overrides.names_recording) {
                let note = Problem::invalid(format!("this run is recorded in {}", path.display()), "");
                note.with_severity(Severity::Note).print();
            }
            self.pace = Pace::starting(Instant::now());
            self.stop_on_error(events, shown);
        }
    }

    fn window_event(&mut self, events: &ActiveEventLoop, _: WindowId, event: WindowEvent) {
        if let Some(screen) = self.screen.as_mut() {
            screen.hear_window(&event, self.engine);
        }
        match event {
            WindowEvent::CloseRequested | WindowEvent::Destroyed => events.exit(),
            // Some systems run a loop of their own while the window's edge is dragged, and send only this.
            WindowEvent::RedrawRequested if !events.exiting() => {
                let stepped = self.step();
                self.stop_on_error(events, stepped);
            }
            _ => {}
        }
    }

    fn device_event(&mut self, _: &ActiveEventLoop, _: DeviceId, event: DeviceEvent) {
        self.screen.iter().for_each(|screen| screen.hear_device(&event, self.engine));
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
        let awaits_turn = self.screen.as_ref().is_some_and(Screen::awaits_turn);
        let due = if awaits_turn { self.pace.next_tick() } else { self.pace.next_due() };
        events.set_control_flow(ControlFlow::WaitUntil(due));
    }

    fn exiting(&mut self, events: &ActiveEventLoop) {
        // A surface must go before the connection to the window system does.
        self.screen = None;
        // On macOS, Quit ends the process from inside the loop, so nothing after this may run.
        if cfg!(target_os = "macos") {
            let finished = self.engine.finish_recording();
            self.stop_on_error(events, finished);
        }
    }
}
