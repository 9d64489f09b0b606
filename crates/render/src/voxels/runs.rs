//! From the chunks that a view may see to short runs of their quads.
//!
//! A chunk has some hundred quads, of which a view needs two or three ranges. A draw call for each would cost more
//! than the quads do. So ranges are cut into runs, each run is an instance, and a layer of a world is one draw.

use std::ops::Range;

use bytemuck::{Pod, Zeroable};
use glam::{DVec3, IVec3, Vec3, Vec3A, Vec4};
use maquette_core::{Bounds, Frustum, Overlap, largest_scale};
use maquette_format::{Blend, Cull, Result};
use maquette_frame::{FrameData, RenderState, WorldStyle};
use maquette_voxel::{CHUNK_SIDE, ChunkMesh, Opacity, Sight, World};

use super::{Space, Worlds, store::GpuWorld};
use crate::{Stats, recorder::Recorder, resources::GrowingBuffer};

/// At most 16. What a shorter run lacks is drawn with no area.
pub const QUADS_A_RUN: u32 = 8;
/// So far off that its rays are parallel all over a world.
const FAR_AWAY: f64 = 1e15;

/// The attributes of `maq_vertex`.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Run {
    /// Its chunk's lowest corner, from the anchor.
    corner: Vec3,
    /// Its first quad, and in the low four bits how many more it has.
    quads: u32,
}

/// The quads of one opacity in one node's world.
#[derive(Clone, Copy)]
pub struct Layer {
    pub instance: u32,
    pub opacity: Opacity,
}

/// A camera, or a light that casts shadows.
pub struct Viewer<'a> {
    pub frustum: &'a Frustum,
    /// Where its rays start, with a `w` of 1; or the way towards where they come from, with 0.
    pub source: Vec4,
    /// If walls hide what is behind them: the metres from the source within which nothing is drawn.
    pub clipped_within: Option<f32>,
    pub is_light: bool,
}

#[derive(Default)]
pub struct Runs {
    runs: Vec<Run>,
    buffer: Option<GrowingBuffer>,
    /// Runs that wait to be put in order among other blended things, and each chunk's share of them.
    held: Vec<Run>,
    held_chunks: Vec<Range<usize>>,
    sight: Sight,
    /// Each chunk's distance, and its slot.
    chunks: Vec<(f32, u32)>,
}

/// Whether a wall of such blocks is drawn where it is and hides all behind it.
fn is_plain_wall(style: &WorldStyle, viewer: &Viewer) -> bool {
    let RenderState { cull, blend, depth_test, depth_write, cast_shadows } =
        style.states[Opacity::Opaque as usize];
    let is_solid = blend == Blend::Opaque && cull != Cull::Front && depth_test && depth_write;
    is_solid && (cast_shadows || !viewer.is_light) && !style.shader.has_vertex && !style.shader.discards
}

impl Space {
    fn corner(&self, chunk: IVec3) -> Vec3 {
        (chunk * CHUNK_SIDE - self.anchor).as_vec3()
    }

    fn bounds(&self, chunk: IVec3, margin: f32) -> Bounds {
        let corner = self.corner(chunk);
        Bounds::new(corner, corner + CHUNK_SIDE as f32).grown(margin).transformed(&self.world_from_anchored)
    }

    fn eye(&self, source: Vec4) -> DVec3 {
        match source.w {
            0.0 => {
                self.blocks_from_world.transform_vector3(source.truncate().as_dvec3()).normalize() * FAR_AWAY
            }
            _ => self.blocks_from_world.transform_point3(source.truncate().as_dvec3()),
        }
    }
}

impl Runs {
    pub fn clear(&mut self) {
        self.runs.clear();
        self.held.clear();
        self.held_chunks.clear();
    }

    pub fn len(&self) -> u32 {
        self.runs.len() as u32
    }

    /// Lists the chunks that the viewer may see; for a camera, nearest first.
    fn find_chunks(
        &mut self,
        (blocks, store): (&World, &GpuWorld),
        (style, space): (&WorldStyle, &Space),
        viewer: &Viewer,
    ) {
        let (eye, scale) = (space.eye(viewer.source), largest_scale(&space.blocks_from_world.as_affine3a()));
        let clipped = viewer.clipped_within.map(|metres| metres * scale);
        let clipped =
            clipped.filter(|&reach| is_plain_wall(style, viewer) && !blocks.walls_in(eye, reach.into()));
        // With the margin, the walk gets through what lies before the near plane.
        let margin = style.margin + clipped.unwrap_or(0.0);
        let in_view = |chunk| viewer.frustum.overlap(&space.bounds(chunk, margin)) != Overlap::Outside;
        self.chunks.clear();
        if clipped.is_some() {
            let found = self.sight.look(blocks, eye, in_view);
            self.chunks.extend(found.iter().filter_map(|chunk| Some((0.0, *store.slots.get(chunk)?))));
        } else {
            self.chunks.extend(
                store.chunks.iter().filter(|(_, chunk)| in_view(chunk.position)).map(|(slot, _)| (0.0, slot)),
            );
        }
        if !viewer.is_light {
            let source = Vec3A::from_vec4(viewer.source);
            for (distance, slot) in &mut self.chunks {
                let middle = space.bounds(store.chunks[*slot].position, 0.0).center();
                *distance =
                    if viewer.source.w == 0.0 { -middle.dot(source) } else { middle.distance(source) };
            }
            let position = |slot: u32| store.chunks[slot].position.to_array();
            self.chunks
                .sort_unstable_by(|a, b| a.0.total_cmp(&b.0).then_with(|| position(a.1).cmp(&position(b.1))));
        }
    }

