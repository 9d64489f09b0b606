//! Records one frame. Passes ask it for textures and pipelines, which it keeps from frame to frame.

use bytemuck::Pod;
use foldhash::HashMap;
use glam::{UVec2, UVec3};
use maquette_format::Result;
use wgpu::{TextureFormat, TextureView};

use crate::{
    Gpu, Stats,
    layouts::{DEPTH, GBUFFER, HDR, Layouts},
    resources::{GrowingBuffer, Target, TargetPool, Uploader},
    shaders::{self, Recipe},
    timer::Timer,
    uniforms::Features,
};

/// What a full-screen pass reads: group 1, as `shaders/screen.wgsl` declares it.
#[derive(Clone, Copy, Default)]
pub struct Inputs<'a> {
    pub picture: Option<&'a Target>,
    pub extra: Option<&'a Target>,
    pub gbuffer: Option<&'a Target>,
    pub depth: Option<&'a Target>,
}

/// One of the engine's own pipelines. Its fragment entry point's name is unique, and labels its pass.
pub struct Program {
    pub entry: &'static str,
    pub sources: &'static [&'static str],
    pub uses_lights: bool,
    /// Changes the recipe for a plain full-screen triangle.
    pub adjust: fn(&mut Recipe<'static>),
}

impl Program {
    pub const fn new(entry: &'static str, sources: &'static [&'static str]) -> Self {
        Self { entry, sources, uses_lights: false, adjust: |_| {} }
    }
}

pub enum Depth<'a> {
    None,
    Clear(&'a TextureView),
    Keep(&'a TextureView),
}

/// A colour target, and the colour to clear it to.
pub type Color<'a> = Option<(&'a Target, Option<wgpu::Color>)>;

/// What outlives a frame.
pub struct Caches {
    pub targets: TargetPool,
    pub timer: Timer,
    pub sampler: wgpu::Sampler,
    uploader: Uploader,
    pipelines: HashMap<(&'static str, Features, TextureFormat), wgpu::RenderPipeline>,
    /// Each with whether this frame has used it.
    input_groups: HashMap<[TextureView; 4], (wgpu::BindGroup, bool)>,
    /// For inputs that a pass does not read.
    blanks: [TextureView; 4],
}

impl Caches {
    pub fn new(gpu: &Gpu) -> Self {
        let linear = wgpu::FilterMode::Linear;
        let mipmap_filter = wgpu::MipmapFilterMode::Linear;
        let blank = |format| {
            gpu.texture("blank", UVec3::ONE, 1, format, wgpu::TextureUsages::empty())
                .create_view(&Default::default())
        };
        Self {
            targets: TargetPool::default(),
            timer: Timer::default(),
            sampler: gpu.device.create_sampler(&wgpu::SamplerDescriptor {
                mag_filter: linear,
                min_filter: linear,
                mipmap_filter,
                ..Default::default()
            }),
            uploader: Uploader::new(gpu),
            pipelines: HashMap::default(),
            input_groups: HashMap::default(),
            blanks: [HDR, HDR, GBUFFER, DEPTH].map(blank),
        }
    }

    pub fn pipeline_count(&self) -> usize {
        self.pipelines.len()
    }
}

pub struct Recorder<'a> {
    pub gpu: &'a Gpu,
    pub layouts: &'a Layouts,
    pub caches: &'a mut Caches,
    pub encoder: wgpu::CommandEncoder,
    pub view_group: Option<wgpu::BindGroup>,
    pub lights_group: Option<wgpu::BindGroup>,
    pub stats: Stats,
    has_sent: bool,
}

impl<'a> Recorder<'a> {
    pub fn new(gpu: &'a Gpu, layouts: &'a Layouts, caches: &'a mut Caches) -> Self {
        let encoder = gpu.device.create_command_encoder(&Default::default());
        Self {
            gpu,
            layouts,
            caches,
            encoder,
            view_group: None,
            lights_group: None,
            stats: Stats::default(),
            has_sent: false,
        }
    }

    pub fn submit(mut self, resized: bool) -> Stats {
        let caches = self.caches;
        caches.timer.end_frame(self.gpu, &mut self.encoder);
        caches.uploader.finish(&self.encoder);
        let started = caches.timer.start();
        self.gpu.queue.submit([self.encoder.finish()]);
        caches.timer.spent("submit", started);
        caches.targets.end_frame(resized);
        caches.input_groups.retain(|_, (_, used)| std::mem::take(used));
        self.stats
    }

    /// Lets the driver start on the passes so far, while the frame stops to build pipelines. Only once, since a
    /// submission may wait for the one before it.
    fn send_first_passes(&mut self) {
        if self.stats.draw_calls == 0 || std::mem::replace(&mut self.has_sent, true) {
            return;
        }
        let encoder = self.gpu.device.create_command_encoder(&Default::default());
        let encoder = std::mem::replace(&mut self.encoder, encoder);
        self.caches.uploader.finish(&encoder);
        self.gpu.queue.submit([encoder.finish()]);
    }

    /// Writes texels within one row of a texture, from `start` on.
    pub fn write_texels(&mut self, texture: &wgpu::Texture, start: [u32; 2], texels: &[[u32; 4]]) {
        self.stats.uploaded_bytes += size_of_val(texels) as u64;
        self.caches.uploader.write_texels(&mut self.encoder, texture, start, texels);
    }

