//! A window of the engine's own, for a program that keeps the main loop to itself.
//!
//! winit allows a process one event loop, for ever. So the first thread that opens a window keeps it, and whichever
//! of its windows pumps the loop sorts the events into the inboxes of all.

use std::{
    cell::RefCell,
    collections::BTreeMap,
    mem::ManuallyDrop,
    time::{Duration, Instant},
};

use glam::UVec2;
use maquette_format::{Game, Problem, ProblemKind, Result};
use maquette_runtime::Engine;
use winit::{
    application::ApplicationHandler,
    dpi::PhysicalSize,
    error::EventLoopError,
    event::{DeviceEvent, DeviceId, WindowEvent},
    event_loop::{ActiveEventLoop, ControlFlow, EventLoop},
    platform::pump_events::EventLoopExtPumpEvents,
    window::WindowId,
};

use crate::{Pace, no_event_loop, no_window, pads::Pads, screen::Screen};

/// Events that a window which nobody pumps keeps. Later mouse moves are dropped.
const MOST_WAITING: usize = 1 << 14;

enum Letter {
    Window(WindowEvent),
    Device(DeviceEvent),
}

type Inboxes = BTreeMap<WindowId, Vec<Letter>>;

thread_local! {
    // Neither has a destructor, so a window can still be closed while the process exits.
    static EVENTS: ManuallyDrop<RefCell<Option<Result<EventLoop<()>>>>> = const { ManuallyDrop::new(RefCell::new(None)) };
    static INBOXES: ManuallyDrop<RefCell<Inboxes>> = const { ManuallyDrop::new(RefCell::new(BTreeMap::new())) };
}

fn wrong_thread(cause: &str, fix: &str) -> Problem {
    Problem::new(ProblemKind::Unsupported, cause, fix)
}

fn new_event_loop() -> Result<EventLoop<()>> {
    #[cfg(target_os = "macos")]
    #[expect(unsafe_code)]
    {
        // SAFETY: this is the function's signature in <pthread.h>, and it has no conditions.
        unsafe extern "C" {
            safe fn pthread_main_np() -> std::ffi::c_int;
        }
        if pthread_main_np() == 0 {
            return Err(wrong_thread(
                "macOS lets only the main thread open a window",
                "make the engine there",
            ));
        }
    }
    let mut builder = EventLoop::builder();
    // This also holds for Wayland.
    #[cfg(all(unix, not(target_os = "macos")))]
    winit::platform::x11::EventLoopBuilderExtX11::with_any_thread(&mut builder, true);
    #[cfg(windows)]
    winit::platform::windows::EventLoopBuilderExtWindows::with_any_thread(&mut builder, true);
    let events = builder.build().map_err(|error| match error {
        EventLoopError::RecreationAttempt => {
            wrong_thread("another thread was the first to open a window", "open all windows from one thread")
        }
        other => no_event_loop(other),
    })?;
    events.set_control_flow(ControlFlow::Poll);
    Ok(events)
}

/// Sorts events, and does `errand` whenever the loop has started or has nothing more.
struct Sorter<F> {
    errand: F,
}

fn post(inbox: &mut Vec<Letter>, letter: Letter) {
    let is_move = matches!(letter, Letter::Device(_) | Letter::Window(WindowEvent::CursorMoved { .. }));
    if !is_move || inbox.len() < MOST_WAITING {
        inbox.push(letter);
    }
}

impl<F: FnMut(&ActiveEventLoop)> ApplicationHandler for Sorter<F> {
    // On macOS the first pump may stop right after this.
    fn resumed(&mut self, events: &ActiveEventLoop) {
        (self.errand)(events);
    }

    fn window_event(&mut self, _: &ActiveEventLoop, window: WindowId, event: WindowEvent) {
        INBOXES.with(|all| all.borrow_mut().get_mut(&window).map(|inbox| post(inbox, Letter::Window(event))));
    }

