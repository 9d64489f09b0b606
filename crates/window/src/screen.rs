//! A window of the engine's own.

use std::{sync::Arc, time::Duration};

use glam::{UVec2, Vec2};
use maquette_format::{Game, Result};
use maquette_runtime::Engine;
use winit::{
    dpi::{LogicalSize, PhysicalSize, Size},
    event::{DeviceEvent, WindowEvent},
    event_loop::ActiveEventLoop,
    window::{CursorGrabMode, Fullscreen, Window},
};

use crate::{Canvas, controls, no_window};

pub struct Screen {
    /// Covered or minimised, so that drawing would be wasted.
    is_hidden: bool,
    pub has_focus: bool,
    canvas: Canvas,
    vsync: bool,
    /// Of the screen that the window is on, in seconds.
    refresh: f64,
    has_mouse: bool,
    pub window: Arc<Window>,
}

fn refresh_of(window: &Window) -> f64 {
    let millihertz = window.current_monitor().and_then(|screen| screen.refresh_rate_millihertz());
    1000.0 / f64::from(millihertz.filter(|&rate| rate >= 20_000).unwrap_or(60_000))
}

/// Returns whether the window now has the mouse.
pub fn grab_mouse(window: &Window, wanted: bool) -> bool {
    let grab = |mode| window.set_cursor_grab(mode).is_ok();
    // Each system has only one of the two modes.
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
        Ok(Self { is_hidden: false, has_focus: true, canvas, vsync, refresh, has_mouse: false, window })
    }

    pub fn hear_window(&mut self, event: &WindowEvent, engine: &mut Engine) {
        match *event {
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
        Duration::from_secs_f64(if self.vsync || self.is_hidden { self.refresh * 0.97 } else { 0.0 })
    }

    /// Hides the pointer and keeps it in the window, or lets it go. If the system refuses, the next call tries again.
    pub fn capture_mouse(&mut self, engine: &mut Engine) {
        let wanted = self.wants_mouse(engine);
        if wanted != self.has_mouse {
            self.has_mouse = grab_mouse(&self.window, wanted);
        }
    }

    /// Draws a frame, `share` of the way to the last tick, and presents it.
    pub fn show(&mut self, engine: &mut Engine, share: f32) -> Result<()> {
        let PhysicalSize { width, height } = self.window.inner_size();
        if self.is_hidden { Ok(()) } else { self.canvas.show(engine, UVec2::new(width, height), share) }
    }
}
