//! A model's images: finds and reads each once, and cooks those that its materials turn out to need.

use std::{
    collections::BTreeMap,
    path::{Path, PathBuf},
    sync::{Arc, OnceLock},
};

use glam::Vec4;
use image::RgbaImage;
use maquette_format::{self as format, AssetName, ColorSpace, Filter, Problem, Result};
use rayon::prelude::*;

use super::{
    find::{Finder, is_image},
    names, pixels,
    source::{Component, Image},
};
use crate::{ImportSettings, Job};

/// How one cooked image is made from the scene's images.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub enum Recipe {
    Plain(usize),
    /// Each channel is a component of an image, perhaps inverted, or is full.
    Packed([Option<(usize, Component, bool)>; 4]),
    NormalsFromBump(usize),
    /// See [`pixels::from_specular`]; the factors are floats' bits.
    FromSpecular {
        maps: [Option<usize>; 2],
        factors: [[u32; 4]; 2],
        base_color: bool,
    },
    Placeholder,
}

/// An image used both as colours and as data is cooked twice.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct Wanted {
    pub recipe: Recipe,
    pub color_space: ColorSpace,
    /// Whether it is sampled as pixel art, which block compression would blur.
    pub is_sharp: bool,
}

enum Origin {
    Embedded(Arc<[u8]>),
    File(PathBuf),
    /// In the game that a mod is for, where only its cooked form is.
    Released(AssetName),
}

struct Entry<'a> {
    image: &'a Image,
    origin: OnceLock<Option<Origin>>,
    pixels: OnceLock<Option<RgbaImage>>,
}

pub struct Images<'a> {
    job: &'a Job<'a>,
    finder: Finder<'a>,
    entries: Vec<Entry<'a>>,
}

impl<'a> Images<'a> {
    pub fn new(images: &'a [Image], job: &'a Job<'a>) -> Self {
        let entries =
            images.iter().map(|image| Entry { image, origin: OnceLock::new(), pixels: OnceLock::new() });
        Self { job, finder: Finder::new(job), entries: entries.collect() }
    }

    fn origin(&self, image: usize) -> Option<&Origin> {
        let entry = &self.entries[image];
        let find = || match &entry.image.embedded {
            Some(bytes) => Some(Origin::Embedded(bytes.clone())),
            None => (self.finder.image(&entry.image.paths).map(Origin::File))
                .or_else(|why| {
                    self.finder.released_image(&entry.image.paths).map(Origin::Released).ok_or(why)
                })
                .map_err(|why| self.job.warn(why))
                .ok(),
        };
        entry.origin.get_or_init(find).as_ref()
    }

    /// Whether the image was found. If not, that has been reported.
    pub fn exists(&self, image: usize) -> bool {
        self.origin(image).is_some()
    }

    fn file_name(&self, image: usize) -> String {
        let Image { name, paths, .. } = self.entries[image].image;
        match self.origin(image) {
            Some(Origin::File(path)) => path.file_name().unwrap_or_default().to_string_lossy().into(),
            _ => paths.first().and_then(|path| path.rsplit(['/', '\\']).next()).unwrap_or(name).into(),
        }
    }

    /// Decodes the image's bytes. A failure is a warning.
    fn decode<T>(&self, image: usize, decode: impl Fn(&[u8], &str) -> Result<T>) -> Option<T> {
        let name = self.file_name(image);
        let decoded = match self.origin(image)? {
            Origin::Embedded(bytes) => decode(bytes, &name),
            Origin::File(path) => self.job.read(path).and_then(|bytes| decode(&bytes, &name)),
            Origin::Released(_) => Err(Problem::new(
                format::ProblemKind::NotFound,
                "its pixels are needed, and the released game has it only cooked",
                "put the image in the mod",
            )),
        };
        let warn = |why: Problem| {
            let cause = format!("{}: {}", super::check::label("texture", &name, image), why.cause());
            self.job.warn(Problem::new(why.kind(), cause, why.fix()));
        };
        decoded.map_err(warn).ok()
    }

    pub fn pixels(&self, image: usize) -> Option<&RgbaImage> {
        self.entries[image].pixels.get_or_init(|| self.decode(image, crate::image::decode_rgba8)).as_ref()
    }

    /// False where the file's type rules out transparency, which saves decoding it.
    pub fn may_have_alpha(&self, image: usize) -> bool {
        let name = self.file_name(image).to_lowercase();
        let is_released = matches!(self.origin(image), Some(Origin::Released(_)));
        !name.ends_with(".jpg") && !name.ends_with(".jpeg") && !is_released
    }

