//! The HUD, over the finished picture and at its full size. It reads depth, for labels that the world hides.
//!
//! Boxes, glyphs and images are all instances of one quad, so only a change of image starts another draw.

use std::sync::Arc;

use glam::{UVec2, Vec4};
use maquette_format::Result;
use maquette_frame::{FrameData, GlyphAtlas, HudQuad, Textures};
use wgpu::{TextureFormat, TextureUsages};

use super::gbuffer::GBuffer;
use crate::{
    Gpu,
    recorder::{Depth, Inputs, Recorder},
    resources::{Batches, GrowingBuffer, Target},
    shaders::{self, Recipe},
    uniforms::Features,
};

/// Made when a level starts, or for the first frame that has a HUD.
pub struct HudPass {
    quads: GrowingBuffer,
    /// The quads, each followed by the picture's size.
    staged: Vec<[Vec4; 5]>,
    atlas: Option<Target>,
    pipelines: Vec<(TextureFormat, wgpu::RenderPipeline)>,
    no_image: Textures,
    /// One for each run. Held until the next frame, so that they stay cached.
    images: Vec<Arc<wgpu::BindGroup>>,
}

fn build_pipeline(frame: &Recorder, format: TextureFormat) -> wgpu::RenderPipeline {
    let features = Features::default().wgsl();
    let source = [&features, shaders::VIEW, shaders::SCREEN, include_str!("hud.wgsl")].join("\n");
    let source = wgpu::ShaderSource::Wgsl(source.into());
    let module =
        frame.gpu.device.create_shader_module(wgpu::ShaderModuleDescriptor { label: Some("hud"), source });
    let attributes = wgpu::vertex_attr_array![
        0 => Float32x4, 1 => Float32x4, 2 => Float32x4, 3 => Float32x3, 4 => Uint32, 5 => Float32x4
    ];
    let blend = Some(wgpu::BlendState::PREMULTIPLIED_ALPHA_BLENDING);
    let recipe = Recipe {
        vertex: "place_quad",
        fragment: Some("draw_quad"),
        attributes: Some((wgpu::VertexStepMode::Instance, &attributes)),
        primitive: wgpu::PrimitiveState {
            topology: wgpu::PrimitiveTopology::TriangleStrip,
            ..Default::default()
        },
        color: Some(wgpu::ColorTargetState { blend, ..format.into() }),
        depth: None,
    };
    let layouts = frame.layouts;
    recipe.build(frame.gpu, "hud", &module, &[&layouts.view, &layouts.inputs, &layouts.textures[1]].map(Some))
}

/// Draws the frame's HUD, if it has one.
pub fn record(
    pass: &mut Option<HudPass>,
    frame: &mut Recorder,
    (data, batches): (&mut FrameData, &mut Batches),
    gbuffer: &GBuffer,
    target: &Target,
) -> Result<()> {
    pass.iter_mut().for_each(|pass| pass.images.clear());
    if data.hud.quads.is_empty() {
        return Ok(());
    }
    let hud = pass.get_or_insert_with(|| HudPass::new(frame.gpu));
    for run in &data.hud.runs {
        let image = run.image.as_ref().unwrap_or(&hud.no_image);
        hud.images.push(batches.images.group(frame.gpu, frame.layouts, image, &mut data.problems));
    }
    let size = target.size.as_vec2().extend(0.0).extend(0.0);
    hud.staged.clear();
    hud.staged.extend(data.hud.quads.iter().map(|&quad| {
        let [corners, source, color, details] = bytemuck::cast::<HudQuad, [Vec4; 4]>(quad);
        [corners, source, color, details, size]
    }));
    frame.fill(&mut hud.quads, &hud.staged)?;
    let atlas = hud.send_atlas(frame.gpu, &mut data.hud.atlas);
    let inputs = frame.inputs(Inputs { picture: Some(&atlas), ..gbuffer.inputs() });
    let pipeline = hud.pipeline(frame, target.format);
    frame.pass("hud", Some((target, None)), Depth::None, |pass, stats| {
        pass.set_pipeline(&pipeline);
        pass.set_bind_group(1, &inputs, &[]);
        pass.set_vertex_buffer(0, hud.quads.buffer.slice(..));
        for (run, image) in data.hud.runs.iter().zip(&hud.images) {
            pass.set_bind_group(2, &**image, &[]);
            pass.draw(0..4, run.quads.clone());
        }
        stats.draw_calls += data.hud.runs.len() as u64;
        stats.triangles += 2 * data.hud.quads.len() as u64;
    });
    Ok(())
}

impl HudPass {
    pub fn new(gpu: &Gpu) -> Self {
        Self {
            quads: GrowingBuffer::new(gpu, "HUD quads", wgpu::BufferUsages::VERTEX),
            staged: Vec::new(),
            atlas: None,
            pipelines: Vec::new(),
            no_image: [None].into(),
            images: Vec::new(),
        }
    }

    pub fn pipeline_count(&self) -> usize {
        self.pipelines.len()
    }

    pub fn pipeline(&mut self, frame: &Recorder, format: TextureFormat) -> wgpu::RenderPipeline {
        let at = self.pipelines.iter().position(|(built_for, _)| *built_for == format).unwrap_or_else(|| {
            self.pipelines.push((format, build_pipeline(frame, format)));
            self.pipelines.len() - 1
        });
        self.pipelines[at].1.clone()
    }

    /// An atlas changes size only when it is emptied, so the changed rows are all that a new texture needs.
    fn send_atlas(&mut self, gpu: &Gpu, atlas: &mut GlyphAtlas) -> Target {
        let (size, format) = (UVec2::splat(atlas.side), TextureFormat::R8Unorm);
        let target = self.atlas.take().filter(|target| target.size == size).unwrap_or_else(|| {
            let texture = gpu.texture("glyphs", size.extend(1), 1, format, TextureUsages::COPY_DST);
            Target { view: texture.create_view(&Default::default()), format, size }
        });
        if let Some(rows) = atlas.changed_rows.take() {
            let origin = wgpu::Origin3d { y: rows.start, ..Default::default() };
            gpu.queue.write_texture(
                wgpu::TexelCopyTextureInfo { origin, ..target.view.texture().as_image_copy() },
                &atlas.coverage[(rows.start * atlas.side) as usize..(rows.end * atlas.side) as usize],
                wgpu::TexelCopyBufferLayout { bytes_per_row: Some(atlas.side), ..Default::default() },
                wgpu::Extent3d { width: atlas.side, height: rows.len() as u32, depth_or_array_layers: 1 },
            );
        }
        self.atlas.insert(target).clone()
    }
}