    fn device_event(&mut self, _: &ActiveEventLoop, _: DeviceId, event: DeviceEvent) {
        INBOXES.with(|all| {
            all.borrow_mut().values_mut().for_each(|inbox| post(inbox, Letter::Device(event.clone())))
        });
    }

    fn about_to_wait(&mut self, events: &ActiveEventLoop) {
        (self.errand)(events);
    }
}

fn pump(errand: impl FnMut(&ActiveEventLoop)) -> Result<()> {
    EVENTS.with(|events| {
        // Windows and macOS run the program's own handlers from inside the loop.
        let mut events =
            events.try_borrow_mut().map_err(|_| no_window("events are being handled already"))?;
        let events = events.get_or_insert_with(new_event_loop).as_mut().map_err(|problem| problem.clone())?;
        events.pump_app_events(Some(Duration::ZERO), &mut Sorter { errand });
        Ok(())
    })
}

pub struct PumpedWindow {
    screen: Screen,
    pads: Pads,
    /// Another program has destroyed it, so nothing may be asked of it.
    is_gone: bool,
    /// After the screen, so that it is dropped after it.
    inbox: Inbox,
}

struct Inbox(WindowId);

impl Drop for Inbox {
    fn drop(&mut self) {
        INBOXES.with(|all| all.borrow_mut().remove(&self.0));
        // The window stays on the screen until the loop has passed on its end.
        _ = pump(|_| {});
    }
}

impl PumpedWindow {
    pub fn open(engine: &mut Engine, game: &Game) -> Result<Self> {
        let mut opened = None;
        pump(|events| {
            opened.get_or_insert_with(|| {
                let screen = Screen::open(events, engine, game, None)?;
                INBOXES.with(|all| all.borrow_mut().insert(screen.window.id(), Vec::new()));
                Ok(screen)
            });
        })?;
        let screen: Screen = opened.unwrap_or_else(|| Err(no_window("the window system has gone")))?;
        let window = Self {
            inbox: Inbox(screen.window.id()),
            pads: Pads::open(engine.input()),
            is_gone: false,
            screen,
        };
        window.tell_size(engine);
        Ok(window)
    }

    fn tell_size(&self, engine: &mut Engine) {
        // A minimised window has no size.
        if let PhysicalSize { width: width @ 1.., height: height @ 1.. } = self.screen.window.inner_size() {
            engine.set_size(width, height);
        }
    }

    /// Waits until a frame is due, and gives the engine what has happened at the window and the gamepads. Returns
    /// whether the player has asked to close it.
    pub fn begin_frame(&mut self, engine: &mut Engine, pace: &mut Pace) -> Result<bool> {
        std::thread::sleep(pace.until_frame(Instant::now()));
        pace.take_frame(Instant::now(), self.screen.period());
        pump(|_| {})?;
        let mut is_closing = false;
        for letter in INBOXES.with(|all| std::mem::take(all.borrow_mut().entry(self.inbox.0).or_default())) {
            match letter {
                Letter::Window(WindowEvent::CloseRequested) => is_closing = true,
                Letter::Window(WindowEvent::Destroyed) => (is_closing, self.is_gone) = (true, true),
                Letter::Window(event) => self.screen.hear_window(&event, engine),
                Letter::Device(event) => self.screen.hear_device(&event, engine),
            }
        }
        self.pads.poll(self.screen.has_focus, engine.input());
        if !self.is_gone {
            self.tell_size(engine);
        }
        Ok(is_closing)
    }

    /// Asks the system for a size in pixels, which it may refuse.
    pub fn resize(&self, size: UVec2) {
        if !self.is_gone {
            _ = self.screen.window.request_inner_size(PhysicalSize::new(size.x, size.y));
        }
    }

    /// Draws a frame, `share` of the way to the last tick, and presents it.
    pub fn show(&mut self, engine: &mut Engine, share: f32) -> Result<()> {
        if self.is_gone {
            return Ok(());
        }
        self.screen.capture_mouse(engine);
        self.screen.show(engine, share)
    }
}