    /// Cuts what the viewer may see into runs. `draw` gets each layer that needs no sorting with its runs. `hold`
    /// gets each chunk of the others with its middle, its state, and a number for [`Self::release`]. Returns how
    /// many chunks passed.
    pub fn cull(
        &mut self,
        (worlds, data): (&Worlds, &FrameData),
        viewer: &Viewer,
        mut draw: impl FnMut(Layer, Range<u32>),
        mut hold: impl FnMut(Layer, Vec3A, RenderState, u32),
    ) -> usize {
        let mut passed = 0;
        for (&instance, placement) in &worlds.placements {
            let touches = data
                .bvh
                .get(instance)
                .is_some_and(|bounds| viewer.frustum.overlap(bounds) != Overlap::Outside);
            let Some(space) = placement.space.filter(|_| touches) else { continue };
            let (style, store) = (&placement.style, &worlds.stores[&placement.world]);
            self.find_chunks((&data.worlds[placement.world].blocks, store), (style, &space), viewer);
            passed += self.chunks.len();

            let eye = (space.eye(viewer.source) - space.anchor.as_dvec3()).as_vec3();
            for (&opacity, state) in Opacity::ALL.iter().zip(style.states) {
                let Some(Some(pipelines)) = &placement.layers[opacity as usize] else { continue };
                if viewer.is_light && pipelines.shadow.is_none() {
                    continue;
                }
                let (layer, first) = (Layer { instance, opacity }, self.len());
                let is_sorted = !viewer.is_light && !state.is_deferred();
                let is_stood_in_for = worlds.stand_in.is_some() && !viewer.is_light && !is_sorted;
                for chunk in self.chunks.iter().map(|&(_, slot)| &store.chunks[slot]) {
                    let corner = space.corner(chunk.position);
                    let faces = match state.cull {
                        _ if is_stood_in_for => [false; 6],
                        Cull::Back if !style.shader.has_vertex => ChunkMesh::faces_towards(eye - corner),
                        _ => [true; 6],
                    };
                    let list = if is_sorted { &mut self.held } else { &mut self.runs };
                    let before = list.len();
                    for range in chunk.mesh.ranges(opacity, faces) {
                        let run = |at: u32| Run {
                            corner,
                            quads: (chunk.start + at) << 4 | ((range.end - at).min(QUADS_A_RUN) - 1),
                        };
                        list.extend(range.clone().step_by(QUADS_A_RUN as usize).map(run));
                    }
                    if is_sorted && list.len() > before {
                        hold(
                            layer,
                            space.bounds(chunk.position, 0.0).center(),
                            state,
                            self.held_chunks.len() as u32,
                        );
                        self.held_chunks.push(before..list.len());
                    }
                }
                if self.len() > first {
                    draw(layer, first..self.len());
                }
            }
        }
        passed
    }

    /// Puts a held chunk's runs after all so far.
    pub fn release(&mut self, chunk: u32) {
        self.runs.extend_from_slice(&self.held[self.held_chunks[chunk as usize].clone()]);
    }

    pub fn upload(&mut self, frame: &mut Recorder) -> Result<()> {
        if self.runs.is_empty() {
            return Ok(());
        }
        let buffer = self.buffer.get_or_insert_with(|| {
            GrowingBuffer::new(frame.gpu, "runs of quads", wgpu::BufferUsages::VERTEX)
        });
        frame.fill(buffer, &self.runs).map(drop)
    }

    /// Changes the pass's pipeline, its buffers, and its groups 1 and 2.
    pub fn record(
        &self,
        pass: &mut wgpu::RenderPass,
        worlds: &Worlds,
        (layer, runs): (Layer, Range<u32>),
        as_shadows: bool,
        stats: &mut Stats,
    ) {
        let (Some(buffer), Some(())) = (&self.buffer, worlds.set_up(pass, layer, as_shadows)) else { return };
        let drawn = &self.runs[runs.start as usize..runs.end as usize];
        stats.triangles += drawn.iter().map(|run| 2 * u64::from((run.quads & 15) + 1)).sum::<u64>();
        stats.draw_calls += 1;
        pass.set_vertex_buffer(0, buffer.buffer.slice(..));
        pass.draw_indexed(0..6 * QUADS_A_RUN, 0, runs);
    }
}
