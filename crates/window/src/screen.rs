//! A window of the engine's own.

use std::{sync::Arc, time::Duration};

use glam::{UVec2, Vec2};
use maquette_format::{Game, Result};
use maquette_runtime::Engine;
use winit::{
    dpi::{LogicalSize, PhysicalPosition, PhysicalSize, Size},
    event::{DeviceEvent, WindowEvent},
    event_loop::ActiveEventLoop,
    raw_window_handle::{HasWindowHandle, RawWindowHandle},
    window::{CursorGrabMode, Fullscreen, Window},
};

use crate::{Canvas, controls, no_window};

pub struct Screen {
    /// Covered or minimised, so that drawing would be wasted.
    is_hidden: bool,
    /// Which is all that Windows says of being minimised.
    is_empty: bool,
    /// Whether each frame waits until the system asks for it, and whether one is waiting now.
    takes_turns: bool,
    awaits_turn: bool,
    pub has_focus: bool,
    canvas: Canvas,
    vsync: bool,
    /// Of the screen that the window is on, in seconds.
    refresh: f64,
    has_mouse: bool,
    pub window: Arc<Window>,
}

fn is_on_wayland(window: &Window) -> bool {
    window.window_handle().is_ok_and(|handle| matches!(handle.as_raw(), RawWindowHandle::Wayland(_)))
}

fn refresh_of(window: &Window) -> f64 {
    // On Wayland a new window is on no screen, and is never told that it has moved. So the fastest counts.
    let millihertz = match is_on_wayland(window) {
        true => window.available_monitors().filter_map(|screen| screen.refresh_rate_millihertz()).max(),
        false => window.current_monitor().and_then(|screen| screen.refresh_rate_millihertz()),
    };
    1000.0 / f64::from(millihertz.filter(|&rate| rate >= 20_000).unwrap_or(60_000))
}

/// Returns whether the window now has the mouse.
pub fn grab_mouse(window: &Window, wanted: bool) -> bool {
    let grab = |mode| window.set_cursor_grab(mode).is_ok();
    // X11 has only the second mode, and macOS only the first.
    let has_mouse = wanted && (grab(CursorGrabMode::Locked) || grab(CursorGrabMode::Confined));
    if !wanted {
        grab(CursorGrabMode::None);
    }
    window.set_cursor_visible(!has_mouse);
    has_mouse
}

impl Screen {
    pub fn open(
        events: &ActiveEventLoop,
        engine: &mut Engine,
        game: &Game,
        pixels: Option<UVec2>,
    ) -> Result<Self> {
        let settings = &game.window;
        let size: Size = match pixels {
            Some(pixels) => PhysicalSize::new(pixels.x, pixels.y).into(),
            None => LogicalSize::new(settings.size.x, settings.size.y).into(),
        };
        let attributes = Window::default_attributes()
            .with_title(game.name.replace(char::is_control, " "))
            .with_inner_size(size)
            .with_resizable(settings.resizable)
            .with_fullscreen(
                (settings.fullscreen && pixels.is_none()).then_some(Fullscreen::Borderless(None)),
            );
        let window = Arc::new(events.create_window(attributes).map_err(no_window)?);
        let (refresh, vsync, target) = (refresh_of(&window), settings.vsync, window.clone());
        let canvas = Canvas::open(engine, vsync, move |instance| instance.create_surface(target.clone()))?;
        Ok(Self {
            is_hidden: false,
            is_empty: false,
            takes_turns: false,
            awaits_turn: false,
            has_focus: true,
            canvas,
            vsync,
            refresh,
            has_mouse: false,
            window,
        })
    }

    /// Wayland does not say that a window is hidden, and presenting to one blocks until it shows again. From now on,
    /// a frame is drawn there only once it has been asked for.
    pub fn take_turns(&mut self) {
        self.takes_turns = self.vsync && is_on_wayland(&self.window);
    }

    pub fn awaits_turn(&self) -> bool {
        self.awaits_turn
    }

    pub fn hear_window(&mut self, event: &WindowEvent, engine: &mut Engine) {
        match *event {
            WindowEvent::RedrawRequested => self.awaits_turn = false,
            WindowEvent::Occluded(hidden) => self.is_hidden = hidden,
            WindowEvent::Focused(has_focus) => self.has_focus = has_focus,
            // It may have come onto another screen.
            WindowEvent::Moved(_) | WindowEvent::Resized(_) => self.refresh = refresh_of(&self.window),
            _ => {}
        }
        controls::forward(event, engine.input());
    }

    pub fn hear_device(&self, event: &DeviceEvent, engine: &mut Engine) {
        if let DeviceEvent::MouseMotion { delta: (x, y) } = *event
            && self.wants_mouse(engine)
        {
            engine.input().send_mouse_motion(Vec2::new(x as f32, y as f32));
        }
    }

    fn wants_mouse(&self, engine: &mut Engine) -> bool {
        self.has_focus && !engine.is_replaying() && engine.input().is_mouse_captured()
    }

    /// The least time from frame to frame. A little under the screen's, so that a driver which waits for the screen
    /// sets the pace, and one that does not is still held to about that.
    pub fn period(&self) -> Duration {
        let is_paced = self.vsync || self.is_hidden || self.is_empty;
        Duration::from_secs_f64(if is_paced { self.refresh * 0.97 } else { 0.0 })
    }

    /// Hides the pointer and keeps it in the window, or lets it go. If the system refuses, the next call tries again.
    pub fn capture_mouse(&mut self, engine: &mut Engine) {
        let wanted = self.wants_mouse(engine);
        if wanted != self.has_mouse {
            // macOS locks the pointer wherever it is, and outside the window it would show and click on others.
            if wanted && cfg!(target_os = "macos") {
                let PhysicalSize { width, height } = self.window.inner_size();
                _ = self.window.set_cursor_position(PhysicalPosition::new(width / 2, height / 2));
            }
            self.has_mouse = grab_mouse(&self.window, wanted);
        }
    }

    /// Draws a frame, `share` of the way to the last tick, and presents it.
    pub fn show(&mut self, engine: &mut Engine, share: f32) -> Result<()> {
        let PhysicalSize { width, height } = self.window.inner_size();
        self.is_empty = width == 0 || height == 0;
        if self.is_hidden || self.awaits_turn {
            return Ok(());
        }
        if self.takes_turns {
            self.window.pre_present_notify();
        }
        let before = self.canvas.presented;
        self.canvas.show(engine, UVec2::new(width, height), share)?;
        // Only a frame that was presented is answered.
        self.awaits_turn = self.takes_turns && self.canvas.presented > before;
        if self.awaits_turn {
            self.window.request_redraw();
        }
        Ok(())
    }
}
