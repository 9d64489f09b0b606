//! Reads the MTL files of an OBJ, with the physically based statements that Blender and others add.

use std::collections::HashMap;

use glam::{Mat2, Vec2, Vec3};
use maquette_format::{Problem, ProblemKind, Result, Wrap};

use super::{decode, number, numbers, shortened, statements, unsupported, words};
use crate::{
    Job,
    model::{find::Finder, source::*},
};

/// MTL files that one OBJ may name.
const MOST_LIBRARIES: usize = 256;

/// A material, and the values that only settle once all of its statements are read.
#[derive(Default)]
struct Draft {
    material: Material,
    specular: Vec3,
    exponent: Option<f32>,
    roughness: Option<f32>,
    /// From `d`, which outranks `Tr`.
    opacity: Option<f32>,
    transparency: f32,
    is_from_blender: bool,
}

#[derive(Default)]
struct Images {
    list: Vec<Image>,
    indices: HashMap<String, usize>,
}

/// Fills the scene's materials in the order of `used`. Nothing here stops the model from cooking.
pub fn read(libraries: &[&str], used: &[&str], scene: &mut Scene, finder: &Finder, job: &Job) {
    let (mut defined, mut images) = (HashMap::new(), Images::default());
    let mut libraries = libraries.to_vec();
    libraries.dedup();
    let own = job.path.with_extension("mtl").file_name().unwrap_or_default().to_string_lossy().into_owned();
    let mut is_complete = true;
    let names = libraries.into_iter().flat_map(|library| {
        // One name may hold spaces, or spaces may part several names.
        let is_list = words(library).all(|word| word.to_lowercase().ends_with(".mtl"));
        if is_list { words(library).collect() } else { vec![library] }
    });
    for name in names.take(MOST_LIBRARIES) {
        // Renaming an OBJ and its MTL leaves the old name inside.
        let renamed = |missing: Problem| {
            let bytes = finder.read_companion("material file", &own).map_err(|_| missing)?;
            let cause =
                format!("the material file \"{name}\" was found as \"{own}\": it is named after the model");
            job.warn(
                Problem::new(ProblemKind::NotFound, cause, "").with_severity(maquette_format::Severity::Note),
            );
            Ok::<_, Problem>(bytes)
        };
        match finder.read_companion("material file", name).or_else(renamed) {
            Ok(bytes) => {
                // The first library that has a name defines it.
                let mut more = HashMap::new();
                read_library(name, &decode(&bytes), &mut more, &mut images, job);
                more.into_iter().for_each(|(name, draft)| _ = defined.entry(name).or_insert(draft));
            }
            Err(problem) => {
                job.warn(problem);
                is_complete = false;
            }
        }
    }
    for &name in used {
        let material = defined.remove(name).map(Draft::finish).unwrap_or_else(|| {
            if is_complete {
                let cause = format!("no material file defines the material {name:?}, so it is plain");
                job.warn(Problem::new(ProblemKind::NotFound, cause, "export the OBJ with its materials"));
            }
            Material::default()
        });
        scene.materials.push(Material { name: name.into(), ..material });
    }
    scene.images = images.list;
}

fn read_library(
    file: &str,
    text: &str,
    defined: &mut HashMap<String, Draft>,
    images: &mut Images,
    job: &Job,
) {
    let (mut current, is_from_blender) = (None, text.starts_with("# Blender"));
    for (line, keyword, rest) in statements(text) {
        if keyword == "newmtl" {
            current = Some(
                defined
                    .entry(rest.into())
                    .insert_entry(Draft { is_from_blender, ..Draft::default() })
                    .into_mut(),
            );
        } else if let Some(Err(problem)) =
            current.as_mut().map(|draft| draft.statement(keyword, rest, images))
        {
            job.warn(problem.within(format!("{file}:{line}")));
        }
    }
}

fn color(text: &str) -> Result<Vec3> {
    numbers::<3>(text, 1)
        .map(|(values, count)| if count < 3 { Vec3::splat(values[0]) } else { values.into() })
}

