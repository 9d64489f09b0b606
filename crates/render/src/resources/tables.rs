//! The GPU's copies of the frame data's tables, and the bind group that every pass starts with.

use bytemuck::Pod;
use maquette_core::BitSet;
use maquette_format::Result;
use maquette_frame::{FrameData, Table};
use wgpu::BufferUsages;

use super::GrowingBuffer;
use crate::{
    Gpu,
    recorder::Recorder,
    uniforms::{SceneUniform, ViewUniform},
};

/// Clean pages between two stale ones that cost less to send than a second copy does.
const PAGE_GAP: usize = 2;

pub struct Tables {
    views: GrowingBuffer,
    scene: GrowingBuffer,
    instances: GrowingBuffer,
    params: GrowingBuffer,
    poses: GrowingBuffer,
    is_new: bool,
    group: Option<wgpu::BindGroup>,
}

fn send_pages<T: Pod + Default>(
    frame: &mut Recorder,
    buffer: &GrowingBuffer,
    table: &Table<T>,
    pages: &BitSet,
) {
    for run in pages.runs(PAGE_GAP) {
        frame.write(&buffer.buffer, run.start * Table::<T>::PAGE, table.pages(run));
    }
}

impl Tables {
    pub fn new(gpu: &Gpu) -> Self {
        Self {
            views: GrowingBuffer::new(gpu, "views", BufferUsages::UNIFORM),
            scene: GrowingBuffer::new(gpu, "settings", BufferUsages::UNIFORM),
            instances: GrowingBuffer::new(gpu, "instances", BufferUsages::STORAGE),
            params: GrowingBuffer::new(gpu, "parameters", BufferUsages::STORAGE),
            poses: GrowingBuffer::new(gpu, "poses", BufferUsages::STORAGE),
            is_new: true,
            group: None,
        }
    }

    /// Sends the parameters and poses that changed. Instances wait until they are seen.
    pub fn sync(&mut self, frame: &mut Recorder, data: &mut FrameData) -> Result<()> {
        fn fit<T: Pod + Default>(
            gpu: &Gpu,
            buffer: &mut GrowingBuffer,
            table: &mut Table<T>,
            is_new: bool,
        ) -> Result<bool> {
            let emptied = buffer.reserve(gpu, size_of_val(&**table))? || is_new;
            if emptied {
                table.mark_all_stale();
            }
            Ok(emptied)
        }
        let is_new = std::mem::take(&mut self.is_new);
        if fit(frame.gpu, &mut self.instances, &mut data.instances, is_new)?
            | fit(frame.gpu, &mut self.params, &mut data.params, is_new)?
            | fit(frame.gpu, &mut self.poses, &mut data.poses, is_new)?
        {
            self.group = None;
        }
        send_pages(frame, &self.params, &data.params, &data.params.stale_pages);
        send_pages(frame, &self.poses, &data.poses, &data.poses.stale_pages);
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
        send_pages(frame, &self.instances, &data.instances, seen_pages);
        if frame.fill(&mut self.views, views)? | frame.fill(&mut self.scene, std::slice::from_ref(scene))? {
            self.group = None;
        }
        let group = self.group.get_or_insert_with(|| {
            let size = wgpu::BufferSize::new(size_of::<ViewUniform>() as u64);
            let one_view = wgpu::BindingResource::Buffer(wgpu::BufferBinding {
                buffer: &self.views.buffer,
                offset: 0,
                size,
            });
            let whole = [&self.scene, &self.instances, &self.params, &self.poses]
                .map(|table| table.buffer.as_entire_binding());
            frame.gpu.bind(&frame.layouts.view, [one_view].into_iter().chain(whole))
        });
        frame.view_group = Some(group.clone());
        Ok(())
    }
}
