//! Images, samplers and cameras' targets on the GPU, and the bind groups that materials read them through.

use std::{borrow::Cow, sync::Arc};

use foldhash::HashMap;
use glam::{UVec2, UVec3};
use maquette_format::{ColorSpace, Filter, Image, ImageEncoding, Problem, ProblemKind, Result, Wrap};
use maquette_frame::{Problems, Sampling, TargetView, TextureSource, Textures};
use wgpu::{TextureFormat, TextureUsages};

use super::PerAsset;
use crate::{
    Gpu,
    layouts::{DISPLAY, Layouts},
};

pub struct Images {
    /// As data, and as sRGB colour.
    images: PerAsset<Image, [Option<wgpu::TextureView>; 2]>,
    samplers: HashMap<Sampling, wgpu::Sampler>,
    targets: HashMap<Arc<str>, wgpu::TextureView>,
    groups: HashMap<Textures, Arc<wgpu::BindGroup>>,
    white: wgpu::TextureView,
    placeholder: wgpu::TextureView,
}

/// The pixels of one block-compressed mipmap, for a GPU that cannot read it.
fn decompress(encoding: ImageEncoding, blocks: &[u8], width: usize, height: usize) -> Vec<u8> {
    let decode = match encoding {
        ImageEncoding::Bc1 => bcdec_rs::bc1,
        ImageEncoding::Bc3 => bcdec_rs::bc3,
        _ => bcdec_rs::bc7,
    };
    let (across, pitch) = (width.div_ceil(4), width.div_ceil(4) * 16);
    let mut padded = vec![0; pitch * height.next_multiple_of(4)];
    for (index, block) in blocks.chunks_exact(encoding.block().1 as usize).enumerate() {
        decode(block, &mut padded[index / across * 4 * pitch + index % across * 16..], pitch);
    }
    padded.chunks_exact(pitch).take(height).flat_map(|row| &row[..width * 4]).copied().collect()
}

/// Leaves out the mipmaps that are too large for the GPU.
pub fn upload(gpu: &Gpu, name: &str, image: &Image, srgb: bool) -> Result<wgpu::TextureView> {
    let size_of = |level: usize| UVec2::from(image.mip_size(level));
    let first = (0..image.mips.len())
        .find(|&level| size_of(level).max_element() <= gpu.max_texture_side())
        .ok_or_else(|| {
        let cause = format!("the image is larger than this GPU's {} pixels a side", gpu.max_texture_side());
        Problem::new(ProblemKind::Limit, cause, "make it smaller").in_file(name)
    })?;
    let reads_blocks = gpu.device.features().contains(wgpu::Features::TEXTURE_COMPRESSION_BC)
        && size_of(first) % 4 == UVec2::ZERO;
    // A software driver decodes a block again for every sample.
    let keep_blocks = reads_blocks && !gpu.is_software();
    let (encoding, format) = match image.encoding {
        ImageEncoding::Rgba16Float => (image.encoding, TextureFormat::Rgba16Float),
        ImageEncoding::Bc1 if keep_blocks => (image.encoding, TextureFormat::Bc1RgbaUnorm),
        ImageEncoding::Bc3 if keep_blocks => (image.encoding, TextureFormat::Bc3RgbaUnorm),
        ImageEncoding::Bc7 if keep_blocks => (image.encoding, TextureFormat::Bc7RgbaUnorm),
        _ => (ImageEncoding::Rgba8, TextureFormat::Rgba8Unorm),
    };
    let format = if srgb { format.add_srgb_suffix() } else { format };
    let texture = gpu.texture(
        name,
        size_of(first).extend(1),
        image.mips.len() - first,
        format,
        TextureUsages::COPY_DST,
    );
    for (level, bytes) in image.mips.iter().enumerate().skip(first) {
        let size = size_of(level);
        let bytes = match encoding == image.encoding {
            true => Cow::Borrowed(&bytes[..]),
            false => decompress(image.encoding, bytes, size.x as usize, size.y as usize).into(),
        };
        write_mip(gpu, &texture, level - first, encoding, &bytes);
    }
    Ok(texture.create_view(&Default::default()))
}

/// Fills every layer of one mipmap.
pub fn write_mip(gpu: &Gpu, texture: &wgpu::Texture, level: usize, encoding: ImageEncoding, bytes: &[u8]) {
    let size =
        texture.size().mip_level_size(level as u32, texture.dimension()).physical_size(texture.format());
    let (side, block_bytes) = encoding.block();
    let layout = wgpu::TexelCopyBufferLayout {
        offset: 0,
        bytes_per_row: Some(size.width / side * block_bytes),
        rows_per_image: Some(size.height / side),
    };
    gpu.queue.write_texture(
        wgpu::TexelCopyTextureInfo { mip_level: level as u32, ..texture.as_image_copy() },
        bytes,
        layout,
        size,
    );
}

