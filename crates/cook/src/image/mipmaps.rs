//! Mipmaps: each texel is the mean of the area that it covers, so odd sizes lose no row and shift nothing.
//!
//! Colours are averaged as linear light and weighted by alpha, so that what hides under transparent pixels does
//! not show in the distance. Levels are made from one another in floats; each is rounded only once.

use std::sync::LazyLock;

use glam::Vec4;
use maquette_core::color::{linear_to_srgb, srgb_to_linear};
use maquette_format::ColorSpace;
use rayon::prelude::*;

/// The weight of a transparent pixel: not zero, so that wholly transparent areas keep a colour.
const FAINT: f32 = 1.0 / 65536.0;
const LINEAR_STEPS: f32 = 65535.0;

static TO_LINEAR: LazyLock<[f32; 256]> =
    LazyLock::new(|| std::array::from_fn(|byte| srgb_to_linear(byte as f32 / 255.0)));
static TO_SRGB: LazyLock<Vec<u8>> = LazyLock::new(|| {
    (0..=u16::MAX)
        .map(|step| (linear_to_srgb(f32::from(step) / LINEAR_STEPS) * 255.0).round() as u8)
        .collect()
});

/// Every level after the first of an image with four bytes a pixel.
pub fn of_bytes(pixels: &[u8], size: (usize, usize), color_space: ColorSpace) -> Vec<Vec<u8>> {
    let (pixels, _) = pixels.as_chunks::<4>();
    if color_space == ColorSpace::Linear {
        // The fourth channel of data is more data, not coverage.
        let load = |at: usize| Vec4::from_array(pixels[at].map(f32::from));
        let store = |texel: &Vec4| (*texel + 0.5).to_array().map(|value| value as u8);
        return chain(size, load, |level| level.iter().map(store).collect::<Vec<_>>().into_flattened());
    }
    let (to_linear, to_srgb) = (&*TO_LINEAR, &TO_SRGB[..]);
    let load = |at: usize| {
        let [red, green, blue, alpha] = pixels[at];
        let linear = |byte: u8| to_linear[usize::from(byte)];
        Vec4::new(linear(red), linear(green), linear(blue), 1.0) * (f32::from(alpha) * (1.0 / 255.0) + FAINT)
    };
    let store = |texel: &Vec4| {
        let steps = *texel * (LINEAR_STEPS / texel.w) + 0.5;
        let encoded = |step: f32| to_srgb[usize::from(step as u16)];
        [encoded(steps.x), encoded(steps.y), encoded(steps.z), ((texel.w - FAINT) * 255.0 + 0.5) as u8]
    };
    chain(size, load, |level| level.iter().map(store).collect::<Vec<_>>().into_flattened())
}

/// Every level after the first, whose texels `load` gives by index, each encoded by `store`.
pub fn chain(
    mut size: (usize, usize),
    load: impl Fn(usize) -> Vec4 + Sync,
    store: impl Fn(&[Vec4]) -> Vec<u8>,
) -> Vec<Vec<u8>> {
    let (mut levels, mut last) = (Vec::new(), Vec::new());
    while size.0 * size.1 > 1 {
        last = if levels.is_empty() { halve(size, &load) } else { halve(size, |at| last[at]) };
        size = ((size.0 / 2).max(1), (size.1 / 2).max(1));
        levels.push(store(&last));
    }
    levels
}

fn halve((width, height): (usize, usize), load: impl Fn(usize) -> Vec4 + Sync) -> Vec<Vec4> {
    let half_width = (width / 2).max(1);
    let mut halved = vec![Vec4::ZERO; half_width * (height / 2).max(1)];
    halved.par_chunks_mut(half_width).enumerate().with_min_len(16).for_each(|(y, row)| {
        for (x, texel) in row.iter_mut().enumerate() {
            *texel = mean(y, height, |source_y| mean(x, width, |source_x| load(source_y * width + source_x)));
        }
    });
    halved
}

/// The mean of what texel `index` of a halved line covers in the line of `length` texels.
#[inline(always)]
fn mean(index: usize, length: usize, texel: impl Fn(usize) -> Vec4) -> Vec4 {
    let (first, half) = (2 * index, length / 2);
    if length.is_multiple_of(2) {
        (texel(first) + texel(first + 1)) * 0.5
    } else if length == 1 {
        texel(0)
    } else {
        let ends = texel(first) * (half - index) as f32 + texel(first + 2) * (index + 1) as f32;
        (ends + texel(first + 1) * half as f32) / length as f32
    }
}
