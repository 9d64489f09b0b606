//! The textures that passes draw into, made when first asked for and dropped when no longer used.

use foldhash::HashMap;
use glam::{UVec2, UVec3};
use wgpu::{TextureFormat, TextureUsages, TextureView};

use crate::Gpu;

/// Frames for which an unused texture is kept, so that a light at the edge of the view does not make and drop
/// its shadow map over and over.
const PATIENCE: u32 = 120;

/// Something to draw into.
#[derive(Clone)]
pub struct Target {
    pub view: TextureView,
    pub format: TextureFormat,
    pub size: UVec2,
}

struct Entry {
    /// Of all the layers.
    array: TextureView,
    layers: Vec<TextureView>,
    idle_frames: u32,
}

#[derive(Default)]
pub struct TargetPool(HashMap<(&'static str, UVec3, TextureFormat), Entry>);

impl TargetPool {
    fn entry(&mut self, gpu: &Gpu, label: &'static str, size: UVec3, format: TextureFormat) -> &Entry {
        let entry = self.0.entry((label, size, format)).or_insert_with(|| {
            let texture = gpu.texture(
                label,
                size,
                1,
                format,
                TextureUsages::RENDER_ATTACHMENT | TextureUsages::COPY_SRC | TextureUsages::COPY_DST,
            );
            let view = |dimension, base_array_layer, array_layer_count| {
                let dimension = Some(dimension);
                texture.create_view(&wgpu::TextureViewDescriptor {
                    dimension,
                    base_array_layer,
                    array_layer_count,
                    ..Default::default()
                })
            };
            Entry {
                array: view(wgpu::TextureViewDimension::D2Array, 0, None),
                layers: (0..size.z)
                    .map(|layer| view(wgpu::TextureViewDimension::D2, layer, Some(1)))
                    .collect(),
                idle_frames: 0,
            }
        });
        entry.idle_frames = 0;
        entry
    }

    pub fn flat(&mut self, gpu: &Gpu, label: &'static str, size: UVec2, format: TextureFormat) -> Target {
        Target { view: self.entry(gpu, label, size.extend(1), format).layers[0].clone(), format, size }
    }

    /// A view of all `size.z` layers, and one of each.
    pub fn layered(
        &mut self,
        gpu: &Gpu,
        label: &'static str,
        size: UVec3,
        format: TextureFormat,
    ) -> (&TextureView, &[TextureView]) {
        let entry = self.entry(gpu, label, size, format);
        (&entry.array, &entry.layers)
    }

    /// After a resize, what this frame did not use will not be needed again.
    pub fn end_frame(&mut self, resized: bool) {
        self.0.retain(|_, entry| {
            entry.idle_frames += 1;
            entry.idle_frames <= if resized { 1 } else { PATIENCE }
        });
    }
}
