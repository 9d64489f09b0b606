//! Voxel worlds: each one's quads on the GPU, and the pipelines and uniforms of each node that shows one.

mod runs;
mod store;

use std::{collections::BTreeMap, sync::Arc};

use bytemuck::{Pod, Zeroable};
use glam::{Affine3A, DAffine3, IVec3, Mat4, Vec2, Vec3, Vec3A, Vec4};
use maquette_core::largest_scale;
use maquette_format::{Falloff, Light, Result};
use maquette_frame::{FrameData, InstanceRow, Phase, PlacedLight, WorldStyle, rows_of};
use maquette_voxel::{BlockBox, CHUNK_SIDE};
pub use runs::{Layer, QUADS_A_RUN, Runs, Viewer};
use store::GpuWorld;

use crate::{
    Gpu, Stats,
    recorder::Recorder,
    resources::{GrowingBuffer, Images},
    surface::{Pass, Pipelines, Request},
};

/// Draws into the G-buffer, in a pass whose group 0 is set.
pub type StandIn = Box<dyn Fn(&mut wgpu::RenderPass, &mut Stats) + Send + Sync>;

/// `MaqWorld` in `surface/quads.wgsl`. Chunks are placed from an anchor, a block near the camera, so that their
/// corners are small whole numbers and neighbours meet exactly, however far out they lie.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct WorldUniform {
    relative_from_anchored: [Vec4; 3],
    anchored_from_relative: [Vec4; 3],
    world_from_object: [Vec4; 3],
    /// In the node's space.
    anchor: Vec3,
    instance: u32,
    tile_size: Vec2,
    params: u32,
    first_piece: u32,
    is_mirrored: u32,
    padding: [u32; 19],
}

const _: () = assert!(size_of::<WorldUniform>() == 256, "they lie at dynamic offsets");

struct LayerPipelines {
    own: wgpu::RenderPipeline,
    shadow: Option<wgpu::RenderPipeline>,
}

/// A world on a node, ready to draw.
struct GpuPlacement {
    world: u32,
    style: WorldStyle,
    textures: Arc<wgpu::BindGroup>,
    /// By opacity. Each is made when the world first has such a quad, and is empty inside if that failed.
    layers: [Option<Option<LayerPipelines>>; 3],
    /// For the camera that is being drawn; nothing if it is hidden or flat.
    space: Option<Space>,
}

#[derive(Clone, Copy)]
struct Space {
    anchor: IVec3,
    world_from_anchored: Affine3A,
    blocks_from_world: DAffine3,
    uniform_offset: u32,
}

/// What all worlds are drawn with, made when the first one appears.
struct Common {
    uniforms: GrowingBuffer,
    sampler: wgpu::Sampler,
    indices: wgpu::Buffer,
}

#[derive(Default)]
pub struct Worlds {
    /// By slot in the frame data.
    stores: BTreeMap<u32, GpuWorld>,
    /// By instance.
    placements: BTreeMap<u32, GpuPlacement>,
    uniforms: Vec<WorldUniform>,
    common: Option<Common>,
    /// For a benchmark: what draws the faces of cubes in the G-buffer, in place of their merged quads.
    pub stand_in: Option<StandIn>,
}

/// From a world's own coordinates to the scene's, with `origin` at the node.
fn world_from_blocks(row: &InstanceRow, origin: IVec3) -> DAffine3 {
    let [x, y, z] = row.world_from_object;
    let placement = Affine3A::from_mat4(Mat4::from_cols(x, y, z, Vec4::W).transpose());
    placement.as_daffine3() * DAffine3::from_translation(-origin.as_dvec3())
}

impl Common {
    fn new(gpu: &Gpu) -> Self {
        let corners = (0..QUADS_A_RUN)
            .flat_map(|quad| maquette_voxel::QUAD_INDICES.map(|corner| (4 * quad + corner) as u16));
        let corners: Vec<u16> = corners.collect();
        let usage = wgpu::BufferUsages::INDEX | wgpu::BufferUsages::COPY_DST;
        let indices = gpu.buffer("corners of quads", size_of_val(&*corners) as u64, usage);
        gpu.queue.write_buffer(&indices, 0, bytemuck::cast_slice(&corners));
        let sampler =
            wgpu::SamplerDescriptor { mipmap_filter: wgpu::MipmapFilterMode::Linear, ..Default::default() };
        Self {
            uniforms: GrowingBuffer::new(gpu, "voxel worlds", wgpu::BufferUsages::UNIFORM),
            sampler: gpu.device.create_sampler(&sampler),
            indices,
        }
    }
}

