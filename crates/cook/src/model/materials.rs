//! Cooks materials for the built-in shaders, writing only what differs from those shaders' defaults.

use glam::{Mat2, Vec2, Vec3, Vec4};
use maquette_format::{
    self as format, AssetName, Blend, ColorSpace, Cull, Param, Problem, ProblemKind, Result,
    property::Property, shader_form::shader_name,
};

use super::{
    images::{Images, Recipe, Wanted},
    names,
    pixels::{self, Coverage},
    sheen,
    source::*,
};
use crate::Job;

/// One of the shader's textures: the start of its name, its image, and how that is sampled.
struct Map<'a> {
    name: &'static str,
    image: Wanted,
    texture: &'a Texture,
}

/// Cooks every material and the images that they use, and returns the names of both.
pub fn cook(scene: &Scene, job: &Job) -> Result<(Vec<AssetName>, Vec<AssetName>)> {
    let images = Images::new(&scene.images, job);
    let drafts: Vec<_> = scene.materials.iter().map(|material| draft(material, &images, job)).collect();
    let wanted = drafts.iter().flat_map(|(_, maps)| maps).map(|map| map.image.clone());
    let (image_names, found) = images.cook(wanted.collect())?;
    let names =
        names::unique_parts(scene.materials.iter().map(|material| material.name.as_str()), "material");
    let names: Vec<_> = names.iter().map(|name| job.name.with_part("material", name)).collect();
    for (((mut material, maps), source), name) in drafts.into_iter().zip(&scene.materials).zip(&names) {
        for map in maps {
            if let Some(image) = found.get(&map.image) {
                bind(&mut material, &map, image, scene.v_runs_up, job);
            }
        }
        for (name, value) in source.custom.iter() {
            if let Some(param) = Param::from_numeric(value).filter(|param| param.check().is_ok()) {
                material.params.insert(&shader_name(name), param);
            }
        }
        job.emit(name, &material)?;
    }
    Ok((names, image_names))
}

fn set<T: Into<Param> + PartialEq>(material: &mut format::Material, name: &str, value: T, default: T) {
    if value != default {
        material.params.insert(name, value.into());
    }
}

/// The material without its textures, and the maps that it needs.
fn draft<'a>(source: &'a Material, images: &Images, job: &Job) -> (format::Material, Vec<Map<'a>>) {
    let found =
        |texture: &'a Option<Texture>| texture.as_ref().filter(|texture| images.exists(texture.image));
    let colours = |texture: &Texture| {
        if images.exists(texture.image) { Recipe::Plain(texture.image) } else { Recipe::Placeholder }
    };
    let read = |texture: &Texture| (texture.image, texture.channel, texture.inverted);
    let mut maps = Vec::new();
    let mut add = |name, recipe, texture: &'a Texture| {
        let color_space =
            if matches!(name, "base_color" | "emissive") { ColorSpace::Srgb } else { ColorSpace::Linear };
        let is_sharp = texture.filter == Some(format::Filter::Nearest);
        maps.push(Map { name, image: Wanted { recipe, color_space, is_sharp }, texture });
    };
    let warn_unless_aligned = |a: &Texture, b: &Texture| {
        if (a.uv_set, a.matrix, a.offset) != (b.uv_set, b.matrix, b.offset) {
            let cause = format!(
                "two maps of the material {:?} become one image, and so share one placement",
                source.name
            );
            job.warn(Problem::new(
                ProblemKind::Unsupported,
                cause,
                "give them the same UV set and transform",
            ));
        }
    };

    let (mut base_color, mut metallic, mut roughness) =
        (source.base_color, source.metallic, source.roughness);
    if let Some((color, map, fibres)) = &source.sheen {
        let [base, map] = [&source.base_color_texture, map].map(|map| {
            found(map).and_then(|map| images.pixels(map.image)).map_or(Vec3::ONE, pixels::mean_color)
        });
        base_color = sheen::fold(base_color.truncate(), base, color * map, *fibres).extend(base_color.w);
    }
    let (base, opacity) = (source.base_color_texture.as_ref(), found(&source.opacity_texture));
    let specular_map =
        source.specular_glossiness.as_ref().and_then(|(color, map)| Some((color, found(map)?)));
    if let Some((specular, map)) = specular_map {
        base.inspect(|base| warn_unless_aligned(base, map));
        let factors =
            [base_color, specular.extend(1.0 - roughness)].map(|factor| factor.to_array().map(f32::to_bits));
        let maps = [found(&source.base_color_texture).map(|base| base.image), Some(map.image)];
        add("base_color", Recipe::FromSpecular { maps, factors, base_color: true }, base.unwrap_or(map));
        add("metallic_roughness", Recipe::FromSpecular { maps, factors, base_color: false }, map);
        (base_color, metallic, roughness) = (Vec4::ONE, 1.0, 1.0);
    } else {
        if let Some((specular, _)) = source.specular_glossiness {
            let (color, metal) = pixels::metal_from_specular(base_color.truncate(), specular);
            (base_color, metallic) = (color.extend(base_color.w), metal);
        }
        let is_own_alpha = |base: &Texture, opacity: &Texture| {
            let reads_alpha = |image| pixels::component_index(image, opacity.channel) == 3;
            // Tools link a colour map to opacity for its alpha; if it has none, its red was never meant.
            base.image == opacity.image
                && !opacity.inverted
                && (opacity.channel == Component::AlphaOrRed
                    || images.pixels(base.image).is_some_and(reads_alpha))
        };
        match (base, opacity) {
            (Some(base), Some(opacity)) if images.exists(base.image) && !is_own_alpha(base, opacity) => {
                warn_unless_aligned(base, opacity);
                let [r, g, b] = [Component::Red, Component::Green, Component::Blue]
                    .map(|part| Some((base.image, part, false)));
                add("base_color", Recipe::Packed([r, g, b, Some(read(opacity))]), base);
            }
            (Some(base), _) => add("base_color", colours(base), base),
            (None, Some(opacity)) => {
                add("base_color", Recipe::Packed([None, None, None, Some(read(opacity))]), opacity)
            }
            (None, None) => {}
        }
    }

    let mut material =
        format::Material::new().shader(if source.unlit { "builtin:unlit" } else { "builtin:standard" });
    set(&mut material, "base_color", base_color, Vec4::ONE);
    if !source.unlit {
        let (rough, metal) = (found(&source.roughness_texture), found(&source.metallic_texture));
        if let Some(first) = rough.or(metal) {
            metal.inspect(|metal| warn_unless_aligned(first, metal));
            let channels = [None, rough.map(read), metal.map(read), None];
            let is_packed = channels[1..3]
                == [Component::Green, Component::Blue].map(|part| Some((first.image, part, false)));
            add(
                "metallic_roughness",
                if is_packed { Recipe::Plain(first.image) } else { Recipe::Packed(channels) },
                first,
            );
        }
        if let Some(normals) = found(&source.normal_texture) {
            add("normal", Recipe::Plain(normals.image), normals);
        } else if let Some(bump) = found(&source.bump_texture) {
            add("normal", Recipe::NormalsFromBump(bump.image), bump);
        }
        if let Some(map) = found(&source.occlusion_texture) {
            let is_red = map.channel == Component::Red && !map.inverted;
            add(
                "occlusion",
                if is_red {
                    Recipe::Plain(map.image)
                } else {
                    Recipe::Packed([Some(read(map)), None, None, None])
                },
                map,
            );
        }
        if let Some(map) = &source.emissive_texture {
            add("emissive", colours(map), map);
        }
        let defaults = Material::default();
        set(&mut material, "metallic", metallic.clamp(0.0, 1.0), defaults.metallic);
        set(&mut material, "roughness", roughness.clamp(0.0, 1.0), defaults.roughness);
        set(&mut material, "emissive", source.emissive, defaults.emissive);
        set(&mut material, "emissive_strength", source.emissive_strength, defaults.emissive_strength);
        set(&mut material, "specular", source.specular, defaults.specular);
        set(&mut material, "normal_scale", source.normal_scale, defaults.normal_scale);
        set(&mut material, "occlusion_strength", source.occlusion_strength, defaults.occlusion_strength);
    }
    let blend = source.blend.unwrap_or_else(|| guess_blend(source, opacity, images));
    if blend == Blend::Mask {
        set(&mut material, "alpha_cutoff", source.alpha_cutoff, Material::default().alpha_cutoff);
    }
    material.blend = Some(blend).filter(|&blend| blend != Blend::Opaque);
    material.cull = source.double_sided.then_some(Cull::None);
    (material, maps)
}

