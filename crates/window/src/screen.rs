//! A window with its surface, which follows the window's size and comes back when it is lost.

use std::{sync::Arc, time::Duration};

use glam::UVec2;
use maquette_format::{Game, Problem, ProblemKind, Result};
use maquette_render::{Gpu, Target};
use maquette_runtime::Engine;
use wgpu::CurrentSurfaceTexture;
use winit::{
    dpi::{LogicalSize, PhysicalSize, Size},
    event_loop::ActiveEventLoop,
    window::{CursorGrabMode, Fullscreen, Window},
};

use crate::no_window;

pub struct Screen {
    /// Covered or minimised, so that drawing would be wasted.
    pub is_hidden: bool,
    /// Nothing after it was lost.
    surface: Option<wgpu::Surface<'static>>,
    /// The size that the surface is set up for, and the sRGB format that it is drawn in.
    configured: Option<(UVec2, wgpu::TextureFormat)>,
    vsync: bool,
    /// Of the screen that the window is on, in seconds.
    refresh: f64,
    has_mouse: bool,
    gpu: Gpu,
    window: Arc<Window>,
}

fn refresh_of(window: &Window) -> f64 {
    let millihertz = window.current_monitor().and_then(|screen| screen.refresh_rate_millihertz());
    1000.0 / f64::from(millihertz.filter(|&rate| rate >= 20_000).unwrap_or(60_000))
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

        let mut surface = None;
        let gpu = engine.gpu_or(|backend| {
            let instance = Gpu::instance(backend);
            // Without any driver there is no surface either, and the driver is what to complain of.
            surface = instance.create_surface(window.clone()).ok();
            Gpu::open(instance, surface.as_ref())
        })?;
        let (refresh, vsync) = (refresh_of(&window), settings.vsync);
        Ok(Self {
            is_hidden: false,
            surface,
            configured: None,
            vsync,
            refresh,
            has_mouse: false,
            gpu,
            window,
        })
    }

    /// For when the window may have come onto another screen.
    pub fn look_at_screen(&mut self) {
        self.refresh = refresh_of(&self.window);
    }

    /// The least time from frame to frame. A little under the screen's, so that a driver which waits for the screen
    /// sets the pace, and one that does not is still held to about that.
    pub fn period(&self) -> Duration {
        Duration::from_secs_f64(if self.vsync || self.is_hidden { self.refresh * 0.97 } else { 0.0 })
    }

    /// Hides the pointer and keeps it in the window, or lets it go. If the system refuses, the next call tries again.
    pub fn capture_mouse(&mut self, wanted: bool) {
        if wanted == self.has_mouse {
            return;
        }
        let grab = |mode| self.window.set_cursor_grab(mode).is_ok();
        // Each system has only one of the two modes.
        self.has_mouse = wanted && (grab(CursorGrabMode::Locked) || grab(CursorGrabMode::Confined));
        if !wanted {
            grab(CursorGrabMode::None);
        }
        self.window.set_cursor_visible(!self.has_mouse);
    }

    /// Draws a frame, `share` of the way to the last tick, and presents it. A frame that the system cannot take just
    /// now is left out.
    pub fn show(&mut self, engine: &mut Engine, share: f32) -> Result<()> {
        let PhysicalSize { width, height } = self.window.inner_size();
        let size = UVec2::new(width, height).min(UVec2::splat(self.gpu.max_texture_side()));
        if self.is_hidden || size.min_element() == 0 {
            return Ok(());
        }
        engine.set_size(size.x, size.y);
        let surface = match self.surface.take() {
            Some(surface) => surface,
            None => self.gpu.instance.create_surface(self.window.clone()).map_err(no_window)?,
        };
        let format = match self.configured.take().filter(|(configured, _)| *configured == size) {
            Some((_, format)) => format,
            None => self.configure(&surface, size)?,
        };

        let (texture, is_current) = match surface.get_current_texture() {
            CurrentSurfaceTexture::Success(texture) => (Some(texture), true),
            CurrentSurfaceTexture::Suboptimal(texture) => (Some(texture), false),
            CurrentSurfaceTexture::Timeout | CurrentSurfaceTexture::Occluded => (None, true),
            CurrentSurfaceTexture::Outdated | CurrentSurfaceTexture::Validation => (None, false),
            CurrentSurfaceTexture::Lost => return self.gpu.check(),
        };
        (self.surface, self.configured) = (Some(surface), is_current.then_some((size, format)));
        let Some(texture) = texture else { return self.gpu.check() };
        let view = texture
            .texture
            .create_view(&wgpu::TextureViewDescriptor { format: Some(format), ..Default::default() });
        engine.between_ticks(share, |engine| engine.draw_to(&Target { view, format, size }))?;
        self.gpu.queue.present(texture);
        Ok(())
    }

    fn configure(&self, surface: &wgpu::Surface, size: UVec2) -> Result<wgpu::TextureFormat> {
        let formats = surface.get_capabilities(&self.gpu.adapter).formats;
        let format = formats
            .iter()
            .find(|format| format.is_srgb())
            .or(formats.iter().find(|format| format.add_srgb_suffix().is_srgb()));
        let Some((&format, usual)) =
            format.zip(surface.get_default_config(&self.gpu.adapter, size.x, size.y))
        else {
            let cause = format!("the GPU {} cannot draw to this window", self.gpu.name());
            return Err(Problem::new(
                ProblemKind::Device,
                cause,
                "update its driver, or run without a window: --headless",
            ));
        };
        let present_mode =
            if self.vsync { wgpu::PresentMode::AutoVsync } else { wgpu::PresentMode::AutoNoVsync };
        let view_formats = if format.is_srgb() { Vec::new() } else { vec![format.add_srgb_suffix()] };
        surface.configure(
            &self.gpu.device,
            &wgpu::SurfaceConfiguration { format, present_mode, view_formats, ..usual },
        );
        self.gpu.check().map(|()| format.add_srgb_suffix())
    }
}