impl Worlds {
    /// Makes pipelines and groups of textures be found again.
    pub fn forget_styles(&mut self) {
        self.placements.clear();
    }

    pub fn any_forward(&self) -> bool {
        let mut layers = self.placements.values().flat_map(|it| it.layers.iter().zip(it.style.states));
        layers.any(|(pipelines, state)| pipelines.is_some() && !state.is_deferred())
    }

    /// The bytes of all their geometry, and how many chunks are not meshed yet.
    pub fn totals(&self) -> (u64, u64) {
        self.stores.values().fold((0, 0), |(bytes, waiting), store| {
            (bytes + store.bytes(), waiting + store.waiting.len() as u64)
        })
    }

    /// Meshes what has changed, from `eye` outwards, and adds the blocks' lights to the frame data's.
    pub fn sync_blocks(&mut self, frame: &mut Recorder, data: &mut FrameData, eye: Vec3A) -> Result<()> {
        let FrameData { worlds, placed_worlds, instances, bvh, lights, problems, wants_everything, .. } =
            data;
        let everything = std::mem::take(wants_everything);
        self.stores
            .retain(|&slot, store| worlds.at(slot).is_some_and(|shared| shared.serial == store.serial));
        for slot in 0..worlds.slot_count() as u32 {
            let Some(shared) = worlds.at(slot) else { continue };
            let store = match self.stores.entry(slot) {
                std::collections::btree_map::Entry::Occupied(known) => known.into_mut(),
                vacant => vacant.or_insert(GpuWorld::new(frame.gpu, shared)?),
            };
            let origin = shared.origin;
            let eye = || {
                let first = placed_worlds.iter().find(|(_, placed)| placed.world == slot);
                let place =
                    first.map(|(&instance, _)| world_from_blocks(&instances[instance as usize], origin));
                place.unwrap_or_default().inverse().transform_point3(eye.as_dvec3())
            };
            store.sync(frame, &mut worlds[slot], (eye, everything), problems)?;
        }
        for (&instance, placed) in
            placed_worlds.iter().filter(|(instance, _)| bvh.get(**instance).is_some_and(|it| !it.is_empty()))
        {
            let place = world_from_blocks(&instances[instance as usize], worlds[placed.world].origin);
            let scale = largest_scale(&place.as_affine3a());
            for (&chunk, own) in &self.stores[&placed.world].lights {
                lights.extend(own.iter().map(|it| {
                    PlacedLight {
                        light: Light::point(it.intensity * scale * scale)
                            .color(it.color)
                            .range(it.range * scale)
                            .falloff(Falloff::Smooth),
                        position: place
                            .transform_point3(
                                (IVec3::from(chunk) * CHUNK_SIDE).as_dvec3() + it.position.as_dvec3(),
                            )
                            .as_vec3(),
                        direction: Vec3::Z,
                    }
                }));
            }
        }
        Ok(())
    }

    /// Gives each node's world the textures and pipelines of its style. It follows [`Self::sync_blocks`].
    pub fn sync_styles(
        &mut self,
        frame: &Recorder,
        data: &mut FrameData,
        (images, pipelines): (&mut Images, &mut Pipelines),
        with_shadows: bool,
    ) {
        let (FrameData { placed_worlds, problems, phase, .. }, gpu, layouts) =
            (data, frame.gpu, frame.layouts);
        self.placements.retain(|instance, known| {
            placed_worlds.get(instance).is_some_and(|placed| {
                placed.world == known.world && placed.style.as_ref() == Some(&known.style)
            })
        });
        for (&instance, placed) in &*placed_worlds {
            let Some(style) = &placed.style else { continue };
            let placement = self.placements.entry(instance).or_insert_with(|| GpuPlacement {
                world: placed.world,
                style: style.clone(),
                textures: images.group(gpu, layouts, &style.textures, problems),
                layers: Default::default(),
                space: None,
            });
            let has = self.stores[&placed.world].has;
            // Any kind of block may yet be placed.
            let wanted: [_; 3] = std::array::from_fn(|at| {
                placement.layers[at].is_none() && (has[at] || *phase == Phase::Starting)
            });
            let layers = || (0..wanted.len()).filter(|&at| wanted[at]);
            let requests = |at: usize| {
                let state = style.states[at];
                let shadow = (with_shadows && state.cast_shadows).then_some(Pass::Shadow { closed: true });
                [Some(Pass::showing(state)), shadow].map(|pass| Some(Request::for_quads(style, state, pass?)))
            };
            pipelines.build_together(gpu, layouts, layers().flat_map(requests).flatten());
            for at in layers() {
                let [own, shadow] =
                    requests(at).map(|request| pipelines.get(gpu, layouts, request?, problems));
                placement.layers[at] = has[at].then(|| Some(LayerPipelines { own: own?, shadow }));
            }
        }
    }

