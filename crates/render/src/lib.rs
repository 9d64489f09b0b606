//! Internal to Maquette: the deferred renderer. It draws frame data to any texture, and knows no scene or window.

mod camera;
mod draw_list;
mod gpu;
mod layouts;
mod lights;
mod occlusion;
mod particles;
mod passes;
mod preparing;
mod readback;
mod recorder;
mod resources;
mod settings;
mod shaders;
mod surface;
mod timer;
mod uniforms;
mod voxels;

use camera::CameraRenderer;
use glam::UVec2;
pub use gpu::{Backend, Gpu};
pub use layouts::{DEPTH, DISPLAY, GBUFFER, HDR};
use maquette_format::{DebugView, Problem, ProblemKind, Result};
use maquette_frame::{Aids, FrameData, Phase, View};
pub use passes::pick::{PickAnswer, Picked};
use passes::{lines::Lines, overlay::Overlay, pick::Picker};
use recorder::{Caches, Recorder};
pub use resources::Target;
pub use timer::PassTime;
pub use voxels::StandIn;

/// What the last frame took, and what the GPU holds.
///
/// ```
/// # use maquette::{glam::*, *};
/// let mut engine = Engine::with_backend(Backend::Noop);
/// engine.scene().spawn(NodeDesc::new().camera(Camera::default()))?;
/// for depth in [5.0, -5.0] {
///     engine.scene().spawn(NodeDesc::new().mesh("builtin:cube").position(Vec3::Z * depth))?;
/// }
/// engine.draw()?;
/// assert_eq!(engine.stats().visible, 1);
/// # Ok::<(), Problem>(())
/// ```
#[derive(Clone, Copy, PartialEq, Debug, Default)]
#[non_exhaustive]
pub struct Stats {
    /// The meshes and voxel chunks that passed the main camera's culling.
    pub visible: u64,
    /// In all passes.
    pub draw_calls: u64,
    /// In all passes.
    pub triangles: u64,
    /// Of transforms, parameters, poses, lights and draw lists; not of assets.
    pub uploaded_bytes: u64,
    /// Meshes on the GPU.
    pub meshes: u64,
    /// Images on the GPU.
    pub images: u64,
    /// Pipelines built since the start.
    pub pipelines: u64,
    /// Of the geometry of voxel worlds on the GPU.
    pub voxel_bytes: u64,
    /// Chunks of voxel worlds that later frames will fill in.
    pub waiting_chunks: u64,
}

pub struct Renderer {
    gpu: Gpu,
    layouts: layouts::Layouts,
    caches: Caches,
    camera: CameraRenderer,
    picker: Picker,
    lines: Lines,
    hud: Option<passes::hud::HudPass>,
    overlay: Overlay,
    /// The last two that differ, since an editor draws a view and a preview in turn.
    last_sizes: [UVec2; 2],
}

impl Renderer {
    pub fn new(gpu: Gpu) -> Result<Self> {
        let renderer = Self {
            layouts: layouts::Layouts::new(&gpu),
            caches: Caches::new(&gpu),
            camera: CameraRenderer::new(&gpu)?,
            picker: Picker::default(),
            lines: Lines::new(&gpu),
            hud: None,
            overlay: Overlay::new(&gpu),
            last_sizes: [UVec2::ZERO; 2],
            gpu,
        };
        renderer.gpu.check().map(|()| renderer)
    }

    pub fn gpu(&self) -> &Gpu {
        &self.gpu
    }

    /// Draws the cameras that have targets, then `view` to `output`, which must be sRGB or of floats. `picks` are
    /// pixels to look under, and a stamp that comes back with their answers.
    pub fn render(
        &mut self,
        data: &mut FrameData,
        view: &View,
        picks: (&[UVec2], u64),
        output: &Target,
    ) -> Result<Stats> {
        self.render_with(data, (view, &Aids::default()), picks, output)
    }

