//! FBX's materials: Lambert, Phong, and the tools' own physical ones, which ufbx maps to common names.

use std::collections::HashMap;

use glam::{Mat2, Vec3, Vec3Swizzles, Vec4Swizzles};
use maquette_format::Wrap;
use ufbx::{MaterialMap, ShaderType};

use super::{custom, unsupported, vec4};
use crate::{Job, model::source::*};

struct Reader<'a> {
    images: &'a mut Vec<Image>,
    /// By the file's index in ufbx's list.
    image_indices: HashMap<u32, usize>,
    /// The meshes that use each material.
    users: HashMap<u32, Vec<&'a ufbx::Mesh>>,
    job: &'a Job<'a>,
}

/// The scene's materials are in the order of the file's.
pub fn read(file: &ufbx::Scene, scene: &mut Scene, job: &Job) {
    let mut reader =
        Reader { images: &mut scene.images, image_indices: HashMap::new(), users: HashMap::new(), job };
    for node in &file.nodes {
        for material in &node.materials {
            reader.users.entry(material.element.typed_id).or_default().extend(node.mesh.as_deref());
        }
    }
    scene.materials = file.materials.iter().map(|material| reader.material(file, material)).collect();
}

fn number(map: &MaterialMap, default: f32) -> f32 {
    if map.has_value { map.value_vec4.x as f32 } else { default }
}

fn color(map: &MaterialMap, default: Vec3) -> Vec3 {
    match map.value_components {
        _ if !map.has_value => default,
        1 => Vec3::splat(map.value_vec4.x as f32),
        _ => vec4(map.value_vec4).xyz(),
    }
}

/// Tools disagree on how Lambert and Phong materials state it.
fn classic_opacity(material: &ufbx::Material) -> f32 {
    let own = |name: &str| material.element.props.props.iter().find(|property| property.name == name);
    if let Some(opacity) = own("Opacity") {
        return opacity.value_vec4.x as f32;
    }
    let maps = &material.fbx;
    1.0 - number(&maps.transparency_factor, 0.0) * color(&maps.transparency_color, Vec3::ZERO).element_sum()
        / 3.0
}