    /// The name of the game's own asset that the recipe stands for, which needs no cooking here.
    fn shared_name(&self, recipe: &Recipe) -> Option<AssetName> {
        let &Recipe::Plain(image) = recipe else { return None };
        let path = match self.origin(image)? {
            Origin::File(path) => path,
            Origin::Released(name) => return Some(name.clone()),
            Origin::Embedded(_) => return None,
        };
        let inside = path.strip_prefix(self.job.assets_folder?).ok()?;
        let is_hidden = inside.iter().any(|step| step.as_encoded_bytes().starts_with(b"."));
        (is_image(path) && !is_hidden).then_some(AssetName::new(inside.to_str()?))
    }

    fn title(&self, image: usize) -> String {
        match self.entries[image].image.name.as_str() {
            "" => Path::new(&self.file_name(image)).file_stem().unwrap_or_default().to_string_lossy().into(),
            name => name.into(),
        }
    }

    fn part_name(&self, recipe: &Recipe) -> String {
        let (image, change) = match *recipe {
            Recipe::Plain(image) => return self.title(image),
            Recipe::Placeholder => return "missing".into(),
            Recipe::Packed(channels) => (channels.iter().flatten().next().map(|read| read.0), "packed"),
            Recipe::NormalsFromBump(image) => (Some(image), "normals"),
            Recipe::FromSpecular { maps, base_color: true, .. } => (maps[0].or(maps[1]), "base color"),
            Recipe::FromSpecular { maps, .. } => (maps[1], "metallic roughness"),
        };
        format!("{} {change}", image.map_or_else(String::new, |image| self.title(image))).trim().into()
    }

    fn make(&self, recipe: &Recipe, wanted: &Wanted) -> Option<format::Image> {
        let filter = self.job.settings.filter.or(wanted.is_sharp.then_some(Filter::Nearest));
        let (settings, color_space) =
            (&ImportSettings { filter, ..self.job.settings.clone() }, wanted.color_space);
        let made = match *recipe {
            Recipe::Plain(image) => match self.entries[image].pixels.get() {
                Some(decoded) => decoded.clone()?,
                None => {
                    return self.decode(image, |bytes, name| {
                        crate::image::from_bytes(bytes, name, color_space, settings)
                    });
                }
            },
            Recipe::Packed(channels) => pixels::pack(channels.map(|read| {
                read.and_then(|(image, component, inverted)| Some((self.pixels(image)?, component, inverted)))
            })),
            Recipe::NormalsFromBump(image) => pixels::normals_from_bump(self.pixels(image)?),
            Recipe::FromSpecular { maps, factors, base_color } => pixels::from_specular(
                maps.map(|image| self.pixels(image?)),
                factors.map(|bits| Vec4::from(bits.map(f32::from_bits))),
                base_color,
            ),
            Recipe::Placeholder => pixels::placeholder(),
        };
        Some(crate::image::from_pixels(made, color_space, settings))
    }

    /// Cooks each distinct image that is wanted, and returns the model's list of them and what each is called.
    /// One that cannot be decoded is left out.
    pub fn cook(&self, mut wanted: Vec<Wanted>) -> Result<(Vec<AssetName>, BTreeMap<Wanted, AssetName>)> {
        wanted.sort();
        wanted.dedup();
        let mut found = BTreeMap::new();
        wanted.retain(|want| {
            self.shared_name(&want.recipe).map(|name| found.insert(want.clone(), name)).is_none()
        });
        let titles: Vec<_> = wanted.iter().map(|want| self.part_name(&want.recipe)).collect();
        let names = names::unique_parts(titles.iter().map(String::as_str), "image");
        let cook = |(want, name): (&Wanted, &String)| {
            let is_colour = want.color_space == ColorSpace::Srgb;
            let placeholder = || is_colour.then(|| self.make(&Recipe::Placeholder, want)).flatten();
            let Some(image) = self.make(&want.recipe, want).or_else(placeholder) else { return Ok(None) };
            let name = self.job.name.with_part("image", name);
            self.job.emit(&name, &image).map(|()| Some(name))
        };
        let cooked: Vec<_> = wanted.par_iter().zip(&names).map(cook).collect();
        let cooked = cooked.into_iter().collect::<Result<Vec<_>>>()?;
        found.extend(wanted.into_iter().zip(&cooked).filter_map(|(want, name)| Some((want, name.clone()?))));
        Ok((cooked.into_iter().flatten().collect(), found))
    }
}
