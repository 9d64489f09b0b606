//! The surface of any window, which follows the window's size and comes back when it is lost.

use glam::UVec2;
use maquette_format::{Problem, ProblemKind, Result};
use maquette_render::{Gpu, Target};
use maquette_runtime::Engine;
use wgpu::CurrentSurfaceTexture;

use crate::no_window;

type Made = Result<wgpu::Surface<'static>, wgpu::CreateSurfaceError>;

pub struct Canvas {
    /// Nothing after it was lost.
    surface: Option<wgpu::Surface<'static>>,
    /// The size that the surface is set up for, and the format that it is drawn in.
    configured: Option<(UVec2, wgpu::TextureFormat)>,
    vsync: bool,
    /// Whether what draws to it gives the bytes to store, and not linear light.
    takes_bytes: bool,
    /// Frames so far.
    pub(crate) presented: u64,
    gpu: Gpu,
    make_surface: Box<dyn Fn(&wgpu::Instance) -> Made>,
}

impl Canvas {
    /// If the engine has no GPU yet, it gets one that can draw to the surface.
    pub fn open(
        engine: &mut Engine,
        vsync: bool,
        make_surface: impl Fn(&wgpu::Instance) -> Made + 'static,
    ) -> Result<Self> {
        let mut surface = None;
        let gpu = engine.gpu_or(|backend| {
            let instance = Gpu::instance(backend);
            // Without any driver there is no surface either, and the driver is what to complain of.
            surface = make_surface(&instance).ok();
            Gpu::open(instance, surface.as_ref())
        })?;
        let surface = surface.map_or_else(|| make_surface(&gpu.instance), Ok).map_err(no_window)?;
        Ok(Self {
            surface: Some(surface),
            configured: None,
            vsync,
            takes_bytes: false,
            presented: 0,
            gpu,
            make_surface: Box::new(make_surface),
        })
    }

    /// For an interface that blends in sRGB. Returns the format that it will be drawn in.
    pub fn take_bytes(&mut self) -> Result<wgpu::TextureFormat> {
        (self.takes_bytes, self.configured) = (true, None);
        let lost = || no_window("its surface was lost");
        self.configure(self.surface.as_ref().ok_or_else(lost)?, UVec2::ONE)
    }

    /// Draws a frame, `share` of the way to the last tick, and presents it. A frame that the system cannot take just
    /// now is left out.
    pub fn show(&mut self, engine: &mut Engine, size: UVec2, share: f32) -> Result<()> {
        self.present(size, |target| {
            engine.set_size(target.size.x, target.size.y);
            engine.between_ticks(share, |engine| engine.draw_to(target))
        })
    }

    /// Presents what `draw` draws, unless the system cannot take a frame just now.
    pub fn present(&mut self, size: UVec2, draw: impl FnOnce(&Target) -> Result<()>) -> Result<()> {
        let size = size.min(UVec2::splat(self.gpu.max_texture_side()));
        if size.min_element() == 0 {
            return Ok(());
        }
        let surface = match self.surface.take() {
            Some(surface) => surface,
            None => (self.make_surface)(&self.gpu.instance).map_err(no_window)?,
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
        draw(&Target { view, format, size })?;
        self.gpu.queue.present(texture);
        self.presented += 1;
        Ok(())
    }

    fn configure(&self, surface: &wgpu::Surface, size: UVec2) -> Result<wgpu::TextureFormat> {
        let formats = surface.get_capabilities(&self.gpu.adapter).formats;
        let format = formats
            .iter()
            .find(|format| format.is_srgb() != self.takes_bytes && format.add_srgb_suffix().is_srgb())
            .or(formats.iter().find(|format| format.add_srgb_suffix().is_srgb()));
        let Some((&format, usual)) =
            format.zip(surface.get_default_config(&self.gpu.adapter, size.x, size.y))
        else {
            let cause = format!("the GPU {} cannot draw to this window", self.gpu.name());
            return Err(Problem::new(
                ProblemKind::Device,
                cause,
                "update its driver, or run without a window: --headless --ticks 60 --screenshot shot.png",
            ));
        };
        let present_mode =
            if self.vsync { wgpu::PresentMode::AutoVsync } else { wgpu::PresentMode::AutoNoVsync };
        let drawn_in = if self.takes_bytes { format.remove_srgb_suffix() } else { format.add_srgb_suffix() };
        let view_formats = Vec::from_iter((drawn_in != format).then_some(drawn_in));
        surface.configure(
            &self.gpu.device,
            &wgpu::SurfaceConfiguration { format, present_mode, view_formats, ..usual },
        );
        self.gpu.check().map(|()| drawn_in)
    }
}
