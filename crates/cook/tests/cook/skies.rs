//! Panoramas become cubes that are blurred as brute force would blur them.

use std::{
    f32::consts::{PI, TAU},
    fs,
};

use glam::Vec3;
use half::f16;
use image::{ImageFormat, Rgb, Rgb32FImage};
use maquette_cook::cook_lone_file;
use maquette_format::{Image, ImageEncoding, Sky, decode};

fn cook(width: u32, height: u32, light: impl Fn(u32, u32) -> [f32; 3]) -> (Image, Option<Sky>) {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("day.hdr");
    let pixels = Rgb32FImage::from_fn(width, height, |x, y| Rgb(light(x, y)));
    pixels.write_to(&mut fs::File::create(&path).unwrap(), ImageFormat::Hdr).unwrap();
    let (name, cooked) = cook_lone_file(&path).unwrap();
    let part = name.with_part(Sky::PART.0, Sky::PART.1);
    let sky = cooked.bytes(&part).ok().map(|bytes| decode(&part, bytes).unwrap());
    (decode(&name, cooked.bytes(&name).unwrap()).unwrap(), sky)
}

fn colors(bytes: &[u8]) -> impl Iterator<Item = Vec3> {
    bytes.chunks(8).map(|texel| {
        Vec3::from_array([0, 2, 4].map(|at| f16::from_le_bytes([texel[at], texel[at + 1]]).into()))
    })
}

/// Each texel's direction, by the table of cube faces that all GPUs share, and its colour.
fn texels(sky: &Sky, level: usize) -> impl Iterator<Item = (Vec3, Vec3)> {
    let side = sky.size as usize >> level;
    colors(&sky.mips[level]).enumerate().map(move |(at, color)| {
        let [s, t] = [at % side, at / side % side].map(|texel| (2 * texel + 1) as f32 / side as f32 - 1.0);
        let faces = [[1.0, -t, -s], [-1.0, -t, s], [s, 1.0, t], [s, -1.0, -t], [s, -t, 1.0], [-s, -t, -1.0]];
        (Vec3::from(faces[at / (side * side)]).normalize(), color)
    })
}

/// Where a pixel of a 256×128 panorama looks.
fn direction(x: u32, y: u32) -> Vec3 {
    let (turn, drop) = (((x as f32 + 0.5) / 256.0 - 0.5) * TAU, (y as f32 + 0.5) / 128.0 * PI);
    Vec3::new(-turn.sin() * drop.sin(), drop.cos(), turn.cos() * drop.sin())
}

fn diffuse(sky: &Sky, normal: Vec3) -> Vec3 {
    sky.diffuse.iter().zip(Sky::basis(normal)).map(|(term, basis)| *term * basis).sum()
}

#[test]
fn a_uniform_panorama_stays_exactly_uniform_however_small() {
    let color = Vec3::new(0.5, 1.25, 3.0);
    for width in [2, 100] {
        let sky = cook(width, width / 2, |_, _| color.into()).1.unwrap();
        assert!(sky.mips.iter().all(|level| colors(level).all(|found| found == color)));
        assert!(texels(&sky, 2).all(|(normal, _)| diffuse(&sky, normal).abs_diff_eq(color, 1e-3)));
    }
}

#[test]
fn the_centre_lies_along_z_and_its_right_towards_minus_x() {
    let sky = cook(256, 128, |x, y| (direction(x, y) + 1.0).into()).1.unwrap();
    assert!(direction(128, 64).z > 0.99 && direction(192, 64).x < -0.99);
    for (direction, color) in texels(&sky, 0) {
        assert!(color.abs_diff_eq(direction + 1.0, 0.03), "{color} towards {direction}");
        // The cosine lobe keeps two thirds of what is linear in direction.
        assert!(diffuse(&sky, direction).abs_diff_eq(direction * 2.0 / 3.0 + 1.0, 0.03));
    }
}

#[test]
fn a_sun_of_one_pixel_is_spread_as_the_lobe_says_with_no_fireflies() {
    let light = |x, y| if (x, y) == (77, 30) { 262_144.0 } else { 1.0 };
    let (image, Some(sky)) = cook(256, 128, |x, y| [light(x, y); 3]) else { panic!("no sky") };
    assert!(image.mips.iter().chain(&sky.mips).all(|level| colors(level).all(Vec3::is_finite)));
    let pixels: Vec<_> =
        (0..128).flat_map(|y| (0..256).map(move |x| (direction(x, y), light(x, y)))).collect();
    for level in 1..sky.mips.len() {
        let alpha = (level as f32 / (sky.mips.len() - 1) as f32).powi(2);
        for (normal, color) in texels(&sky, level).step_by(7) {
            let (mut sum, mut total) = (0.0, 0.0);
            for &(towards, radiance) in pixels.iter().filter(|(towards, _)| towards.dot(normal) > 0.0) {
                let half = (towards + normal).normalize().dot(normal);
                let lobe = (half * half * (alpha * alpha - 1.0) + 1.0).powi(-2);
                let weight = f64::from(lobe * towards.dot(normal) * towards.with_y(0.0).length());
                (sum, total) = (sum + weight * f64::from(radiance), total + weight);
            }
            let expected = (sum / total) as f32;
            assert!(
                (color.x / expected - 1.0).abs() < 0.04,
                "level {level} towards {normal}: {color}, not {expected}"
            );
        }
    }
}

#[test]
fn a_square_high_range_image_is_only_an_image() {
    let (image, sky) = cook(4, 4, |x, _| [x as f32 * 8.0; 3]);
    assert_eq!((image.encoding, sky), (ImageEncoding::Rgba16Float, None));
    assert_eq!(colors(&image.mips[2]).collect::<Vec<_>>(), [Vec3::splat(12.0)]);
}