impl Draft {
    fn statement(&mut self, keyword: &str, rest: &str, images: &mut Images) -> Result<()> {
        let (material, scalar) =
            (&mut self.material, || numbers::<1>(rest.trim_start_matches("-halo"), 1).map(|read| read.0[0]));
        let lower_case = keyword.to_lowercase();
        let is_opacity = matches!(lower_case.as_str(), "map_d" | "map_opacity");
        let channel = if is_opacity { Component::AlphaOrRed } else { Component::Red };
        let mut map = || read_map(rest, channel, images);
        match lower_case.as_str() {
            "kd" => material.base_color = color(rest)?.extend(1.0),
            "ks" => self.specular = color(rest)?,
            "ke" => material.emissive = color(rest)?,
            "ns" => self.exponent = Some(scalar()?),
            "pr" => self.roughness = Some(scalar()?),
            "pm" => material.metallic = scalar()?,
            "d" => self.opacity = Some(scalar()?),
            "tr" => self.transparency = scalar()?,
            _ if is_opacity => material.opacity_texture = map().map(|read| read.0),
            "map_kd" => material.base_color_texture = map().map(|read| read.0),
            "map_ke" => material.emissive_texture = map().map(|read| read.0),
            // Blender writes its roughness map as `map_Ns`, and its metalness map as `map_refl`.
            "map_pr" | "map_ns" => material.roughness_texture = map().map(|read| read.0),
            "map_pm" | "map_refl" => material.metallic_texture = map().map(|read| read.0),
            "map_ao" => material.occlusion_texture = map().map(|read| read.0),
            name @ ("norm" | "map_kn" | "bump" | "map_bump") => {
                let slot = if name.ends_with("bump") {
                    &mut material.bump_texture
                } else {
                    &mut material.normal_texture
                };
                (*slot, material.normal_scale) =
                    map().map_or((None, 1.0), |(texture, strength)| (Some(texture), strength));
            }
            // Exporters write these for every material. Ambient light follows the base colour here.
            "ka" | "map_ka" | "ni" | "illum" | "tf" | "sharpness" | "pcr" | "anisor" => {}
            "ps" | "pc" | "aniso" if scalar()? == 0.0 => {}
            _ => {
                let cause = format!("{:?} is not supported, and is left out", shortened(keyword));
                return Err(unsupported(cause, "remove it, or give the slot a material of your own"));
            }
        }
        Ok(())
    }

    fn finish(self) -> Material {
        let mut material = self.material;
        let phong = self.exponent.map(|exponent| match self.is_from_blender {
            // It writes 1000 (1 − roughness)².
            true => 1.0 - (exponent / 1000.0).clamp(0.0, 1.0).sqrt(),
            false => Material::phong_roughness(self.specular, exponent),
        });
        material.roughness = self.roughness.or(phong).unwrap_or(material.roughness);
        // Some exporters swap the meanings of 0 and 1; nobody models a thing that cannot be seen.
        let opacity = Some(self.opacity.unwrap_or(1.0 - self.transparency)).filter(|&opacity| opacity > 0.0);
        material.base_color.w =
            opacity.filter(|_| material.opacity_texture.is_none()).map_or(1.0, |opacity| opacity.min(1.0));
        // Exporters write the value that a map replaced, or a default, beside it.
        if material.base_color_texture.is_some() {
            material.base_color = Vec3::ONE.extend(material.base_color.w);
        }
        if material.emissive_texture.is_some() && material.emissive == Vec3::ZERO {
            material.emissive = Vec3::ONE;
        }
        for (texture, factor) in [
            (&material.roughness_texture, &mut material.roughness),
            (&material.metallic_texture, &mut material.metallic),
        ] {
            if texture.is_some() {
                *factor = 1.0;
            }
        }
        material
    }
}

/// A map's options and file name, as a texture and its `-bm` strength. It reads `channel` unless it names another.
fn read_map(mut text: &str, channel: Component, images: &mut Images) -> Option<(Texture, f32)> {
    let (mut texture, mut strength) = (Texture { channel, ..Texture::new(0) }, 1.0);
    let split = |text| str::split_once(text, [' ', '\t']).map(|(word, rest)| (word, rest.trim_start()));
    while let Some((option, rest)) = split(text).filter(|(word, _)| word.starts_with('-')) {
        let (first, after_first) = split(rest).unwrap_or(("", rest));
        // A number beyond an option's own begins the file's name.
        let most = match option {
            "-s" | "-o" | "-t" => 3,
            "-mm" => 2,
            _ => 1,
        };
        let mut values = Vec::new();
        text = rest;
        while let Some((Ok(value), rest)) =
            split(text).filter(|_| values.len() < most).map(|(word, rest)| (number(word), rest))
        {
            values.push(value);
            text = rest;
        }
        let pair = |default| Vec2::from([0, 1].map(|at| values.get(at).copied().unwrap_or(default)));
        match (option, first) {
            ("-s", _) => texture.matrix = Mat2::from_diagonal(pair(1.0)),
            ("-o", _) => texture.offset = pair(0.0),
            ("-bm", _) => strength = pair(1.0).x,
            ("-clamp", "on") => texture.wrap = [Wrap::Clamp; 2],
            ("-imfchan", "r" | "l") => texture.channel = Component::Red,
            ("-imfchan", "g") => texture.channel = Component::Green,
            ("-imfchan", "b") => texture.channel = Component::Blue,
            ("-imfchan", "m") => texture.channel = Component::Alpha,
            _ => {}
        }
        if values.is_empty() {
            text = after_first;
        }
    }
    if text.is_empty() {
        return None;
    }
    texture.image = *images.indices.entry(text.into()).or_insert_with(|| {
        images.list.push(Image { paths: vec![text.into()], ..Image::default() });
        images.list.len() - 1
    });
    Some((texture, strength))
}
