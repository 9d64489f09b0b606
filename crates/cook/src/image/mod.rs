//! Image files: decoded, given mipmaps and block-compressed. A high-range panorama also becomes a sky.

mod compress;
mod decode;
mod mipmaps;
mod sky;

use ::image::{DynamicImage, Rgb32FImage, RgbaImage};
use glam::{Vec3, Vec4};
use half::f16;
use maquette_format::{ColorSpace, Filter, Image, ImageEncoding, Result, Sky, Texture};

use crate::{Compression, ImportSettings, Job};

/// The extensions of the files that [`cook`] takes. What a file holds decides how it is read.
pub const EXTENSIONS: &[&str] = &["png", "jpg", "jpeg", "tga", "bmp", "webp", "hdr"];

/// Cooks the job's file into an image, and into a sky as well if it is a high-range panorama.
pub fn cook(job: &Job) -> Result<()> {
    let (bytes, name) = (job.read(job.path)?, job.name.as_str());
    let image = match decode::decode(&bytes, name)? {
        DynamicImage::ImageRgb32F(light) => {
            if sky::is_panorama(light.width(), light.height()) {
                job.emit(&job.name.with_part(Sky::PART.0, Sky::PART.1), &sky::prefilter(&light))?;
            }
            from_light(&light, job.settings)
        }
        pixels => {
            let file_name = name.rsplit('/').next().unwrap_or(name);
            let by_name =
                if Texture::name_means_data(file_name) { ColorSpace::Linear } else { ColorSpace::Srgb };
            from_pixels(pixels.into_rgba8(), job.settings.color_space.unwrap_or(by_name), job.settings)
        }
    };
    job.emit(&job.name, &image)
}

/// Cooks an image file's bytes. `file_name` is for messages, and to recognise TGA, which has no signature.
pub fn from_bytes(
    bytes: &[u8],
    file_name: &str,
    color_space: ColorSpace,
    settings: &ImportSettings,
) -> Result<Image> {
    Ok(match decode::decode(bytes, file_name)? {
        DynamicImage::ImageRgb32F(light) => from_light(&light, settings),
        pixels => from_pixels(pixels.into_rgba8(), color_space, settings),
    })
}

/// An image file's pixels, for an importer that changes or combines them before [`from_pixels`].
pub fn decode_rgba8(bytes: &[u8], file_name: &str) -> Result<RgbaImage> {
    decode::decode(bytes, file_name).map(DynamicImage::into_rgba8)
}

/// The width, height and sRGB bytes of an image file's picture, shrunk if need be to fit a square of `side`.
pub fn preview(bytes: &[u8], file_name: &str, side: u32) -> Result<(u32, u32, Vec<u8>)> {
    let mut pixels = match decode::decode(bytes, file_name)? {
        DynamicImage::ImageRgb32F(mut light) => {
            light.iter_mut().for_each(|value| *value = maquette_core::color::linear_to_srgb(value.min(1.0)));
            DynamicImage::ImageRgb32F(light).into_rgba8()
        }
        pixels => pixels.into_rgba8(),
    };
    let longest = pixels.width().max(pixels.height());
    if longest > side {
        let [width, height] =
            [pixels.width(), pixels.height()].map(|length| (length * side / longest).max(1));
        pixels = ::image::imageops::thumbnail(&pixels, width, height);
    }
    Ok((pixels.width(), pixels.height(), pixels.into_raw()))
}

/// Makes the mipmaps, and compresses them unless the settings or the picture speak against it.
pub fn from_pixels(pixels: RgbaImage, color_space: ColorSpace, settings: &ImportSettings) -> Image {
    let mut image = Image::rgba8(pixels.width(), pixels.height(), color_space, pixels.into_raw());
    image.filter = settings.filter.unwrap_or(Filter::Linear);
    let size = (image.width as usize, image.height as usize);
    let smaller = mipmaps::of_bytes(&image.mips[0], size, color_space);
    image.mips.extend(smaller.into_iter().map(Into::into));

    let allowed = settings.compression == Compression::Auto && image.filter == Filter::Linear;
    if allowed && compress::suits(&image.mips[0], size) {
        image.encoding = ImageEncoding::Bc7;
        for level in 0..image.mips.len() {
            let (width, height) = image.mip_size(level);
            image.mips[level] = compress::bc7(&image.mips[level], (width as usize, height as usize)).into();
        }
    }
    image
}

fn from_light(light: &Rgb32FImage, settings: &ImportSettings) -> Image {
    let texels = texels_of(light);
    let size = (light.width() as usize, light.height() as usize);
    let mut image = Image::rgba8(light.width(), light.height(), ColorSpace::Linear, half_floats(texels));
    image.encoding = ImageEncoding::Rgba16Float;
    image.filter = settings.filter.unwrap_or(Filter::Linear);
    let store = |level: &[Vec4]| half_floats(&level.iter().map(|texel| texel.truncate()).collect::<Vec<_>>());
    image.mips.extend(mipmaps::chain(size, |at| texels[at].extend(1.0), store).into_iter().map(Into::into));
    image
}

fn texels_of(light: &Rgb32FImage) -> &[Vec3] {
    bytemuck::cast_slice(light.as_raw())
}

/// As opaque `rgba16f`, with what is too bright for that held at its largest value.
fn half_floats(texels: &[Vec3]) -> Vec<u8> {
    let mut bytes = Vec::with_capacity(texels.len() * 8);
    for texel in texels {
        let halves = texel.min(Vec3::splat(f16::MAX.to_f32())).extend(1.0).to_array().map(f16::from_f32);
        bytes.extend_from_slice(bytemuck::bytes_of(&halves));
    }
    bytes
}