impl Reader<'_> {
    fn material(&mut self, file: &ufbx::Scene, material: &ufbx::Material) -> Material {
        let (pbr, classic, features) = (&material.pbr, &material.fbx, &material.features);
        let mut used = Vec::new();
        let mut first = |maps: &[&MaterialMap]| {
            let texture = maps.iter().find_map(|map| map.texture.as_ref().filter(|_| map.texture_enabled))?;
            used.push(texture.element.typed_id);
            self.texture(file, material, texture)
        };
        let inverse = |texture: Texture| Texture { inverted: true, ..texture };
        let is_classic = matches!(
            material.shader_type,
            ShaderType::Unknown | ShaderType::FbxLambert | ShaderType::FbxPhong
        );
        let is_blender = material.shader_type == ShaderType::BlenderPhong;
        let mut out = Material {
            name: material.element.name.to_string(),
            unlit: features.unlit.enabled,
            double_sided: features.double_sided.enabled,
            base_color_texture: first(&[&pbr.base_color, &classic.diffuse_color]),
            emissive_texture: first(&[&pbr.emission_color, &classic.emission_color]),
            normal_texture: first(&[&pbr.normal_map]).filter(|_| is_blender),
            // Several tools export height maps and normal maps under either name.
            bump_texture: first(&[&pbr.normal_map, &classic.normal_map, &classic.bump]),
            opacity_texture: first(&[
                &pbr.opacity,
                &classic.transparency_color,
                &classic.transparency_factor,
            ])
            .map(|texture| Texture { channel: Component::AlphaOrRed, ..texture }),
            roughness_texture: match first(&[&pbr.roughness]) {
                Some(shininess) if is_classic => Some(inverse(shininess)),
                roughness => roughness.or_else(|| first(&[&pbr.glossiness]).map(inverse)),
            },
            metallic_texture: first(&[&pbr.metalness]),
            occlusion_texture: first(&[&pbr.ambient_occlusion]),
            custom: custom(&material.element),
            ..Material::default()
        };

        // A texture takes the place of its value; it does not multiply it.
        let unless =
            |texture: &Option<Texture>, value: Vec3| if texture.is_some() { Vec3::ONE } else { value };
        let base = color(&pbr.base_color, color(&classic.diffuse_color, Vec3::splat(0.8)));
        let factor = if is_classic || is_blender { 1.0 } else { number(&pbr.base_factor, 1.0) };
        let opacity = if is_classic || is_blender {
            classic_opacity(material)
        } else {
            color(&pbr.opacity, Vec3::ONE).max_element()
                * (1.0 - 0.75 * number(&pbr.transmission_factor, 0.0))
        };
        // Some exporters write full transparency by mistake; nobody models a thing that cannot be seen.
        let opacity = if opacity <= 0.0 || out.opacity_texture.is_some() { 1.0 } else { opacity.min(1.0) };
        out.base_color = (unless(&out.base_color_texture, base) * factor).extend(opacity);
        out.emissive = unless(&out.emissive_texture, color(&pbr.emission_color, Vec3::ZERO));
        out.emissive *=
            number(&pbr.emission_factor, 1.0).max(if out.emissive_texture.is_some() { 1.0 } else { 0.0 });
        out.metallic = if out.metallic_texture.is_some() { 1.0 } else { number(&pbr.metalness, 0.0) };
        out.roughness = if out.roughness_texture.is_some() {
            1.0
        } else if is_classic {
            let highlight =
                color(&classic.specular_color, Vec3::ZERO) * number(&classic.specular_factor, 1.0);
            let is_shiny = material.shader_type != ShaderType::FbxLambert;
            Material::phong_roughness(
                highlight * f32::from(is_shiny),
                number(&classic.specular_exponent, 20.0),
            )
        } else {
            number(&pbr.roughness, out.roughness)
        };
        if material.shader_type == ShaderType::E3DsMaxPbrSpecGloss {
            out.specular_glossiness = Some((color(&pbr.specular_color, Vec3::splat(0.04)), None));
        }

        let is_used = |texture: &ufbx::Texture| {
            used.contains(&texture.element.typed_id) || texture.file_textures.is_empty()
        };
        for unused in material.textures.iter().filter(|link| !is_used(&link.texture)) {
            let cause = format!(
                "not supported: the {} map of the material {:?} is left out",
                unused.material_prop, out.name
            );
            self.job.warn(unsupported(cause, "remove it, or give the slot a material of your own"));
        }
        out
    }

    fn texture(
        &mut self,
        file: &ufbx::Scene,
        material: &ufbx::Material,
        texture: &ufbx::Texture,
    ) -> Option<Texture> {
        if texture.file_textures.len() != 1 {
            let outcome =
                if texture.file_textures.is_empty() { "is left out" } else { "shows only its first image" };
            let cause = format!(
                "not supported: the layered or procedural texture {:?} {outcome}",
                &*texture.element.name
            );
            self.job.warn(unsupported(cause, "bake it to one image"));
        }
        let texture = texture
            .file_textures
            .first()
            .filter(|texture| texture.has_file || !texture.content.is_empty())?;
        let key = if texture.has_file { texture.file_index } else { !texture.element.typed_id };
        let image = *self.image_indices.entry(key).or_insert_with(|| {
            // Of several textures that show one embedded file, only one need hold its bytes.
            let shared =
                file.texture_files.get(texture.file_index as usize).map_or(&[][..], |shared| &shared.content);
            let content = [&texture.content[..], shared].into_iter().find(|bytes| !bytes.is_empty());
            let paths = [&texture.relative_filename, &texture.absolute_filename]
                .into_iter()
                .filter(|path| !path.is_empty());
            let paths = paths.map(|path| path.to_string()).collect();
            self.images.push(Image { name: String::new(), embedded: content.map(Into::into), paths });
            self.images.len() - 1
        });
        let mut users = self.users.get(&material.element.typed_id).into_iter().flatten();
        let uv_set = users.find_map(|mesh| mesh.uv_sets.iter().position(|set| *set.name == *texture.uv_set));
        let wrap = [texture.wrap_u, texture.wrap_v]
            .map(|mode| if mode == ufbx::WrapMode::Clamp { Wrap::Clamp } else { Wrap::Repeat });
        let mut out = Texture { uv_set: uv_set.unwrap_or(0), wrap, ..Texture::new(image) };
        if texture.has_uv_transform {
            let mut parts = super::transform(&texture.uv_transform);
            // Blender writes how the image lies on the surface; other tools write how the UVs are changed.
            if super::is_from_blender(file) && parts.scale.recip().is_finite() {
                (parts.rotation, parts.scale) = (parts.rotation.inverse(), parts.scale.recip());
            }
            let place = parts.to_affine();
            (out.matrix, out.offset) =
                (Mat2::from_cols(place.x_axis.xy(), place.y_axis.xy()), place.translation.xy());
        }
        Some(out)
    }
}
