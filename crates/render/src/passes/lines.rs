//! Lines over the finished picture: those that game code draws, and the debug views of bounds and frusta.

use glam::{Vec2, Vec3};
use maquette_core::Lens;
use maquette_format::{DebugView, Result};
use maquette_frame::{FrameData, LineEnd, View};

use super::gbuffer::GBuffer;
use crate::{
    Gpu,
    recorder::{Depth, Program, Recorder},
    resources::{GrowingBuffer, Target},
    uniforms::Features,
};

const BOUNDS_COLOR: Vec3 = Vec3::new(0.1, 1.0, 0.2);
const FRUSTUM_COLOR: Vec3 = Vec3::new(1.0, 0.8, 0.1);
/// Metres at which a perspective frustum, which has no end, is drawn to end.
const FRUSTUM_LENGTH: f32 = 10.0;

pub const PROGRAM: Program = Program {
    adjust: |recipe| {
        const ATTRIBUTES: &[wgpu::VertexAttribute] =
            &wgpu::vertex_attr_array![0 => Float32x3, 1 => Float32x3];
        (recipe.vertex, recipe.attributes) = ("place_line", Some((wgpu::VertexStepMode::Vertex, ATTRIBUTES)));
        recipe.primitive.topology = wgpu::PrimitiveTopology::LineList;
        recipe
            .color
            .iter_mut()
            .for_each(|color| color.blend = Some(wgpu::BlendState::PREMULTIPLIED_ALPHA_BLENDING));
    },
    ..Program::new("draw_line", &[include_str!("lines.wgsl")])
};

pub struct Lines {
    ends: Vec<LineEnd>,
    buffer: GrowingBuffer,
}

impl Lines {
    pub fn new(gpu: &Gpu) -> Self {
        Self { ends: Vec::new(), buffer: GrowingBuffer::new(gpu, "lines", wgpu::BufferUsages::VERTEX) }
    }

    /// The twelve edges between corners whose numbers differ in one bit.
    fn add_box(&mut self, corners: [Vec3; 8], color: Vec3) {
        let edges = (0..8).flat_map(|from| {
            [1, 2, 4].into_iter().filter(move |bit| from & bit == 0).map(move |bit| [from, from | bit])
        });
        self.ends.extend(edges.flatten().map(|corner| LineEnd { position: corners[corner], color }));
    }

    pub fn record(
        &mut self,
        frame: &mut Recorder,
        data: &mut FrameData,
        view: &View,
        gbuffer: &GBuffer,
        target: &Target,
    ) -> Result<()> {
        self.ends.clone_from(&data.lines);
        let aspect = target.size.x as f32 / target.size.y as f32;
        match data.environment.debug {
            DebugView::Bounds => {
                let frustum = view.lens.frustum(&view.world_from_view, aspect);
                data.catch_up_within(&frustum);
                data.bvh.cull(&frustum, |_, bounds| self.add_box(bounds.corners(), BOUNDS_COLOR));
            }
            DebugView::Frusta => {
                for (world_from_view, lens) in &data.other_cameras {
                    let far = if let Lens::Orthographic { far, .. } = lens { *far } else { FRUSTUM_LENGTH };
                    let corner = |corner: usize| {
                        let ndc = Vec2::new((corner & 1) as f32, (corner >> 1 & 1) as f32) * 2.0 - 1.0;
                        world_from_view.transform_point3(lens.view_point(
                            aspect,
                            ndc,
                            if corner < 4 { lens.near() } else { far },
                        ))
                    };
                    self.add_box(std::array::from_fn(corner), FRUSTUM_COLOR);
                }
            }
            _ => {}
        }
        if self.ends.is_empty() {
            return Ok(());
        }
        frame.fill(&mut self.buffer, &self.ends)?;
        let (pipeline, inputs) =
            (frame.pipeline(&PROGRAM, Features::default(), target.format), frame.inputs(gbuffer.inputs()));
        frame.pass("lines", Some((target, None)), Depth::None, |pass, stats| {
            pass.set_pipeline(&pipeline);
            pass.set_bind_group(1, &inputs, &[]);
            pass.set_vertex_buffer(0, self.buffer.buffer.slice(..));
            pass.draw(0..self.ends.len() as u32, 0..1);
            stats.draw_calls += 1;
        });
        Ok(())
    }
}
