//! Each batch of the frame data with its mesh, textures and pipelines, made ready when it appears and not when it
//! first comes into view.

use std::sync::Arc;

use maquette_format::{Blend, Result, Shader, Stream, Topology};
use maquette_frame::{Batch, FrameData, Problems};

use super::{Geometry, Images, geometry::GpuMesh};
use crate::{
    Gpu,
    layouts::Layouts,
    recorder::Recorder,
    surface::{Pass, Pipelines, Request},
    voxels::Worlds,
};

pub struct GpuBatch {
    pub mesh: Arc<GpuMesh>,
    pub textures: Arc<wgpu::BindGroup>,
    /// For the G-buffer, or else for the forward pass.
    pub pipeline: wgpu::RenderPipeline,
    pub shadow_pipeline: Option<wgpu::RenderPipeline>,
    /// A shader that moves vertices needs them all, and one that reads a custom stream needs its detail.
    pub uses_lods: bool,
    pub is_deferred: bool,
    pub depth_test: bool,
    /// Whether its triangles are drawn whole and where the mesh has them, unless it is morphed.
    pub occludes: bool,
    pub is_particles: bool,
}

pub struct Batches {
    /// Nothing where the frame data has none, or where it cannot be drawn.
    list: Vec<Option<GpuBatch>>,
    pub geometry: Geometry,
    pub images: Images,
    pub pipelines: Pipelines,
    pub worlds: Worlds,
    pub emitters: Vec<maquette_frame::ShownEmitter>,
    forward_count: usize,
    with_shadows: bool,
    is_new: bool,
    freed_at_last_sweep: Option<u64>,
}

fn reads_custom_stream(shader: &Shader) -> bool {
    shader.streams.iter().any(|stream| stream.name != "position" && Stream::neutral(&stream.name).is_none())
}

/// The batch's own pipeline, and that of its shadow.
fn requests<'a>(batch: &'a Batch, mesh: &GpuMesh, with_shadows: bool) -> [Option<Request<'a>>; 2] {
    let casts = with_shadows && batch.state.cast_shadows && mesh.topology == Topology::Triangles;
    [Some(Pass::showing(batch.state)), casts.then_some(Pass::Shadow { closed: mesh.is_closed })]
        .map(|pass| Some(Request::for_mesh(batch, &mesh.layout, pass?)))
}

impl Batches {
    pub fn new(gpu: &Gpu) -> Result<Self> {
        Ok(Self {
            list: Vec::new(),
            geometry: Geometry::default(),
            images: Images::new(gpu)?,
            pipelines: Pipelines::default(),
            worlds: Worlds::default(),
            emitters: Vec::new(),
            forward_count: 0,
            with_shadows: false,
            is_new: true,
            freed_at_last_sweep: None,
        })
    }

    #[inline]
    pub fn get(&self, batch: u32) -> Option<&GpuBatch> {
        self.list.get(batch as usize)?.as_ref()
    }

    pub fn slot_count(&self) -> usize {
        self.list.len()
    }

    pub fn any_ignores_depth(&self) -> bool {
        self.forward_count > 0 && self.list.iter().flatten().any(|batch| !batch.depth_test)
    }

    pub fn any_forward(&self) -> bool {
        self.forward_count > 0 || self.worlds.any_forward()
    }

