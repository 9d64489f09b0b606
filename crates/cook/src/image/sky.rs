//! Turns a panorama into a cube map whose levels are blurred by the GGX lobe of rising roughness.
//!
//! Sampling the lobe at random makes fireflies of a small bright sun. Instead every texel's light is summed into
//! a quadtree on each face, and each output integrates over all of it: in small cells where the lobe changes
//! quickly, and large ones elsewhere. A cell's light acts from its own centre of light, so a sun stays in place
//! however large the cell that holds it.

use std::f32::consts::{PI, TAU};

use ::image::Rgb32FImage;
use glam::{DVec3, Vec2, Vec3, Vec4};
use maquette_format::{ImageEncoding, Sky};
use rayon::prelude::*;

use super::{half_floats, texels_of};

const LARGEST_SIDE: usize = 1024;
/// The side of the roughest level.
const SMALLEST_SIDE: usize = 8;
/// Cells along a face at the tree's finest level.
const LEAVES: usize = 128;
/// A cell is opened if it is wider than this share of the distance over which the lobe changes there.
const OPENING: f32 = 0.3;

/// Each face's axis, and the directions in which its columns and its rows advance.
const FACES: [[Vec3; 3]; 6] = [
    [Vec3::X, Vec3::NEG_Z, Vec3::NEG_Y],
    [Vec3::NEG_X, Vec3::Z, Vec3::NEG_Y],
    [Vec3::Y, Vec3::X, Vec3::Z],
    [Vec3::NEG_Y, Vec3::X, Vec3::NEG_Z],
    [Vec3::Z, Vec3::X, Vec3::NEG_Y],
    [Vec3::NEG_Z, Vec3::NEG_X, Vec3::NEG_Y],
];

/// Whether an image is about twice as wide as it is high.
pub fn is_panorama(width: u32, height: u32) -> bool {
    width.abs_diff(2 * height) <= width / 10
}

/// The panorama's centre lies along +Z, its right towards −X and its top at +Y.
pub fn prefilter(light: &Rgb32FImage) -> Sky {
    let panorama =
        Panorama { texels: texels_of(light), width: light.width() as usize, height: light.height() as usize };
    let side = (panorama.width / 4).next_power_of_two().clamp(4 * SMALLEST_SIDE, LARGEST_SIDE);
    let last_level = (side / SMALLEST_SIDE).ilog2();
    let (tree, diffuse) = rayon::join(|| Tree::new(&panorama), || Sky::diffuse_from(panorama.samples()));

    let mut sky = Sky::default();
    (sky.size, sky.encoding, sky.diffuse) = (side as u32, ImageEncoding::Rgba16Float, diffuse);
    let taps = panorama.width.div_ceil(2 * side).max(2);
    sky.mips.push(cube(side, taps, |direction| panorama.towards(direction)).into());
    for level in 1..=last_level {
        let alpha = (level as f32 / last_level as f32).powi(2);
        sky.mips.push(cube(side >> level, 1, |direction| tree.blurred(direction, alpha)).into());
    }
    sky
}

/// Six faces of half floats; each texel is the mean of `light` at `taps` × `taps` directions within it.
fn cube(side: usize, taps: usize, light: impl Fn(Vec3) -> Vec3 + Sync) -> Vec<u8> {
    let texel = |at: usize| {
        let [axis, across, down] = FACES[at / (side * side)];
        let place =
            |texel: usize, tap: usize| (2 * (texel * taps + tap) + 1) as f32 / (side * taps) as f32 - 1.0;
        let directions = (0..taps * taps).map(|tap| {
            axis + across * place(at % side, tap % taps) + down * place(at / side % side, tap / taps)
        });
        directions.map(|direction| light(direction.normalize())).sum::<Vec3>() / (taps * taps) as f32
    };
    half_floats(&(0..6 * side * side).into_par_iter().map(texel).collect::<Vec<_>>())
}

struct Panorama<'a> {
    texels: &'a [Vec3],
    width: usize,
    height: usize,
}

impl Panorama<'_> {
    /// Bilinear, and wrapping from right to left.
    fn towards(&self, direction: Vec3) -> Vec3 {
        let x = (1.5 - direction.x.atan2(direction.z) / TAU) * self.width as f32 - 0.5;
        let y = (direction.y.clamp(-1.0, 1.0).acos() / PI * self.height as f32 - 0.5).max(0.0);
        let (left, top) = (x as usize, y as usize);
        let along = |row: usize| {
            let row = &self.texels[row.min(self.height - 1) * self.width..];
            row[left % self.width].lerp(row[(left + 1) % self.width], x - left as f32)
        };
        along(top).lerp(along(top + 1), y - top as f32)
    }

    /// The direction, radiance and solid angle of each texel, or of its pieces where it is wider than a leaf.
    fn samples(&self) -> impl Iterator<Item = (Vec3, Vec3, f32)> {
        let pieces = (4 * LEAVES).div_ceil(self.width);
        let (columns, rows) = (self.width * pieces, self.height * pieces);
        (0..rows).flat_map(move |y| {
            let (radius, up) = ((y as f32 + 0.5) / rows as f32 * PI).sin_cos();
            let solid_angle = radius * PI / rows as f32 * TAU / columns as f32;
            (0..columns).map(move |x| {
                let (right, forward) = (((x as f32 + 0.5) / columns as f32 - 0.5) * TAU).sin_cos();
                let radiance = self.texels[y / pieces * self.width + x / pieces];
                (Vec3::new(-right * radius, up, forward * radius), radiance, solid_angle)
            })
        })
    }
}

