//! Reworks artists' maps into the ones that the standard shader reads.

use glam::{Vec3, Vec4};
use image::{Rgba, RgbaImage, imageops};
use maquette_core::color::{linear_to_srgb, luminance, srgb_to_linear};

use super::source::Component;

/// A magenta checkerboard, for a texture that is missing.
pub fn placeholder() -> RgbaImage {
    RgbaImage::from_fn(64, 64, |x, y| {
        Rgba(if (x / 8 + y / 8) % 2 == 0 { [255, 0, 255, 255] } else { [64, 0, 64, 255] })
    })
}

/// The index of the component in this image's pixels.
pub fn component_index(image: &RgbaImage, component: Component) -> usize {
    match component {
        Component::Green => 1,
        Component::Blue => 2,
        Component::Alpha => 3,
        Component::AlphaOrRed if image.pixels().any(|pixel| pixel[3] < 255) => 3,
        Component::Red | Component::AlphaOrRed => 0,
    }
}

/// In linear light, of an image in sRGB.
pub fn mean_color(image: &RgbaImage) -> Vec3 {
    let linear: [f32; 256] = std::array::from_fn(|byte| srgb_to_linear(byte as f32 / 255.0));
    let colors =
        image.pixels().map(|pixel| Vec3::from([0, 1, 2].map(|at| linear[usize::from(pixel[at])])).as_dvec3());
    (colors.sum::<glam::DVec3>() / image.pixels().len() as f64).as_vec3()
}

/// How an image's opacities are spread.
#[derive(PartialEq)]
pub enum Coverage {
    Solid,
    /// Solid parts and holes, with little between them.
    Cutout,
    Graded,
}

pub fn coverage(image: &RgbaImage, component: Component, inverted: bool) -> Coverage {
    let index = component_index(image, component);
    let (mut clear, mut solid, mut between) = (0, 0, 0);
    for pixel in image.pixels() {
        match if inverted { 255 - pixel[index] } else { pixel[index] } {
            0..=15 => clear += 1,
            240.. => solid += 1,
            _ => between += 1,
        }
    }
    if clear + between == 0 {
        Coverage::Solid
    } else if clear > 0 && solid > 0 && between * 4 <= solid {
        Coverage::Cutout
    } else {
        Coverage::Graded
    }
}

/// Combines the pixels of several images, stretched to the largest one's size. A missing image is white.
fn combine<const N: usize>(
    images: [Option<&RgbaImage>; N],
    mix: impl Fn([[u8; 4]; N]) -> [u8; 4],
) -> RgbaImage {
    let sizes = images.iter().flatten().map(|image| image.dimensions());
    let (width, height) =
        sizes.max_by_key(|&(width, height)| u64::from(width) * u64::from(height)).unwrap_or((1, 1));
    let stretched = images.map(|image| {
        let other_size = image.filter(|image| image.dimensions() != (width, height));
        other_size.map(|image| imageops::resize(image, width, height, imageops::FilterType::Triangle))
    });
    let images: [_; N] = std::array::from_fn(|at| stretched[at].as_ref().or(images[at]));
    RgbaImage::from_fn(width, height, |x, y| {
        Rgba(mix(images.map(|image| image.map_or([255; 4], |image| image[(x, y)].0))))
    })
}

/// An image whose four channels each come from a component of another, perhaps inverted, or are full.
pub fn pack(channels: [Option<(&RgbaImage, Component, bool)>; 4]) -> RgbaImage {
    let reads = channels.map(|read| {
        read.map_or((0, false), |(image, part, inverted)| (component_index(image, part), inverted))
    });
    combine(channels.map(|read| read.map(|read| read.0)), |pixels| {
        std::array::from_fn(
            |at| if reads[at].1 { 255 - pixels[at][reads[at].0] } else { pixels[at][reads[at].0] },
        )
    })
}

/// The image itself if it is a normal map, which is mostly blue; otherwise the normals of its heights.
pub fn normals_from_bump(image: &RgbaImage) -> RgbaImage {
    /// The rise from black to white, as a share of the image's width.
    const DEPTH: f32 = 1.0 / 128.0;
    let bluish = image.pixels().filter(|pixel| pixel[2].saturating_sub(pixel[0].min(pixel[1])) > 40).count();
    if bluish * 2 > image.pixels().len() {
        return image.clone();
    }
    let (width, height) = image.dimensions();
    let level = |x: u32, y: u32| f32::from(image[(x % width, y % height)][1]) / 255.0 * DEPTH * width as f32;
    RgbaImage::from_fn(width, height, |x, y| {
        let normal = Vec3::new(
            level(x + width - 1, y) - level(x + 1, y),
            level(x, y + 1) - level(x, y + height - 1),
            2.0,
        );
        Rgba(bytes((normal.normalize() * 0.5 + 0.5).extend(1.0)))
    })
}

fn bytes(color: Vec4) -> [u8; 4] {
    color.to_array().map(|value| (value * 255.0).round() as u8)
}

/// The base colour and metalness that reflect as much as a diffuse and a specular colour do.
pub fn metal_from_specular(diffuse: Vec3, specular: Vec3) -> (Vec3, f32) {
    const DIELECTRIC: f32 = 0.04;
    let diffuse = diffuse * (1.0 - specular.max_element());
    // Solves `specular = mix(DIELECTRIC, base, m)` and `diffuse = base (1 − DIELECTRIC)(1 − m)` for brightness.
    let b = luminance(diffuse) / (1.0 - DIELECTRIC) + luminance(specular) - 2.0 * DIELECTRIC;
    let c = DIELECTRIC - luminance(specular);
    let root = ((b * b - 4.0 * DIELECTRIC * c).max(0.0).sqrt() - b) / (2.0 * DIELECTRIC);
    let metallic = if c < 0.0 { root.clamp(0.0, 1.0) } else { 0.0 };
    let from_diffuse = diffuse / ((1.0 - DIELECTRIC) * (1.0 - metallic)).max(1e-6);
    let from_specular = (specular - DIELECTRIC * (1.0 - metallic)) / metallic.max(1e-6);
    (from_diffuse.lerp(from_specular, metallic * metallic).clamp(Vec3::ZERO, Vec3::ONE), metallic)
}

/// The base colour map, or else the metallic-roughness map, of a diffuse and a specular-glossiness map and their factors.
pub fn from_specular(maps: [Option<&RgbaImage>; 2], factors: [Vec4; 2], base_color: bool) -> RgbaImage {
    let linear: [f32; 256] = std::array::from_fn(|byte| srgb_to_linear(byte as f32 / 255.0));
    combine(maps, |pixels| {
        let [diffuse, specular] = [0, 1].map(|at| {
            let [r, g, b, a] = pixels[at].map(usize::from);
            Vec4::new(linear[r], linear[g], linear[b], a as f32 / 255.0) * factors[at]
        });
        let (color, metallic) = metal_from_specular(diffuse.truncate(), specular.truncate());
        bytes(if base_color {
            color.map(linear_to_srgb).extend(diffuse.w)
        } else {
            Vec4::new(1.0, 1.0 - specular.w, metallic, 1.0)
        })
    })
}
