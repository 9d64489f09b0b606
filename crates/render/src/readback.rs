//! Bytes on their way back from the GPU.

use std::sync::{Arc, OnceLock};

use crate::Gpu;

pub struct Readback {
    buffer: wgpu::Buffer,
    /// Whether mapping worked, once that is known.
    mapped: Arc<OnceLock<bool>>,
    /// The bytes of a row that are the texture's, and with padding.
    row: (usize, usize),
}

impl Readback {
    fn new(
        gpu: &Gpu,
        encoder: &mut wgpu::CommandEncoder,
        row: (usize, usize),
        rows: u32,
        copy: impl FnOnce(&mut wgpu::CommandEncoder, &wgpu::Buffer),
    ) -> Self {
        let usage = wgpu::BufferUsages::COPY_DST | wgpu::BufferUsages::MAP_READ;
        let readback = Self {
            buffer: gpu.buffer("readback", row.1 as u64 * u64::from(rows), usage),
            mapped: Arc::default(),
            row,
        };
        copy(encoder, &readback.buffer);
        let mapped = readback.mapped.clone();
        encoder.map_buffer_on_submit(&readback.buffer, wgpu::MapMode::Read, .., move |result| {
            _ = mapped.set(result.is_ok())
        });
        readback
    }

    pub fn of_texture(gpu: &Gpu, encoder: &mut wgpu::CommandEncoder, texture: &wgpu::Texture) -> Self {
        let row = texture.width() * texture.format().block_copy_size(None).expect("only colour is read back");
        let padded = row.next_multiple_of(wgpu::COPY_BYTES_PER_ROW_ALIGNMENT);
        Self::new(gpu, encoder, (row as usize, padded as usize), texture.height(), |encoder, buffer| {
            let layout = wgpu::TexelCopyBufferLayout { bytes_per_row: Some(padded), ..Default::default() };
            encoder.copy_texture_to_buffer(
                texture.as_image_copy(),
                wgpu::TexelCopyBufferInfo { buffer, layout },
                texture.size(),
            );
        })
    }

    pub fn of_buffer(
        gpu: &Gpu,
        encoder: &mut wgpu::CommandEncoder,
        source: &wgpu::Buffer,
        bytes: usize,
    ) -> Self {
        Self::new(gpu, encoder, (bytes, bytes), 1, |encoder, buffer| {
            encoder.copy_buffer_to_buffer(source, 0, buffer, 0, bytes as u64)
        })
    }

    /// Nothing until the GPU has finished; then the bytes, which are none if the device was lost.
    pub fn bytes(&self) -> Option<Vec<u8>> {
        let view = self.mapped.get()?.then(|| self.buffer.get_mapped_range(..).ok()).flatten();
        Some(view.map_or_else(Vec::new, |view| {
            view.chunks(self.row.1).map(|row| &row[..self.row.0]).collect::<Vec<_>>().concat()
        }))
    }
}
