//! From a `<texture>` through its sampler and surface to an `<image>`.

use std::collections::HashMap;

use glam::{Mat2, Vec2};
use maquette_format::{Filter, ProblemKind, Result, Wrap};

use super::{
    Reader, extra,
    xml::{Element, Query},
};
use crate::model::source::{Image, Texture};

/// For an effect's `texcoord` names, which of a primitive's UV attributes each means. Those that mean the first are left out.
pub type UvSets<'a> = Vec<(&'a str, usize)>;

/// An effect's `<newparam>`s by sid, with the material's `<setparam>`s in the place of those that they set.
pub type Params<'a> = HashMap<&'a str, Element<'a>>;

impl<'a> Reader<'a> {
    pub(super) fn texture(
        &mut self,
        element: Element<'a>,
        params: &Params<'a>,
        uv_sets: &UvSets,
    ) -> Result<Option<Texture>> {
        let (file, name) = (self.file, element.attribute("texture").unwrap_or(""));
        let sampler =
            params.get(name).and_then(|param| param.elements().find(|it| it.tag().starts_with("sampler")));
        let url = match sampler {
            // Version 1.5 names the image, and 1.4 a surface that names it.
            Some(sampler) => {
                sampler.child("instance_image").unwrap_or(sampler).attribute("url").map(Into::into).or_else(
                    || {
                        let surface = sampler.child("source")?.words();
                        let image =
                            params.get(&*surface).and_then(|param| param.path(["surface", "init_from"]));
                        Some(image.map_or(surface, Query::words))
                    },
                )
            }
            // Many exporters name the image itself.
            None => Some(name.into()),
        };
        let Some(image) = url.and_then(|url| file.find(element, &url, &["image"])) else {
            let cause = format!("the texture {name:?} leads to no image");
            file.warn(element, ProblemKind::NotFound, cause, "assign its image again and export the file");
            return Ok(None);
        };

        let mut texture = Texture::new(self.image(image)?);
        let wanted = element.attribute("texcoord");
        texture.uv_set = uv_sets.iter().find(|(name, _)| Some(*name) == wanted).map_or(0, |(_, set)| *set);
        let setting =
            |tag| sampler.and_then(|sampler| sampler.child(tag)).map(Query::words).unwrap_or_default();
        texture.filter = (setting("magfilter") == "NEAREST").then_some(Filter::Nearest);

        // Maya's placement, which the exporters of 3ds Max and FBX write too.
        let placement = extra::leaves(element, &[]);
        let number = |tag: &str, unset: f32| {
            let text =
                placement.iter().find(|leaf| leaf.tag() == tag).map(|leaf| leaf.words().to_ascii_lowercase());
            text.and_then(|text| text.parse().ok().or_else(|| text.parse::<bool>().ok().map(f32::from)))
                .unwrap_or(unset)
        };
        texture.wrap = [("wrap_s", "wrapU", "mirrorU"), ("wrap_t", "wrapV", "mirrorV")].map(
            |(common, wraps, mirrors)| match &*setting(common) {
                "CLAMP" | "BORDER" | "NONE" => Wrap::Clamp,
                "MIRROR" | "MIRROR_ONCE" => Wrap::Mirror,
                _ if number(mirrors, 0.0) != 0.0 => Wrap::Mirror,
                _ if number(wraps, 1.0) == 0.0 => Wrap::Clamp,
                _ => Wrap::Repeat,
            },
        );
        // It repeats and shifts, and then turns about the image's centre.
        let (turn, centre) = (Mat2::from_angle(number("rotateUV", 0.0).to_radians()), Vec2::splat(0.5));
        texture.matrix =
            turn * Mat2::from_diagonal(Vec2::new(number("repeatU", 1.0), number("repeatV", 1.0)));
        texture.offset = turn * (Vec2::new(number("offsetU", 0.0), number("offsetV", 0.0)) - centre) + centre;
        Ok(Some(texture))
    }

    fn image(&mut self, element: Element<'a>) -> Result<usize> {
        if let Some(&index) = self.images.get(&element.id()) {
            return Ok(index);
        }
        let mut image = Image { name: element.title().into(), ..Image::default() };
        if let Some(hex) = element.child("data").or_else(|| element.path(["init_from", "hex"])) {
            let digits = hex
                .words()
                .chars()
                .filter(|c| !c.is_whitespace())
                .map(|c| c.to_digit(16))
                .collect::<Option<Vec<_>>>();
            let digits = digits.ok_or_else(|| self.file.damaged(hex, "it is not hexadecimal"))?;
            image.embedded =
                Some(digits.as_chunks().0.iter().map(|[high, low]| (high << 4 | low) as u8).collect());
        } else if let Some(source) = element.child("init_from") {
            image.paths.push(source.child("ref").unwrap_or(source).words().into());
        }
        self.scene.images.push(image);
        Ok(*self.images.entry(element.id()).or_insert(self.scene.images.len() - 1))
    }
}
