//! The GPU's copies of the frame data's tables, and the bind group that every pass starts with.
//!
//! The tables are textures of sixteen bytes a texel, not storage buffers. Mesa 22's software driver gives zero for
//! a buffer read in the helper pixels at a triangle's edge, which breaks the mipmap choice of any texture
//! coordinate that depends on a parameter; it also fetches texels faster.

use bytemuck::Pod;
use glam::UVec3;
use maquette_core::BitSet;
use maquette_format::{Problem, ProblemKind, Result};
use maquette_frame::{FrameData, Table};
use wgpu::{BindingResource, BufferUsages};

use super::GrowingBuffer;
use crate::{
    Gpu,
    recorder::Recorder,
    uniforms::{SceneUniform, ViewUniform},
};

/// Clean pages between two stale ones that cost less to send than a second copy does.
const PAGE_GAP: usize = 2;
/// Texels in a row; `maq_texel` in `shaders/view.wgsl` agrees.
const WIDTH: usize = 4096;

pub type Texel = [u32; 4];

/// Has no texture until the first frame, so that a new renderer sends everything.
pub struct GpuTable {
    label: &'static str,
    view: Option<wgpu::TextureView>,
}

impl GpuTable {
    pub fn new(label: &'static str) -> Self {
        Self { label, view: None }
    }

    /// Returns whether the room took a new texture, which is empty.
    fn reserve(&mut self, gpu: &Gpu, texels: usize) -> Result<bool> {
        let rows = texels.div_ceil(WIDTH).max(1) as u32;
        if self.view.as_ref().is_some_and(|view| view.texture().height() >= rows) {
            return Ok(false);
        }
        if rows > gpu.max_texture_side() {
            let cause = format!(
                "the scene's {} take more than this GPU's {} MiB",
                self.label,
                gpu.max_texture_side() / 16
            );
            return Err(Problem::new(ProblemKind::Limit, cause, "use fewer nodes at once"));
        }
        let size = UVec3::new(WIDTH as u32, (rows + rows / 2).min(gpu.max_texture_side()), 1);
        let texture =
            gpu.texture(self.label, size, 1, wgpu::TextureFormat::Rgba32Uint, wgpu::TextureUsages::COPY_DST);
        self.view = Some(texture.create_view(&Default::default()));
        Ok(true)
    }

    /// Makes room for the table. Returns whether that took a new texture.
    fn fit<T: Pod + Default>(&mut self, gpu: &Gpu, table: &mut Table<T>) -> Result<bool> {
        let replaced = self.reserve(gpu, size_of_val(&**table) / size_of::<Texel>())?;
        if replaced {
            table.mark_all_stale();
        }
        Ok(replaced)
    }

    /// For a table that is made anew for each picture.
    pub fn fill(&mut self, frame: &mut Recorder, texels: &[Texel]) -> Result<&wgpu::TextureView> {
        self.reserve(frame.gpu, texels.len())?;
        (0..)
            .zip(texels.chunks(WIDTH))
            .for_each(|(y, row)| frame.write_texels(self.view().texture(), [0, y], row));
        Ok(self.view())
    }

    fn view(&self) -> &wgpu::TextureView {
        self.view.as_ref().expect("each frame fits the tables first")
    }

    fn send<T: Pod + Default>(&self, frame: &mut Recorder, table: &Table<T>, pages: &BitSet) {
        let page_texels = Table::<T>::PAGE * size_of::<T>() / size_of::<Texel>();
        let pages_in_row = WIDTH / page_texels;
        for mut run in pages.runs(PAGE_GAP) {
            while !run.is_empty() {
                let end = run.end.min((run.start + 1).next_multiple_of(pages_in_row));
                let (x, y) = (run.start % pages_in_row * page_texels, run.start / pages_in_row);
                frame.write_texels(
                    self.view().texture(),
                    [x as u32, y as u32],
                    bytemuck::cast_slice(table.pages(run.start..end)),
                );
                run.start = end;
            }
        }
    }
}

pub struct Tables {
    views: GrowingBuffer,
    scene: GrowingBuffer,
    instances: GpuTable,
    params: GpuTable,
    poses: GpuTable,
    group: Option<wgpu::BindGroup>,
}

impl Tables {
    pub fn new(gpu: &Gpu) -> Self {
        let [views, scene] =
            ["views", "settings"].map(|label| GrowingBuffer::new(gpu, label, BufferUsages::UNIFORM));
        let [instances, params, poses] = ["instances", "parameters", "poses"].map(GpuTable::new);
        Self { views, scene, instances, params, poses, group: None }
    }

    /// Sends the parameters and poses that changed. Instances wait until they are seen.
    pub fn sync(&mut self, frame: &mut Recorder, data: &mut FrameData) -> Result<()> {
        let group = self.group.take();
        let replaced = self.instances.fit(frame.gpu, &mut data.instances)?
            | self.params.fit(frame.gpu, &mut data.params)?
            | self.poses.fit(frame.gpu, &mut data.poses)?;
        self.group = group.filter(|_| !replaced);
        self.params.send(frame, &data.params, &data.params.stale_pages);
        self.poses.send(frame, &data.poses, &data.poses.stale_pages);
        data.params.stale_pages.clear();
        data.poses.stale_pages.clear();
        Ok(())
    }

    /// Sends what one camera needs, and makes it the recorder's group 0.
    pub fn bind_view(
        &mut self,
        frame: &mut Recorder,
        data: &FrameData,
        seen_pages: &BitSet,
        views: &[ViewUniform],
        scene: &SceneUniform,
    ) -> Result<()> {
        self.instances.send(frame, &data.instances, seen_pages);
        if frame.fill(&mut self.views, views)? | frame.fill(&mut self.scene, std::slice::from_ref(scene))? {
            self.group = None;
        }
        let group = self.group.get_or_insert_with(|| {
            let size = wgpu::BufferSize::new(size_of::<ViewUniform>() as u64);
            let one_view =
                BindingResource::Buffer(wgpu::BufferBinding { buffer: &self.views.buffer, offset: 0, size });
            let tables = [&self.instances, &self.params, &self.poses]
                .map(|table| BindingResource::TextureView(table.view()));
            frame.gpu.bind(
                &frame.layouts.view,
                [one_view, self.scene.buffer.as_entire_binding()].into_iter().chain(tables),
            )
        });
        frame.view_group = Some(group.clone());
        Ok(())
    }
}