fn new_sampler(gpu: &Gpu, sampling: Sampling) -> wgpu::Sampler {
    let [address_mode_u, address_mode_v] = sampling.wrap.map(|wrap| match wrap {
        Wrap::Clamp => wgpu::AddressMode::ClampToEdge,
        Wrap::Mirror => wgpu::AddressMode::MirrorRepeat,
        _ => wgpu::AddressMode::Repeat,
    });
    let smooth = sampling.filter == Filter::Linear;
    let filter = if smooth { wgpu::FilterMode::Linear } else { wgpu::FilterMode::Nearest };
    // A software driver takes many times longer over anisotropic samples.
    let anisotropic = smooth && sampling.mipmaps && !gpu.is_software();
    gpu.device.create_sampler(&wgpu::SamplerDescriptor {
        address_mode_u,
        address_mode_v,
        mag_filter: filter,
        min_filter: filter,
        mipmap_filter: wgpu::MipmapFilterMode::Linear,
        lod_max_clamp: if sampling.mipmaps { 32.0 } else { 0.0 },
        anisotropy_clamp: if anisotropic { sampling.anisotropy.max(1).into() } else { 1 },
        ..Default::default()
    })
}

impl Images {
    pub fn new(gpu: &Gpu) -> Result<Self> {
        let square = |name, side: u32, pixel: fn(u32) -> [u8; 4]| {
            let pixels = (0..side * side).flat_map(|at| pixel(at % side + at / side)).collect();
            upload(gpu, name, &Image::rgba8(side, side, ColorSpace::Srgb, pixels), true)
        };
        Ok(Self {
            images: PerAsset::default(),
            samplers: HashMap::default(),
            targets: HashMap::default(),
            groups: HashMap::default(),
            white: square("white", 1, |_| [255; 4])?,
            placeholder: square("placeholder", 8, |diagonal| {
                if diagonal % 2 == 0 { [255, 0, 255, 255] } else { [64, 0, 64, 255] }
            })?,
        })
    }

    /// Keeps one texture for each camera's target. Returns whether any changed, which outdates every group.
    pub fn sync_targets(&mut self, gpu: &Gpu, views: &[TargetView]) -> bool {
        let size_for = |view: &TargetView| view.size.min(UVec2::splat(gpu.max_texture_side()));
        let count = self.targets.len();
        self.targets.retain(|name, texture| {
            let size = UVec2::new(texture.texture().width(), texture.texture().height());
            views.iter().any(|view| view.name == *name && size_for(view) == size)
        });
        if self.targets.len() == count && count == views.len() {
            return false;
        }
        for view in views {
            self.targets.entry(view.name.clone()).or_insert_with(|| {
                let size = UVec3::from((size_for(view), 1));
                gpu.texture(&view.name, size, 1, DISPLAY, TextureUsages::COPY_DST)
                    .create_view(&Default::default())
            });
        }
        self.groups.clear();
        true
    }

    pub fn target(&self, name: &str) -> &wgpu::Texture {
        self.targets[name].texture()
    }

    /// The group stays cached while anyone holds what this returns.
    pub fn group(
        &mut self,
        gpu: &Gpu,
        layouts: &Layouts,
        textures: &Textures,
        problems: &mut Problems,
    ) -> Arc<wgpu::BindGroup> {
        if let Some(group) = self.groups.get(textures) {
            return group.clone();
        }
        let mut pairs = Vec::new();
        for binding in textures.iter() {
            let view = match binding.as_ref().map(|binding| &binding.source) {
                None => Some(self.white.clone()),
                Some(TextureSource::Placeholder) => None,
                Some(TextureSource::Target(name)) => self.targets.get(name).cloned(),
                Some(TextureSource::Image { image, name, srgb }) => {
                    let view = &mut self.images.entry(&image.0, Default::default)[usize::from(*srgb)];
                    if view.is_none() {
                        *view =
                            upload(gpu, name, image, *srgb).map_err(|problem| problems.report(problem)).ok();
                    }
                    view.clone()
                }
            };
            let sampling = binding.as_ref().map_or_else(Sampling::default, |binding| binding.sampling);
            let sampler = self.samplers.entry(sampling).or_insert_with(|| new_sampler(gpu, sampling));
            pairs.push((view.unwrap_or_else(|| self.placeholder.clone()), sampler.clone()));
        }
        let resources = pairs.iter().flat_map(|(view, sampler)| {
            [wgpu::BindingResource::TextureView(view), wgpu::BindingResource::Sampler(sampler)]
        });
        let group = Arc::new(gpu.bind(&layouts.textures[textures.len()], resources));
        self.groups.insert(textures.clone(), group.clone());
        group
    }

    pub fn sweep(&mut self) {
        self.groups.retain(|_, group| Arc::strong_count(group) > 1);
        self.images.take_dead().for_each(drop);
    }

    pub fn count(&self) -> usize {
        self.images.count()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn decompressed_blocks_land_in_their_places_and_are_cut_to_size() {
        // A BC1 block with all indices 0 is its first colour, given as 5, 6 and 5 bits.
        let solid = |color: u16| [color.to_le_bytes(), [0; 2], [0; 2], [0; 2]].concat();
        let pixels =
            decompress(ImageEncoding::Bc1, &[0xf800, 0x07e0, 0x001f, 0xffff].map(solid).concat(), 6, 5);
        let colors = [[255, 0, 0, 255], [0, 255, 0, 255], [0, 0, 255, 255], [255; 4]];
        let expected: Vec<u8> =
            (0..5).flat_map(|y| (0..6).flat_map(move |x| colors[y / 4 * 2 + x / 4])).collect();
        assert_eq!(pixels, expected);
    }
}