    /// Anchors each world near a camera, and sends its uniforms.
    pub fn bind(&mut self, frame: &mut Recorder, data: &FrameData, eye: Vec3A) -> Result<()> {
        if self.placements.is_empty() {
            return Ok(());
        }
        self.uniforms.clear();
        for (&instance, placement) in &mut self.placements {
            let (row, shared, store) = (
                &data.instances[instance as usize],
                &data.worlds[placement.world],
                &self.stores[&placement.world],
            );
            let place = world_from_blocks(row, shared.origin);
            let blocks_from_world = place.inverse();
            let is_shown = data.bvh.get(instance).is_some_and(|bounds| !bounds.is_empty())
                && blocks_from_world.is_finite();
            placement.space = shared.blocks.chunk_bounds().filter(|_| is_shown).map(|chunks| {
                let BlockBox { min, max } = chunks.blocks();
                let anchor = blocks_from_world.transform_point3(eye.as_dvec3()).as_ivec3().clamp(min, max)
                    & !(CHUNK_SIDE - 1);
                let anchored = place * DAffine3::from_translation(anchor.as_dvec3());
                let relative = DAffine3::from_translation(-eye.as_dvec3()) * anchored;
                let uniform_offset = size_of_val(&*self.uniforms) as u32;
                self.uniforms.push(WorldUniform {
                    relative_from_anchored: rows_of(&relative.as_affine3a()),
                    anchored_from_relative: rows_of(&relative.inverse().as_affine3a()),
                    world_from_object: row.world_from_object,
                    anchor: (anchor - shared.origin).as_vec3(),
                    instance,
                    tile_size: store.tile_size,
                    params: row.params,
                    first_piece: store.first_piece,
                    is_mirrored: (place.matrix3.determinant() < 0.0).into(),
                    padding: [0; 19],
                });
                Space {
                    anchor,
                    world_from_anchored: anchored.as_affine3a(),
                    blocks_from_world,
                    uniform_offset,
                }
            });
        }
        let common = self.common.get_or_insert_with(|| Common::new(frame.gpu));
        let replaced = frame.fill(&mut common.uniforms, &self.uniforms)?;
        for store in self.stores.values_mut() {
            store.group.take_if(|_| replaced);
            let size = wgpu::BufferSize::new(size_of::<WorldUniform>() as u64);
            let one = wgpu::BufferBinding { buffer: &common.uniforms.buffer, offset: 0, size };
            store.bind(frame, wgpu::BindingResource::Buffer(one), &common.sampler);
        }
        Ok(())
    }

    /// Sets all that a draw of one layer needs, but for its runs. Nothing if it cannot be drawn.
    fn set_up(&self, pass: &mut wgpu::RenderPass, layer: Layer, as_shadows: bool) -> Option<()> {
        let placement = &self.placements[&layer.instance];
        let pipelines = placement.layers[layer.opacity as usize].as_ref()?.as_ref()?;
        pass.set_pipeline(if as_shadows { pipelines.shadow.as_ref()? } else { &pipelines.own });
        pass.set_bind_group(
            1,
            self.stores[&placement.world].group.as_ref()?,
            &[placement.space?.uniform_offset],
        );
        pass.set_bind_group(2, &*placement.textures, &[]);
        pass.set_index_buffer(self.common.as_ref()?.indices.slice(..), wgpu::IndexFormat::Uint16);
        Some(())
    }
}
