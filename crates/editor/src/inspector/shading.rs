//! The parameters and textures that shaders ask for, and where each gets its value while it is not set.

use std::{collections::BTreeSet, rc::Rc};

use maquette_assets::Assets;
use maquette_core::Handle;
use maquette_format::{
    AssetName, Material, Param, Scalar, Shader, Texture, Value, builtin, property::Property,
};
use maquette_scene::{Node, Scene};

use crate::{
    Studio,
    form::{self, Context, Offer, Shape, Spec, Supplier},
};

/// Nodes below the selected one whose materials are looked at, nearest first.
const MOST_NODES: usize = 5_000;
/// Different materials among them.
const MOST_MATERIALS: usize = 100;
/// The built-in shaders' parameters that are fractions.
const FRACTIONS: [&str; 5] = ["metallic", "roughness", "specular", "alpha_cutoff", "occlusion_strength"];
/// Their parameters that are in view before they are set.
const MAIN: [&str; 7] = [
    "base_color",
    "metallic",
    "roughness",
    "emissive",
    "emissive_strength",
    "base_color_texture",
    "normal_texture",
];

/// The materials that a node is drawn with, each as a material and those that replace it.
fn stacks_of(node: Handle<Node>, scene: &Scene) -> Vec<Vec<AssetName>> {
    let Some(desc) = scene.desc(node) else { return Vec::new() };
    let mut stacks = Vec::from_iter(
        desc.camera.iter().flat_map(|camera| &camera.post).map(|post| vec![post.name().clone()]),
    );
    stacks.extend(desc.particles.iter().map(|particles| {
        [particles.base_material().into()]
            .into_iter()
            .chain(particles.material.iter().map(|it| it.name().clone()))
            .collect()
    }));
    let model = scene.model(node).map(|model| model.get());
    let own = desc.mesh.as_ref().map(|_| builtin::STANDARD).or(desc.voxels.as_ref().map(|_| builtin::BLOCKS));
    if own.is_none() && model.is_none() {
        return stacks;
    }
    let mut upwards = std::iter::successors(Some(node), |&node| scene.parent(node));
    if let Some(material) = upwards.find_map(|node| scene.desc(node)?.material.as_ref()) {
        stacks.push(vec![material.name().clone()]);
        return stacks;
    }
    stacks.extend(own.map(|name| vec![name.into()]));
    stacks.extend(model.iter().flat_map(|model| &model.slots).map(|slot| {
        let replacements = slot.replacement.iter().chain(desc.materials.get(&slot.name).map(|it| it.name()));
        [&slot.material].into_iter().chain(replacements).cloned().collect()
    }));
    stacks
}

pub fn materials_below(node: Handle<Node>, scene: &mut Scene) -> Vec<Material> {
    // An object of a model is drawn with the slots of the node that holds the model.
    let (mut nodes, mut done) = (Vec::from_iter([node].into_iter().chain(scene.model_holder(node))), 0);
    nodes.dedup();
    while done < nodes.len() && nodes.len() < MOST_NODES {
        nodes.extend(scene.children(nodes[done]).take(MOST_NODES - nodes.len()));
        done += 1;
    }
    let mut seen = BTreeSet::new();
    let stacks = Vec::from_iter(
        nodes.iter().flat_map(|&node| stacks_of(node, scene)).filter(|it| seen.insert(it.clone())),
    );
    let merged = |stack: Vec<AssetName>| {
        let layers = stack.into_iter().filter_map(|name| scene.assets().load::<Material>(name).ok());
        layers.fold(Material::new(), |old, new| new.get().over(&old))
    };
    stacks.into_iter().take(MOST_MATERIALS).map(merged).collect()
}

/// Adds what the material's shader asks for. `supplied` gives the value that a name has from elsewhere.
fn offer(
    context: &mut Context,
    (material, assets): (&Material, &mut Assets),
    written: &Value,
    supplied: &mut dyn FnMut(&str) -> Option<Param>,
) {
    let Ok(asset) =
        assets.load::<Shader>(material.shader.clone().unwrap_or_else(|| builtin::STANDARD.into()))
    else {
        return;
    };
    let (shader, is_built_in) = (asset.get(), AssetName::new(asset.name()).is_builtin());
    let mut add = |map: &str, mut spec: Spec| {
        let offers = context.offers.entry(map.into()).or_default();
        if offers.iter().all(|offer| offer.spec.name != spec.name) {
            let value = supplied(&spec.name);
            let is_minor = is_built_in && !MAIN.contains(&&*spec.name);
            spec.default = value.map_or(spec.default, |value| value.to_value());
            spec.help = format!("The shader {} asks for it.", asset.name());
            offers.push(Offer { spec: Rc::new(spec), is_minor });
        }
    };
    for param in &shader.params {
        let default = Param::from_numbers(&param.default).map(|it| it.to_value()).unwrap_or_default();
        let shape = match (param.scalar, param.default.len()) {
            (Scalar::Bool, 1) => Shape::Bool,
            (_, count) => form::shape_of_numbers(&param.name, count),
        };
        let mut spec =
            Spec { is_whole: param.scalar != Scalar::F32, ..Spec::new(&param.name, shape, default) };
        if is_built_in && FRACTIONS.contains(&&*param.name) {
            spec.range = 0.0..=1.0;
        }
        add("params", spec);
    }
    for name in &shader.textures {
        let is_among_params = written.get("params").is_some_and(|params| params.get(name).is_some());
        add(
            if is_among_params { "params" } else { "textures" },
            Spec::of_type(name, &Texture::kind(), Value::Nil),
        );
    }
    context.offers.entry("params".into()).or_default();
}

pub fn supplier(node: Handle<Node>, studio: &mut Studio) -> Option<Supplier> {
    let id = studio.stage.id_of(node)?;
    Some(Supplier { label: studio.files.level().label(&id).into(), id })
}

/// Offers what the shaders of these materials ask for, with the materials' values.
pub fn offer_to_node(context: &mut Context, written: &Value, materials: &[Material], assets: &mut Assets) {
    for material in materials {
        let mut own = |name: &str| {
            material.textures.get(name).cloned().map(Param::from).or(material.params.get(name).cloned())
        };
        offer(context, (material, assets), written, &mut own);
    }
}

/// Gives each offer the value of the nearest ancestor of `node` that sets it.
pub fn name_suppliers(context: &mut Context, node: Handle<Node>, studio: &mut Studio) {
    let Some(parent) = studio.stage.scene().parent(node) else { return };
    for map in ["params", "textures"] {
        for offer in context.offers.get_mut(map).into_iter().flatten() {
            if let Some((value, above)) = studio.stage.scene().param(parent, &offer.spec.name) {
                (Rc::make_mut(&mut offer.spec).default, offer.is_minor) = (value.to_value(), false);
                let path = format!("{map}.{}", offer.spec.name);
                context.suppliers.extend(supplier(above, studio).map(|it| (path, it)));
            }
        }
    }
}

pub fn offer_to_material(context: &mut Context, written: &Value, material: &Material, assets: &mut Assets) {
    offer(context, (material, assets), written, &mut |_| None);
}
