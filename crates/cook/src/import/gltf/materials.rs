//! glTF's materials, textures and images.

use glam::{Mat2, Vec2, Vec3};
use maquette_core::color::luminance;
use maquette_format::{Blend, Filter, Result, Wrap};

use super::{
    custom,
    data::{Data, inline_bytes},
    get, json, unsupported,
};
use crate::{Job, model::source::*};

pub fn read_image(image: &json::Image, data: &Data) -> Result<Image> {
    let embedded = match (image.buffer_view, &image.uri) {
        (Some(view), _) => {
            let bytes = data.view(view)?;
            data.spend(bytes.len() / 4)?;
            Some(bytes.into())
        }
        (None, uri) => uri.as_deref().and_then(inline_bytes).transpose()?.map(Into::into),
    };
    let paths = image.uri.iter().filter(|_| embedded.is_none()).cloned().collect();
    Ok(Image { name: image.name.clone().unwrap_or_default(), embedded, paths })
}

impl json::TextureTransform {
    pub fn matrix(&self, scale: [f32; 2]) -> Mat2 {
        // Counter-clockwise as seen on the image, where `v` runs down.
        Mat2::from_scale_angle(Vec2::from(scale), -self.rotation)
    }
}

fn read_texture(used: &json::TextureUse, root: &json::Root, job: &Job) -> Result<Option<Texture>> {
    let texture = get("texture", &root.textures, used.index)?;
    let Some(image) = texture.extensions.webp.source.or(texture.source).or(texture.extensions.basis.source)
    else {
        job.warn(unsupported(
            format!("texture {} has no image that can be read", used.index),
            "use PNG, JPEG or WebP",
        ));
        return Ok(None);
    };
    let transform = &used.extensions.transform;
    let mut out = Texture {
        uv_set: transform.tex_coord.unwrap_or(used.tex_coord),
        matrix: transform.matrix(transform.scale),
        offset: transform.offset.into(),
        ..Texture::new(image)
    };
    if let Some(sampler) = texture.sampler {
        const NEAREST: u32 = 9728;
        const LINEAR: u32 = 9729;
        let sampler = get("sampler", &root.samplers, sampler)?;
        out.wrap = [sampler.wrap_s, sampler.wrap_t].map(|code| match code {
            33071 => Wrap::Clamp,
            33648 => Wrap::Mirror,
            _ => Wrap::Repeat,
        });
        out.filter = (sampler.mag_filter == NEAREST).then_some(Filter::Nearest);
        out.mipmaps = !matches!(sampler.min_filter, NEAREST | LINEAR);
    }
    Ok(Some(out))
}

pub fn read_material(material: &json::Material, root: &json::Root, job: &Job) -> Result<Material> {
    let texture = |used: &Option<json::TextureUse>| {
        used.as_ref().map_or(Ok(None), |used| read_texture(used, root, job))
    };
    let (pbr, extensions) = (&material.pbr_metallic_roughness, &material.extensions);
    let packed = texture(&pbr.metallic_roughness_texture)?;
    let mut out = Material {
        name: material.name.clone().unwrap_or_default(),
        unlit: extensions.unlit.is_some(),
        base_color: pbr.base_color_factor.into(),
        metallic: pbr.metallic_factor,
        roughness: pbr.roughness_factor,
        emissive: material.emissive_factor.into(),
        emissive_strength: extensions.emission.emissive_strength,
        specular: specular_strength(material, job),
        normal_scale: material.normal_texture.as_ref().map_or(1.0, |used| used.scale),
        occlusion_strength: material.occlusion_texture.as_ref().map_or(1.0, |used| used.strength),
        blend: Some(match material.alpha_mode.as_str() {
            "MASK" => Blend::Mask,
            "BLEND" => Blend::Alpha,
            _ => Blend::Opaque,
        }),
        alpha_cutoff: material.alpha_cutoff,
        double_sided: material.double_sided,
        base_color_texture: texture(&pbr.base_color_texture)?,
        emissive_texture: texture(&material.emissive_texture)?,
        normal_texture: texture(&material.normal_texture)?,
        occlusion_texture: texture(&material.occlusion_texture)?,
        roughness_texture: packed.clone().map(|packed| Texture { channel: Component::Green, ..packed }),
        metallic_texture: packed.map(|packed| Texture { channel: Component::Blue, ..packed }),
        custom: custom(&material.extras),
        ..Material::default()
    };
    if let Some(old) = &extensions.specular_glossiness {
        (out.base_color, out.base_color_texture) =
            (old.diffuse_factor.into(), texture(&old.diffuse_texture)?);
        (out.roughness, out.roughness_texture, out.metallic_texture) =
            (1.0 - old.glossiness_factor, None, None);
        out.specular_glossiness =
            Some((old.specular_factor.into(), texture(&old.specular_glossiness_texture)?));
    }
    if let Some(sheen) = extensions.sheen.as_ref().filter(|_| !out.unlit) {
        let map = texture(&sheen.sheen_color_texture)?;
        out.sheen = Some((sheen.sheen_color_factor.into(), map, sheen.sheen_roughness_factor));
    }
    // Glass that does not refract is nearer the truth than glass that hides what is behind it.
    if extensions.transmission.transmission_factor > 0.0 && out.blend == Some(Blend::Opaque) {
        out.base_color.w = 1.0 - 0.75 * extensions.transmission.transmission_factor.min(1.0);
        out.blend = Some(Blend::Alpha);
    }
    Ok(out)
}

/// The shader has one number for a non-metal's reflection, where 1 is that of an index of refraction of 1.5.
fn specular_strength(material: &json::Material, job: &Job) -> f32 {
    let (specular, ior) = (&material.extensions.specular, material.extensions.refraction.ior.max(0.0));
    let color = Vec3::from(specular.specular_color_factor);
    let is_grey = color.max_element() - color.min_element() < 0.01;
    let from_ior = if ior == 1.5 { 1.0 } else { ((ior - 1.0) / (ior + 1.0)).powi(2) / 0.04 };
    let strength = specular.specular_factor * if is_grey { color.x } else { luminance(color) } * from_ior;
    let lost = [
        (!is_grey, "a specular colour (KHR_materials_specular)"),
        (
            specular.specular_texture.is_some() || specular.specular_color_texture.is_some(),
            "a specular texture (KHR_materials_specular)",
        ),
        (from_ior > 1.25 && strength > 1.25, "a high index of refraction (KHR_materials_ior)"),
    ];
    for (_, what) in lost.into_iter().filter(|lost| lost.0) {
        let name = material.name.as_deref().unwrap_or_default();
        let cause = format!("the material {name:?} has {what}, which the standard shader does not draw");
        job.warn(unsupported(cause, "remove it, or give the slot a material of your own"));
    }
    strength.clamp(0.0, 1.0)
}