fn guess_blend(source: &Material, opacity: Option<&Texture>, images: &Images) -> Blend {
    if source.base_color.w < 0.999 {
        return Blend::Alpha;
    }
    let base = source.base_color_texture.as_ref().map(|base| base.image);
    let coverage =
        |image, component, inverted| Some(pixels::coverage(images.pixels(image)?, component, inverted));
    let found = match opacity {
        Some(map) if map.channel == Component::AlphaOrRed && Some(map.image) == base && !map.inverted => {
            coverage(map.image, Component::Alpha, false)
        }
        Some(map) => coverage(map.image, map.channel, map.inverted),
        // Graded alpha that nothing links to opacity is usually other data, such as shininess.
        None => base
            .filter(|&image| images.may_have_alpha(image))
            .and_then(|image| coverage(image, Component::Alpha, false))
            .filter(|coverage| *coverage == Coverage::Cutout),
    };
    match found {
        Some(Coverage::Cutout) => Blend::Mask,
        Some(Coverage::Graded) => Blend::Alpha,
        Some(Coverage::Solid) | None => Blend::Opaque,
    }
}

fn bind(material: &mut format::Material, map: &Map, image: &AssetName, v_runs_up: bool, job: &Job) {
    let (name, source) = (map.name, map.texture);
    let mut texture = format::Texture::new(image.clone());
    // A shared image's own import settings may ask for nearest; a sampler's "linear" should not undo that.
    let is_shared = image.split().1.is_none();
    texture.filter = job.settings.filter.or(source.filter.filter(|&filter| filter != format::Filter::Linear));
    texture.color_space = is_shared.then_some(map.image.color_space);
    texture.wrap = source.wrap[0];
    texture.wrap_v = Some(source.wrap[1]).filter(|&wrap| wrap != source.wrap[0]);
    texture.mipmaps = source.mipmaps;
    material.textures.insert(&format!("{name}_texture"), texture);

    let (mut matrix, mut offset) = (source.matrix, source.offset);
    if v_runs_up {
        let flip = Mat2::from_diagonal(Vec2::new(1.0, -1.0));
        (matrix, offset) = (flip * matrix * flip, flip * (matrix.y_axis + offset) + Vec2::Y);
    }
    set(material, &format!("{name}_matrix"), matrix.to_cols_array(), Mat2::IDENTITY.to_cols_array());
    set(material, &format!("{name}_offset"), offset, Vec2::ZERO);
    set(material, &format!("{name}_uv_set"), source.uv_set.min(1) as f32, 0.0);
    if source.uv_set > 1 {
        let cause = format!(
            "a texture uses UV set {}, and the built-in shaders read only sets 0 and 1",
            source.uv_set
        );
        job.warn(Problem::new(ProblemKind::Unsupported, cause, "make it the mesh's first or second UV set"));
    }
}