    /// The same, with an editor's aids.
    pub fn render_with(
        &mut self,
        data: &mut FrameData,
        (view, aids): (&View, &Aids),
        picks: (&[UVec2], u64),
        output: &Target,
    ) -> Result<Stats> {
        self.gpu.check().and_then(|()| self.check_size(output.size))?;
        let environment = settings::effective(&data.environment);
        self.caches.timer.begin_frame(&self.gpu, environment.overlay);
        let mut frame = Recorder::new(&self.gpu, &self.layouts, &mut self.caches);

        if data.phase == Phase::Starting {
            preparing::build_all(&mut frame, (&mut self.camera, &mut self.hud), data, output.format);
        } else {
            let needs_shadows = data.lights.iter().any(|placed| placed.light.shadows);
            self.camera.batches.sync(&self.gpu, &self.layouts, data, needs_shadows);
        }
        self.camera.post_textures.clear();
        let drawn = self.camera.tables.sync(&mut frame, data).and_then(|()| {
            self.camera.batches.sync_worlds(&mut frame, data, view.world_from_view.translation)?;
            for index in 0..data.target_views.len() {
                let (name, view) =
                    (data.target_views[index].name.clone(), data.target_views[index].view.clone());
                let image = self.camera.batches.images.target(&name).clone();
                // Drawn elsewhere and then copied, since the camera may well see its own image.
                let scratch =
                    frame.target("camera target", UVec2::new(image.width(), image.height()), DISPLAY);
                self.camera.draw(
                    &mut frame,
                    data,
                    (&view, &environment.clone().debug(DebugView::None), &Aids::default()),
                    None,
                    &scratch,
                )?;
                frame.copy(&scratch, &image);
            }
            let gbuffer = self.camera.draw(
                &mut frame,
                data,
                (view, &environment, aids),
                Some((&mut self.picker, picks)),
                output,
            )?;
            self.lines.record(&mut frame, data, view, &gbuffer, output)?;
            passes::hud::record(
                &mut self.hud,
                &mut frame,
                (data, &mut self.camera.batches),
                &gbuffer,
                output,
            )?;
            if environment.overlay { self.overlay.record(&mut frame, output) } else { Ok(()) }
        });
        // Submitted even after a failure, because the tables count what was recorded as sent.
        let stats = frame.submit(!self.last_sizes.contains(&output.size));
        if self.last_sizes[0] != output.size {
            self.last_sizes = [output.size, self.last_sizes[0]];
        }
        drawn?;
        self.gpu.check()?;

        let batches = &mut self.camera.batches;
        batches.sweep();
        let for_hud = self.hud.as_ref().map_or(0, passes::hud::HudPass::pipeline_count);
        let pipelines = (batches.pipelines.built + self.caches.pipeline_count() + for_hud) as u64;
        let (voxel_bytes, waiting_chunks) = batches.worlds.totals();
        Ok(Stats {
            voxel_bytes,
            waiting_chunks,
            meshes: batches.geometry.count() as u64,
            images: batches.images.count() as u64,
            pipelines,
            ..stats
        })
    }

    /// For a benchmark's own way of drawing cubes, in place of worlds' merged quads in the G-buffer. `make` gets the
    /// layout of group 0, and the WGSL that declares it and packs a sample.
    pub fn stand_in_for_cubes(&mut self, make: impl FnOnce(&Gpu, &wgpu::BindGroupLayout, &str) -> StandIn) {
        let shared = [shaders::VIEW, shaders::SAMPLE].concat();
        self.camera.batches.worlds.stand_in = Some(make(&self.gpu, &self.layouts.view, &shared));
    }

    fn check_size(&self, size: UVec2) -> Result<()> {
        let most = self.gpu.max_texture_side();
        if size.min_element() > 0 && size.max_element() <= most {
            return Ok(());
        }
        let cause = format!("a picture of {}x{} cannot be drawn", size.x, size.y);
        Err(Problem::new(ProblemKind::Limit, cause, format!("use 1 to {most} pixels a side")))
    }

    /// A texture to draw to and [`read`](Self::read) back.
    pub fn new_target(&self, size: UVec2, format: wgpu::TextureFormat) -> Result<Target> {
        self.check_size(size)?;
        let usage = wgpu::TextureUsages::RENDER_ATTACHMENT | wgpu::TextureUsages::COPY_SRC;
        let view =
            self.gpu.texture("picture", size.extend(1), 1, format, usage).create_view(&Default::default());
        self.gpu.check().map(|()| Target { view, format, size })
    }

    /// Waits for the GPU, and returns a target's pixels row by row from the top.
    pub fn read(&self, target: &Target) -> Result<Vec<u8>> {
        let mut encoder = self.gpu.device.create_command_encoder(&Default::default());
        let readback = readback::Readback::of_texture(&self.gpu, &mut encoder, target.view.texture());
        self.gpu.queue.submit([encoder.finish()]);
        self.gpu.wait()?;
        let lost = || {
            Problem::new(ProblemKind::Device, "the GPU did not hand the picture back", "try a smaller one")
        };
        readback.bytes().filter(|bytes| !bytes.is_empty()).ok_or_else(lost)
    }

    /// The picks that the GPU has answered so far. It does not wait for the rest.
    pub fn take_picks(&mut self) -> Vec<PickAnswer> {
        self.picker.take_answers(&self.gpu)
    }

    /// What the overlay shows; empty while that is off.
    pub fn pass_times(&self) -> &[PassTime] {
        &self.caches.timer.times
    }
}
