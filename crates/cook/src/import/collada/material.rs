//! Material bindings, and the common profile's constant, Lambert, Phong and Blinn effects as metallic-roughness.

use std::collections::HashMap;

use glam::{Vec3, Vec4};
use maquette_core::color::luminance;
use maquette_format::{ProblemKind, Result};

use super::{
    Reader,
    fields::{Field, Output, color, scalar},
    geometry::Surface,
    texture::{Params, UvSets},
    xml::{Element, Query},
};
use crate::model::source::{Component, Material, Target, Texture};

/// The values of an effect that are read, each a colour, a number or a texture.
const VALUES: [&str; 6] = ["emission", "diffuse", "specular", "shininess", "transparent", "transparency"];

impl<'a> Reader<'a> {
    /// The material of each surface of an `<instance_geometry>` or `<instance_controller>`.
    pub(super) fn bind(
        &mut self,
        instance: Element<'a>,
        surfaces: &[Surface<'a>],
    ) -> Result<Vec<Option<usize>>> {
        let (file, common) = (self.file, instance.path(["bind_material", "technique_common"]));
        let bindings = common.into_iter().flat_map(|common| common.all("instance_material").rev());
        let bindings: HashMap<_, _> = bindings.map(|it| (it.attribute("symbol").unwrap_or(""), it)).collect();
        let mut materials = Vec::new();
        for surface in surfaces {
            let only = bindings.values().next().filter(|_| bindings.len() == 1 && surface.symbol.is_empty());
            let binding = bindings.get(surface.symbol).or(only).copied();
            let element = match binding {
                Some(binding) => file.follow(binding, "target", &["material"]),
                // Some exporters bind nothing, and use the material's id as the symbol.
                None => file.find(instance, surface.symbol, &["material"]),
            };
            let mut uv_sets = UvSets::new();
            for input in binding.into_iter().flat_map(|binding| binding.all("bind_vertex_input")) {
                file.spend(input, 16)?;
                let set = input.attribute("input_set").and_then(|set| set.parse().ok());
                let position =
                    surface.uv_sets.iter().position(|known| Some(*known) == set).filter(|at| *at > 0);
                uv_sets.extend(input.attribute("semantic").zip(position));
            }
            materials.push(element.map(|element| self.material(element, uv_sets)).transpose()?);
        }
        Ok(materials)
    }

    fn material(&mut self, element: Element<'a>, uv_sets: UvSets<'a>) -> Result<usize> {
        let key = (element.id(), uv_sets);
        if let Some(&index) = self.materials.get(&key) {
            return Ok(index);
        }
        let mut material =
            Material { name: element.title().into(), custom: self.custom(element)?.0, ..Material::default() };
        let instance = element.child("instance_effect").unwrap_or(element);
        if let Some(effect) = self.file.follow(instance, "url", &["effect"]) {
            self.effect(effect, instance, &key.1, &mut material)?;
        }
        self.scene.materials.push(material);
        Ok(*self.materials.entry(key).or_insert(self.scene.materials.len() - 1))
    }

    fn effect(
        &mut self,
        effect: Element<'a>,
        instance: Element<'a>,
        uv_sets: &UvSets,
        material: &mut Material,
    ) -> Result<()> {
        let file = self.file;
        file.spend(effect, effect.range().len())?;
        let is_model = |it: &Element| matches!(it.tag(), "constant" | "lambert" | "phong" | "blinn");
        let Some(model) =
            effect.path(["profile_COMMON", "technique"]).and_then(|it| it.elements().find(is_model))
        else {
            let what = format!("the shader of the material {:?}", material.name);
            file.unsupported(
                effect,
                what,
                "use a Lambert, Phong or Blinn material, or replace it in the level",
            );
            return Ok(());
        };
        let named = |tag: &'static str| effect.descendants().filter(move |it| it.tag() == tag);
        let declared = named("newparam").filter_map(|param| Some((param.attribute("sid")?, param)));
        let set = instance.all("setparam").filter_map(|param| Some((param.attribute("ref")?, param)));
        let params: Params = declared.chain(set).collect();

        let (mut fields, mut textures) = (Vec::new(), HashMap::new());
        for value in model.elements().chain(named("bump")) {
            let tag = value.tag();
            let held = value.child("param").and_then(|param| params.get(param.attribute("ref")?).copied());
            let is_number = |it: &Element| it.tag() == "color" || it.tag().starts_with("float");
            if let Some(texture) = value.child("texture") {
                if matches!(tag, "emission" | "diffuse" | "transparent" | "bump") {
                    textures.extend(
                        self.texture(texture, &params, uv_sets)?.map(|texture| (tag, (value, texture))),
                    );
                } else {
                    let what = format!("the {tag} texture of the material {:?}", material.name);
                    file.unsupported(value, what, "give it roughness and occlusion maps in a .material.toml");
                }
            } else if let Some(numbers) =
                held.unwrap_or(value).elements().find(is_number).filter(|_| VALUES.contains(&tag))
            {
                fields.push(Field { tag, ..Field::read(file, numbers, 0)? });
            }
        }

        // An unlit effect has no diffuse colour: what it emits is all that shows.
        material.unlit = model.tag() == "constant";
        let base = if material.unlit && model.child("diffuse").is_none() { "emission" } else { "diffuse" };
        let mut take = |tag| textures.remove(tag).map(|(_, texture)| texture);
        material.base_color_texture = take(base);
        material.emissive_texture = take("emission");
        let mode = Opacity::new(model.child("transparent").and_then(|it| it.attribute("opaque")));
        material.opacity_texture = take("transparent").map(|texture| mode.of_texture(texture));
        match textures.remove("bump") {
            Some((bump, texture)) if bump.attribute("bumptype") == Some("NORMALMAP") => {
                material.normal_texture = Some(texture)
            }
            other => material.bump_texture = other.map(|(_, texture)| texture),
        }

        // Exporters disagree on which way transparency counts, and nobody exports what cannot be seen.
        let is_inverted = mode.of_fields(&fields) <= 0.0;
        if is_inverted && material.opacity_texture.is_none() {
            let cause = format!("the material {:?} would be invisible, and is drawn opaque", material.name);
            file.warn(model, ProblemKind::Invalid, cause, "check its transparency");
        }
        let has_opacity = material.opacity_texture.is_none() && !is_inverted;
        let glow = if material.emissive_texture.is_some() { Vec4::ONE } else { Vec4::ZERO };
        let base_color = move |fields: &[Field]| {
            let alpha = if has_opacity { mode.of_fields(fields).clamp(0.0, 1.0) } else { 1.0 };
            color(fields, base).unwrap_or(Vec4::ONE).with_w(alpha)
        };
        let emissive =
            move |fields: &[Field]| color(fields, "emission").filter(|_| base != "emission").unwrap_or(glow);
        let is_shiny = matches!(model.tag(), "phong" | "blinn");
        let roughness = move |fields: &[Field]| {
            let specular = color(fields, "specular").map_or(Vec3::splat(f32::from(is_shiny)), Vec4::truncate);
            Vec4::splat(Material::phong_roughness(specular, scalar(fields, "shininess").unwrap_or(20.0)))
        };
        (material.base_color, material.emissive) = (base_color(&fields), emissive(&fields).truncate());
        material.roughness = roughness(&fields).x;
        material.double_sided = named("double_sided").any(|flag| matches!(&*flag.words(), "1" | "true"));
        for (name, value) in self.custom(effect)?.0.iter() {
            material.custom.insert(name, value.clone());
        }

        let param = |name: &'static str| move |material| Target::MaterialParam(material, name.into());
        let outputs = vec![
            Output::new(param("base_color"), 4, &["diffuse", "transparency"], base_color),
            Output::new(param("emissive"), 3, &["emission"], emissive),
            Output::new(param("roughness"), 1, &["shininess"], roughness),
        ];
        let animatable = self.animatables.add(fields, outputs);
        self.animatables.used_by(&[animatable], self.scene.materials.len());
        Ok(())
    }
}

/// How `<transparent>` and `<transparency>` make an alpha.
#[derive(Clone, Copy)]
struct Opacity {
    by_brightness: bool,
    zero_is_opaque: bool,
}

impl Opacity {
    fn new(mode: Option<&str>) -> Self {
        let mode = mode.unwrap_or("A_ONE");
        Self { by_brightness: mode.starts_with("RGB"), zero_is_opaque: mode.ends_with("ZERO") }
    }

    fn of_fields(self, fields: &[Field]) -> f32 {
        let filter = color(fields, "transparent").unwrap_or(Vec4::ONE);
        let amount = if self.by_brightness { luminance(filter.truncate()) } else { filter.w };
        let amount = amount * scalar(fields, "transparency").unwrap_or(1.0);
        if self.zero_is_opaque { 1.0 - amount } else { amount }
    }

    fn of_texture(self, texture: Texture) -> Texture {
        let channel = if self.by_brightness { Component::Green } else { Component::AlphaOrRed };
        Texture { channel, inverted: self.zero_is_opaque, ..texture }
    }
}