    /// Writes `values` at the start of the buffer. Returns whether it had to be replaced to fit them.
    pub fn fill<T: Pod>(&mut self, buffer: &mut GrowingBuffer, values: &[T]) -> Result<bool> {
        let replaced = buffer.reserve(self.gpu, size_of_val(values))?;
        self.stats.uploaded_bytes += size_of_val(values) as u64;
        self.caches.uploader.write(&mut self.encoder, &buffer.buffer, bytemuck::cast_slice(values));
        Ok(replaced)
    }

    pub fn target(&mut self, label: &'static str, size: UVec2, format: TextureFormat) -> Target {
        self.caches.targets.flat(self.gpu, label, size, format)
    }

    pub fn copy(&mut self, from: &Target, to: &wgpu::Texture) {
        self.encoder.copy_texture_to_texture(
            from.view.texture().as_image_copy(),
            to.as_image_copy(),
            to.size(),
        );
    }

    pub fn inputs(&mut self, inputs: Inputs) -> wgpu::BindGroup {
        let given = [inputs.picture, inputs.extra, inputs.gbuffer, inputs.depth];
        let views = std::array::from_fn(|at| {
            given[at].map_or(&self.caches.blanks[at], |target| &target.view).clone()
        });
        let (group, used) = self.caches.input_groups.entry(views).or_insert_with_key(|views| {
            let textures = views.iter().map(wgpu::BindingResource::TextureView);
            (
                self.gpu.bind(
                    &self.layouts.inputs,
                    textures.chain([wgpu::BindingResource::Sampler(&self.caches.sampler)]),
                ),
                true,
            )
        });
        *used = true;
        group.clone()
    }

    pub fn pipeline(
        &mut self,
        program: &Program,
        features: Features,
        format: TextureFormat,
    ) -> wgpu::RenderPipeline {
        let features = if features.has(Features::ANY) { Features::ANY } else { features };
        let key = (program.entry, features, format);
        if let Some(pipeline) = self.caches.pipelines.get(&key) {
            return pipeline.clone();
        }
        self.send_first_passes();
        let lights = if program.uses_lights { shaders::LIGHTS } else { "" };
        let shared = [&features.wgsl(), shaders::VIEW, shaders::SAMPLE, shaders::SCREEN, lights];
        let source = wgpu::ShaderSource::Wgsl([&shared, program.sources].concat().join("\n").into());
        let module = self
            .gpu
            .device
            .create_shader_module(wgpu::ShaderModuleDescriptor { label: Some(program.entry), source });
        let mut recipe =
            Recipe { fragment: Some(program.entry), color: Some(format.into()), ..Default::default() };
        (program.adjust)(&mut recipe);
        let groups = [Some(&self.layouts.view), Some(&self.layouts.inputs), None, Some(&self.layouts.lights)];
        let groups = &groups[..if program.uses_lights { 4 } else { 2 }];
        self.caches
            .pipelines
            .entry(key)
            .or_insert(recipe.build(self.gpu, program.entry, &module, groups))
            .clone()
    }

    /// Runs `record` in a pass whose group 0 is the camera's view. The overlay sums passes by label.
    pub fn pass(
        &mut self,
        label: &'static str,
        color: Color,
        depth: Depth,
        record: impl FnOnce(&mut wgpu::RenderPass, &mut Stats),
    ) {
        fn operations<T>(clear: Option<T>) -> wgpu::Operations<T> {
            wgpu::Operations {
                load: clear.map_or(wgpu::LoadOp::Load, wgpu::LoadOp::Clear),
                store: wgpu::StoreOp::Store,
            }
        }
        let started = self.caches.timer.start();
        let color = color.map(|(target, clear)| {
            Some(wgpu::RenderPassColorAttachment {
                view: &target.view,
                depth_slice: None,
                resolve_target: None,
                ops: operations(clear),
            })
        });
        let depth = match depth {
            Depth::None => None,
            Depth::Clear(view) => Some((view, Some(operations(Some(0.0))))),
            Depth::Keep(view) => Some((view, Some(operations(None)))),
        };
        let mut pass =
            self.encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
                label: Some(label),
                color_attachments: color.as_slice(),
                depth_stencil_attachment: depth.map(|(view, depth_ops)| {
                    wgpu::RenderPassDepthStencilAttachment { view, depth_ops, stencil_ops: None }
                }),
                timestamp_writes: self.caches.timer.time_on_gpu(label),
                ..Default::default()
            });
        pass.set_bind_group(0, self.view_group.as_ref(), &[0]);
        record(&mut pass, &mut self.stats);
        drop(pass);
        self.caches.timer.spent(label, started);
    }

    /// A pass that covers `target` with one program.
    pub fn fullscreen(
        &mut self,
        label: &'static str,
        program: &Program,
        features: Features,
        inputs: Inputs,
        target: &Target,
    ) {
        let (pipeline, inputs) = (self.pipeline(program, features, target.format), self.inputs(inputs));
        let lights = self.lights_group.clone().filter(|_| program.uses_lights);
        self.pass(label, Some((target, None)), Depth::None, |pass, stats| {
            pass.set_bind_group(1, &inputs, &[]);
            lights.iter().for_each(|lights| pass.set_bind_group(3, lights, &[]));
            cover(pass, &pipeline, 0, stats);
        });
    }
}

/// Draws the triangle that covers the screen; its shader gets `number` as its instance.
pub fn cover(pass: &mut wgpu::RenderPass, pipeline: &wgpu::RenderPipeline, number: u32, stats: &mut Stats) {
    pass.set_pipeline(pipeline);
    pass.draw(0..3, number..number + 1);
    stats.draw_calls += 1;
    stats.triangles += 1;
}
