//! Buffers that grow to fit, and the way that bytes get into them.

use maquette_format::{Problem, ProblemKind, Result};
use wgpu::BufferSize;

use crate::Gpu;

/// Writes through staging memory that is used again. Writes are ordered with the passes around them, so a
/// second camera can use the buffers of the first.
pub struct Uploader(wgpu::util::StagingBelt);

impl Uploader {
    const CHUNK: usize = 256 << 10;

    pub fn new(gpu: &Gpu) -> Self {
        Self(wgpu::util::StagingBelt::new(gpu.device.clone(), Self::CHUNK as u64))
    }

    /// Nothing for no bytes, or on a lost device, which the frame's end reports.
    fn stage(&mut self, bytes: &[u8], alignment: u64) -> Option<wgpu::BufferSlice<'_>> {
        let staging = self.0.allocate(BufferSize::new(bytes.len() as u64)?, BufferSize::new(alignment)?);
        staging.get_mapped_range_mut().ok()?.copy_from_slice(bytes);
        Some(staging)
    }

    pub fn write(&mut self, encoder: &mut wgpu::CommandEncoder, buffer: &wgpu::Buffer, bytes: &[u8]) {
        for (offset, bytes) in (0..).step_by(Self::CHUNK).zip(bytes.chunks(Self::CHUNK)) {
            let Some(staging) = self.stage(bytes, wgpu::COPY_BUFFER_ALIGNMENT) else { return };
            encoder.copy_buffer_to_buffer(
                staging.buffer(),
                staging.offset(),
                buffer,
                offset,
                bytes.len() as u64,
            );
        }
    }

    /// Writes texels within one row of a texture.
    pub fn write_texels(
        &mut self,
        encoder: &mut wgpu::CommandEncoder,
        texture: &wgpu::Texture,
        [x, y]: [u32; 2],
        texels: &[[u32; 4]],
    ) {
        // Direct3D copies to textures only from offsets that are multiples of 512.
        let Some(staging) = self.stage(bytemuck::cast_slice(texels), 512) else { return };
        let layout = wgpu::TexelCopyBufferLayout { offset: staging.offset(), ..Default::default() };
        encoder.copy_buffer_to_texture(
            wgpu::TexelCopyBufferInfo { buffer: staging.buffer(), layout },
            wgpu::TexelCopyTextureInfo { origin: wgpu::Origin3d { x, y, z: 0 }, ..texture.as_image_copy() },
            wgpu::Extent3d { width: texels.len() as u32, ..Default::default() },
        );
    }

    pub fn finish(&mut self, encoder: &wgpu::CommandEncoder) {
        self.0.finish_and_recall_on_submit(encoder);
    }
}

pub struct GrowingBuffer {
    label: &'static str,
    pub buffer: wgpu::Buffer,
}

impl GrowingBuffer {
    pub fn new(gpu: &Gpu, label: &'static str, usage: wgpu::BufferUsages) -> Self {
        Self { label, buffer: gpu.buffer(label, 4096, usage | wgpu::BufferUsages::COPY_DST) }
    }

    /// Makes room for `bytes`. Returns whether that took a new buffer, which is empty.
    pub fn reserve(&mut self, gpu: &Gpu, bytes: usize) -> Result<bool> {
        let bytes = bytes as u64;
        if bytes <= self.buffer.size() {
            return Ok(false);
        }
        let limit = gpu.device.limits().max_storage_buffer_binding_size;
        if bytes > limit {
            let cause = format!(
                "the scene's {} take {} MiB, and this GPU binds {}",
                self.label,
                bytes >> 20,
                limit >> 20
            );
            return Err(Problem::new(ProblemKind::Limit, cause, "use fewer nodes at once"));
        }
        self.buffer =
            gpu.buffer(self.label, (bytes + bytes / 2).next_multiple_of(256).min(limit), self.buffer.usage());
        Ok(true)
    }
}
