//! Puts the interface on a texture, and the engine's pictures into the interface.

use egui::{Context, TextureId, TexturesDelta, epaint::ClippedShape};
use egui_wgpu::ScreenDescriptor;
use glam::UVec2;
use maquette_format::Result;
use maquette_render::{DISPLAY, Gpu, Target};
use wgpu::{TextureFormat, TextureUsages};

/// Something that an engine draws to and the interface shows.
#[derive(Default)]
pub struct Canvas(Option<(Target, TextureId)>);

impl Canvas {
    /// Nothing until it has been [fitted](Painter::fit).
    pub fn texture(&self) -> Option<TextureId> {
        self.0.as_ref().map(|(_, id)| *id)
    }

    pub fn target(&self) -> Option<&Target> {
        self.0.as_ref().map(|(target, _)| target)
    }

    pub fn show(&self, painter: &egui::Painter, rect: egui::Rect) {
        let whole = egui::Rect::from_min_max(egui::Pos2::ZERO, egui::pos2(1.0, 1.0));
        self.texture().into_iter().for_each(|id| _ = painter.image(id, rect, whole, egui::Color32::WHITE));
    }
}

pub struct Painter {
    pub gpu: Gpu,
    renderer: egui_wgpu::Renderer,
}

impl Painter {
    /// `format` is that of the textures that the interface is painted on.
    pub fn new(gpu: Gpu, format: TextureFormat) -> Self {
        // Dithering would change the game's picture.
        let options = egui_wgpu::RendererOptions { dithering: false, ..Default::default() };
        Self { renderer: egui_wgpu::Renderer::new(&gpu.device, format, options), gpu }
    }

    /// Gives the canvas that size, or the nearest that the GPU allows. One that changes size is blank.
    pub fn fit(&mut self, canvas: &mut Canvas, size: UVec2) -> Target {
        let size = size.clamp(UVec2::ONE, UVec2::splat(self.gpu.max_texture_side()));
        if let Some(target) = canvas.target().filter(|target| target.size == size) {
            return target.clone();
        }
        // egui wants the stored bytes, and not the light that they stand for.
        let stored = DISPLAY.remove_srgb_suffix();
        let texture = self.gpu.device.create_texture(&wgpu::TextureDescriptor {
            label: Some("canvas"),
            size: wgpu::Extent3d { width: size.x, height: size.y, depth_or_array_layers: 1 },
            mip_level_count: 1,
            sample_count: 1,
            dimension: wgpu::TextureDimension::D2,
            format: DISPLAY,
            usage: TextureUsages::RENDER_ATTACHMENT
                | TextureUsages::TEXTURE_BINDING
                | TextureUsages::COPY_SRC,
            view_formats: &[stored],
        });
        let shown =
            texture.create_view(&wgpu::TextureViewDescriptor { format: Some(stored), ..Default::default() });
        let (device, filter) = (&self.gpu.device, wgpu::FilterMode::Linear);
        let id = match canvas.texture() {
            Some(id) => {
                self.renderer.update_egui_texture_from_wgpu_texture(device, &shown, filter, id);
                id
            }
            None => self.renderer.register_native_texture(device, &shown, filter),
        };
        let target = Target { view: texture.create_view(&Default::default()), format: DISPLAY, size };
        canvas.0.insert((target, id)).0.clone()
    }

    /// Paints a pass's shapes on `target`, if there is one, and carries out its changes to textures.
    pub fn paint(
        &mut self,
        ctx: &Context,
        (shapes, textures): (Vec<ClippedShape>, &mut TexturesDelta),
        target: Option<&Target>,
    ) -> Result<()> {
        let (device, queue) = (&self.gpu.device, &self.gpu.queue);
        for (id, changes) in textures.set.drain() {
            changes.iter().for_each(|change| self.renderer.update_texture(device, queue, id, change));
        }
        if let Some(target) = target {
            let pixels_per_point = ctx.pixels_per_point();
            let screen = ScreenDescriptor { size_in_pixels: target.size.into(), pixels_per_point };
            let meshes = ctx.tessellate(shapes, pixels_per_point);
            let mut encoder = device.create_command_encoder(&Default::default());
            let uploads = self.renderer.update_buffers(device, queue, &mut encoder, &meshes, &screen);
            let ops =
                wgpu::Operations { load: wgpu::LoadOp::Clear(wgpu::Color::BLACK), ..Default::default() };
            let color = wgpu::RenderPassColorAttachment {
                view: &target.view,
                depth_slice: None,
                resolve_target: None,
                ops,
            };
            let pass = wgpu::RenderPassDescriptor {
                label: Some("interface"),
                color_attachments: &[Some(color)],
                ..Default::default()
            };
            self.renderer.render(&mut encoder.begin_render_pass(&pass).forget_lifetime(), &meshes, &screen);
            queue.submit(uploads.into_iter().chain([encoder.finish()]));
        }
        textures.free.drain().for_each(|id| self.renderer.free_texture(&id));
        self.gpu.check()
    }
}
