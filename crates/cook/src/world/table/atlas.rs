//! Finds textures by name, and lays those that are used side by side.
//!
//! A name is an image file of the game, or else a texture of the resource pack, or else one of the engine's.

use foldhash::HashMap;
use image::{RgbaImage, imageops};
use maquette_format::{AssetName, ColorSpace, Filter, Image, Problem, ProblemKind, Result};

use super::{
    PLAIN_TEXTURE,
    pack::Pack,
    paint::{self, SIDE},
    recipes::Recipes,
};
use crate::{ImportSettings, Job, findings::suggest, image::decode_rgba8, source::SourceKind};

const COLUMNS: u32 = 32;
/// Larger textures are scaled down to this.
const LARGEST_TILE: u32 = 128;
const MOST_TILES: usize = 2048;

pub struct Textures<'a> {
    job: &'a Job<'a>,
    pack: Pack,
    tiles: Vec<RgbaImage>,
    numbers: HashMap<String, u16>,
}

fn as_file(name: &str) -> Option<AssetName> {
    let file = name.contains('.').then(|| AssetName::new(name));
    file.filter(|file| SourceKind::of(file) == Some(SourceKind::Image))
}

impl<'a> Textures<'a> {
    pub fn open(job: &'a Job<'a>) -> Result<Self> {
        let pack = job.settings.resource_pack.as_deref().map(|name| Pack::open(job, &name.into()));
        let pack = pack.transpose()?.unwrap_or_default();
        Ok(Self { job, pack, tiles: Vec::new(), numbers: HashMap::default() })
    }

    pub fn has(&self, name: &str) -> bool {
        match as_file(name) {
            Some(file) => self.job.locate(&file).is_ok(),
            None => self.pack.has(name) || Recipes::built_in().get(name).is_some(),
        }
    }

    pub fn has_any_side(&self, base: &str) -> bool {
        ["", "_side", "_top"].iter().any(|ending| self.has(&format!("{base}{ending}")))
    }

    /// Why there is no texture of this name.
    pub fn explain(&self, name: &str) -> Problem {
        if let Some(Err(problem)) = as_file(name).map(|file| self.job.locate(&file)) {
            return problem.within(format!("{name:?}"));
        }
        let otherwise = "name a texture as Minecraft does, or an image file by its path from assets/";
        let fix = suggest(name, Recipes::built_in().names(), otherwise);
        Problem::new(ProblemKind::NotFound, format!("there is no texture {name:?}"), fix)
    }

    /// Its place in the atlas.
    pub fn tile(&mut self, name: &str) -> Result<u16> {
        if let Some(&number) = self.numbers.get(name) {
            return Ok(number);
        }
        if self.tiles.len() == MOST_TILES {
            let cause = format!("its blocks have more than {MOST_TILES} textures");
            return Err(Problem::new(ProblemKind::Limit, cause, "let some of them share one"));
        }
        let number = self.tiles.len() as u16;
        self.tiles.push(self.load(name)?);
        self.numbers.insert(name.into(), number);
        Ok(number)
    }

    fn load(&self, name: &str) -> Result<RgbaImage> {
        if let Some(file) = as_file(name) {
            return Ok(first_frame(&decode_rgba8(&self.job.read(&self.job.locate(&file)?)?, name)?));
        }
        let recipes = Recipes::built_in();
        match self.pack.read(self.job, name).map(|bytes| decode_rgba8(&bytes?, &self.pack.label(name))) {
            Some(Ok(pixels)) => return Ok(tinted(first_frame(&pixels), recipes.tint(name))),
            // Somebody else's pack is not the user's to mend.
            Some(Err(problem)) => self.job.warn(problem.within("the engine's own texture is used")),
            None => {}
        }
        Ok(paint::paint(if recipes.get(name).is_some() { name } else { PLAIN_TEXTURE }))
    }

    /// The atlas, and the side of a tile in it: that of the largest texture.
    pub fn atlas(&self) -> (Image, u32) {
        let side = self.tiles.iter().map(RgbaImage::width).fold(SIDE as u32, u32::max).next_power_of_two();
        let rows = (self.tiles.len() as u32).div_ceil(COLUMNS).max(1);
        let mut pixels = RgbaImage::new(COLUMNS * side, rows * side);
        for (at, tile) in (0..).zip(&self.tiles) {
            let (left, top) = (at % COLUMNS * side, at / COLUMNS * side);
            for (x, y) in (0..side).flat_map(|y| (0..side).map(move |x| (x, y))) {
                pixels[(left + x, top + y)] = tile[(x * tile.width() / side, y * tile.height() / side)];
            }
        }
        let settings = ImportSettings { filter: Some(Filter::Nearest), ..ImportSettings::default() };
        let mut atlas = crate::image::from_pixels(pixels, ColorSpace::Srgb, &settings);
        // Smaller levels would mix tiles.
        atlas.mips.truncate(side.ilog2() as usize + 1);
        (atlas, side)
    }
}

/// An animated texture is a column of square frames.
fn first_frame(pixels: &RgbaImage) -> RgbaImage {
    let side = pixels.width().min(pixels.height());
    let frame = imageops::crop_imm(pixels, 0, 0, side, side).to_image();
    if side > LARGEST_TILE { imageops::thumbnail(&frame, LARGEST_TILE, LARGEST_TILE) } else { frame }
}

fn tinted(mut pixels: RgbaImage, tint: [f32; 4]) -> RgbaImage {
    for pixel in pixels.pixels_mut() {
        pixel.0 = std::array::from_fn(|at| (f32::from(pixel[at]) * tint[at]).round() as u8);
    }
    pixels
}