    /// Follows the changes to the frame data's batches. Shadow pipelines wait for the first light that casts.
    pub fn sync(&mut self, gpu: &Gpu, layouts: &Layouts, data: &mut FrameData, needs_shadows: bool) {
        let first_shadows = needs_shadows && !std::mem::replace(&mut self.with_shadows, true);
        if self.images.sync_targets(gpu, &data.target_views)
            | std::mem::take(&mut self.is_new)
            | first_shadows
        {
            (0..data.batches.len()).for_each(|batch| data.changed_batches.insert(batch));
            self.worlds.forget_styles();
        }
        self.list.resize_with(data.batches.len(), || None);
        self.build_pipelines(
            gpu,
            layouts,
            data.changed_batches.iter().flat_map(|index| &data.batches[index]),
        );
        for index in data.changed_batches.iter() {
            let made = data.batches[index]
                .as_ref()
                .and_then(|batch| self.make(gpu, layouts, batch, &mut data.problems));
            let is_forward = |batch: &Option<GpuBatch>| {
                usize::from(batch.as_ref().is_some_and(|batch| !batch.is_deferred))
            };
            self.forward_count = self.forward_count + is_forward(&made) - is_forward(&self.list[index]);
            self.list[index] = made;
            self.freed_at_last_sweep = None;
        }
        data.changed_batches.clear();
        self.emitters.clone_from(&data.emitters);
    }

    /// Follows the changes to the frame data's voxel worlds, after [`sync`](Self::sync).
    pub fn sync_worlds(
        &mut self,
        frame: &mut Recorder,
        data: &mut FrameData,
        eye: glam::Vec3A,
    ) -> Result<()> {
        data.settle_worlds();
        self.worlds.sync_blocks(frame, data, eye)?;
        self.worlds.sync_styles(frame, data, (&mut self.images, &mut self.pipelines), self.with_shadows);
        Ok(())
    }

    /// Builds together what [`make`](Self::make) would build one by one.
    pub fn build_pipelines<'a>(
        &mut self,
        gpu: &Gpu,
        layouts: &Layouts,
        batches: impl IntoIterator<Item = &'a Batch>,
    ) {
        let of_batch = |batch: &'a Batch| {
            let mesh = self.geometry.mesh(gpu, layouts, &batch.mesh.0).ok()?;
            Some(requests(batch, &mesh, self.with_shadows))
        };
        self.pipelines.build_together(
            gpu,
            layouts,
            batches.into_iter().filter_map(of_batch).flatten().flatten(),
        );
    }

    pub fn make(
        &mut self,
        gpu: &Gpu,
        layouts: &Layouts,
        batch: &Batch,
        problems: &mut Problems,
    ) -> Option<GpuBatch> {
        let mesh = self.geometry.mesh(gpu, layouts, &batch.mesh.0);
        let mesh = mesh.map_err(|problem| problems.report(problem.in_file(&batch.names[0]))).ok()?;
        let is_deferred = batch.state.is_deferred();
        let [pipeline, shadow_pipeline] = requests(batch, &mesh, self.with_shadows)
            .map(|request| self.pipelines.get(gpu, layouts, request?, problems));
        Some(GpuBatch {
            pipeline: pipeline?,
            shadow_pipeline,
            textures: self.images.group(gpu, layouts, &batch.textures, problems),
            uses_lods: mesh.lods.len() > 1 && !batch.shader.has_vertex && !reads_custom_stream(&batch.shader),
            is_deferred,
            depth_test: batch.state.depth_test,
            occludes: is_deferred
                && batch.state.blend == Blend::Opaque
                && mesh.topology == Topology::Triangles
                && !(batch.skinned || batch.particles || batch.shader.has_vertex || batch.shader.discards),
            is_particles: batch.particles,
            mesh,
        })
    }

    pub fn allow_mirroring(
        &mut self,
        gpu: &Gpu,
        layouts: &Layouts,
        data: &FrameData,
        batch: u32,
    ) -> Result<()> {
        match (&data.batches[batch as usize], &self.list[batch as usize]) {
            (Some(batch), Some(on_gpu)) => {
                self.geometry.allow_mirroring(gpu, layouts, &batch.mesh, &on_gpu.mesh)
            }
            _ => Ok(()),
        }
    }

    /// Frees what belonged to assets that are gone, if any can have gone.
    pub fn sweep(&mut self) {
        let freed = Some(maquette_assets::freed_so_far());
        if std::mem::replace(&mut self.freed_at_last_sweep, freed) != freed {
            self.images.sweep();
            self.geometry.sweep();
            self.pipelines.sweep();
        }
    }
}