/// Sums over the samples in one cell.
#[derive(Clone, Copy, Default)]
struct Cell {
    solid_angle: f64,
    light: DVec3,
    towards_middle: DVec3,
    towards_light: DVec3,
}

impl Cell {
    fn add(&mut self, other: &Self) {
        self.solid_angle += other.solid_angle;
        self.light += other.light;
        self.towards_middle += other.towards_middle;
        self.towards_light += other.towards_light;
    }
}

/// Four sibling cells, one in each SIMD lane.
struct Siblings {
    solid_angle: Vec4,
    light: [Vec4; 3],
    middle: [Vec4; 3],
    centre_of_light: [Vec4; 3],
}

impl Siblings {
    fn new(cells: &[Cell; 4]) -> Self {
        let lanes = |of: fn(&Cell) -> DVec3| {
            let vectors = cells.each_ref().map(of);
            std::array::from_fn(|axis| Vec4::from_array(vectors.map(|vector| vector[axis] as f32)))
        };
        Self {
            solid_angle: Vec4::from_array(cells.map(|cell| cell.solid_angle as f32)),
            light: lanes(|cell| cell.light),
            middle: lanes(|cell| cell.towards_middle.normalize_or_zero()),
            centre_of_light: lanes(|cell| cell.towards_light.normalize_or_zero()),
        }
    }
}

/// Coarsest level first. The children of lane `k` of entry `i` are entry `4i + k` of the next level.
struct Tree(Vec<Vec<Siblings>>);

impl Tree {
    fn new(panorama: &Panorama) -> Self {
        let mut cells = vec![Cell::default(); 6 * LEAVES * LEAVES];
        for (direction, radiance, solid_angle) in panorama.samples() {
            let solid_angle = f64::from(solid_angle);
            let (light, towards_middle) =
                (radiance.as_dvec3() * solid_angle, direction.as_dvec3() * solid_angle);
            let towards_light = direction.as_dvec3() * light.element_sum();
            cells[leaf_towards(direction)].add(&Cell { solid_angle, light, towards_middle, towards_light });
        }
        let mut levels = Vec::new();
        while cells.len() > FACES.len() {
            let (families, _) = cells.as_chunks::<4>();
            levels.insert(0, families.iter().map(Siblings::new).collect());
            let merged = |family: &[Cell; 4]| {
                let mut parent = Cell::default();
                family.iter().for_each(|child| parent.add(child));
                parent
            };
            cells = families.iter().map(merged).collect();
        }
        Self(levels)
    }

    /// The mean light under the lobe of a surface that is seen head on.
    fn blurred(&self, normal: Vec3, alpha: f32) -> Vec3 {
        let mut sums = [Vec4::ZERO; 4];
        (0..FACES.len()).for_each(|face| self.gather(0, face, normal, alpha * alpha, &mut sums));
        let [red, green, blue, weight] = sums.map(Vec4::element_sum);
        Vec3::new(red, green, blue) / weight
    }

    fn gather(&self, level: usize, entry: usize, normal: Vec3, alpha_squared: f32, sums: &mut [Vec4; 4]) {
        let cells = &self.0[level][entry];
        let cosine = |[x, y, z]: [Vec4; 3]| x * normal.x + y * normal.y + z * normal.z;
        // GGX's denominator at the half angle. Four times it is the squared distance over which the lobe changes.
        let spread =
            |cosine: Vec4| (1.0 - cosine).max(Vec4::ZERO) * (0.5 - 0.5 * alpha_squared) + alpha_squared;
        let weight = |cosine: Vec4| cosine.max(Vec4::ZERO) / (spread(cosine) * spread(cosine));

        let (middle, width) = (cosine(cells.middle), 1.0 / (1 << level) as f32);
        let finest = if level + 1 < self.0.len() { (0.5 * width / OPENING).powi(2) } else { 0.0 };
        let open = spread(middle).min(Vec4::splat(0.5)).cmplt(Vec4::splat(finest))
            & middle.cmpgt(Vec4::splat(-width));
        let lit = Vec4::select(open, Vec4::ZERO, weight(cosine(cells.centre_of_light)));
        for (sum, light) in sums.iter_mut().zip(cells.light) {
            *sum += lit * light;
        }
        sums[3] += Vec4::select(open, Vec4::ZERO, weight(middle)) * cells.solid_angle;

        let mut lanes = open.bitmask();
        while lanes != 0 {
            self.gather(level + 1, 4 * entry + lanes.trailing_zeros() as usize, normal, alpha_squared, sums);
            lanes &= lanes - 1;
        }
    }
}

/// Leaves are in Z-order within a face, so that siblings lie together.
fn leaf_towards(direction: Vec3) -> usize {
    let major = direction.abs().max_position();
    let face = 2 * major + usize::from(direction[major] < 0.0);
    let [axis, across, down] = FACES[face].map(|along| along.dot(direction));
    let place = (Vec2::new(across, down) / axis + 1.0) * (0.5 * LEAVES as f32);
    let [x, y] = place.to_array().map(|value| (value as usize).min(LEAVES - 1));
    (0..LEAVES.ilog2()).rev().fold(face, |cell, bit| 4 * cell + 2 * (y >> bit & 1) + (x >> bit & 1))
}
