//! glTF's animations, with KHR_animation_pointer.

use maquette_format::{Interpolation, Result};

use super::{data::Data, get, json, nodes::Placed, unsupported};
use crate::{
    Job,
    model::{damaged, source::*},
};

pub fn read(animation: &json::Animation, placed: &Placed, data: &Data, job: &Job) -> Result<Clip> {
    let mut clip = Clip { name: animation.name.clone(), ..Clip::default() };
    for channel in &animation.channels {
        let keys = get("sampler", &animation.samplers, channel.sampler)?;
        let (times, mut values) = (data.floats(keys.input)?.0, data.floats(keys.output)?.0.to_vec());
        data.spend(values.len())?;
        clip.duration = clip.duration.max(times.last().copied().unwrap_or(0.0));
        let interpolation = match keys.interpolation.as_str() {
            "" | "LINEAR" => Interpolation::Linear,
            "STEP" => Interpolation::Step,
            "CUBICSPLINE" => Interpolation::Cubic,
            other => return Err(damaged(format!("{other:?} is no interpolation"))),
        };
        let pointer = match channel.target.node {
            Some(node) if channel.target.path != "pointer" => {
                format!("/nodes/{node}/{}", channel.target.path)
            }
            _ => channel.target.extensions.pointer.pointer.clone(),
        };
        let Some(targets) = targets(&pointer, &mut values, data.root, placed)? else {
            let cause = format!("a clip animates {pointer:?}, which is not supported and stays still");
            job.warn(unsupported(cause, "set it from game code"));
            continue;
        };
        data.spend(targets.len().saturating_mul(times.len() + values.len() + size_of::<Curve>() / 4))?;
        let curve = |target| Curve { target, interpolation, times: times.to_vec(), values: values.clone() };
        clip.curves.extend(targets.into_iter().map(curve));
    }
    Ok(clip)
}

/// What a JSON pointer drives, with `values` converted to suit; `None` if the engine has no such thing.
fn targets(
    pointer: &str,
    values: &mut Vec<f32>,
    root: &json::Root,
    placed: &Placed,
) -> Result<Option<Vec<Target>>> {
    let pointer = pointer.strip_prefix("/extensions/KHR_lights_punctual").unwrap_or(pointer);
    let mut steps = pointer.splitn(4, '/').skip(1);
    let (Some(list), Some(Ok(index)), Some(path)) =
        (steps.next(), steps.next().map(str::parse::<usize>), steps.next())
    else {
        return Ok(None);
    };
    let degrees = 1f32.to_degrees();
    let (property, factor) = match (list, path) {
        ("nodes", _) => return get("node", &root.nodes, index).map(|_| node_targets(index, path, placed)),
        ("materials", _) => {
            let param = material_param(get("material", &root.materials, index)?, path, values);
            return Ok(param.map(|param| vec![Target::MaterialParam(index, param)]));
        }
        ("cameras", "perspective/yfov") => ("camera.fov", degrees),
        ("cameras", "perspective/znear" | "orthographic/znear") => ("camera.near", 1.0),
        ("cameras", "orthographic/zfar") => ("camera.far", 1.0),
        ("cameras", "orthographic/ymag") => ("camera.height", 2.0),
        ("lights", "color") => ("light.color", 1.0),
        ("lights", "intensity") => ("light.intensity", 1.0),
        ("lights", "range") => ("light.range", 1.0),
        ("lights", "spot/innerConeAngle") => ("light.inner_angle", degrees),
        ("lights", "spot/outerConeAngle") => ("light.outer_angle", degrees),
        _ => return Ok(None),
    };
    values.iter_mut().for_each(|value| *value *= factor);
    let list = if list == "cameras" { "cameras" } else { "lights" };
    let holders = placed.optics_holders.get(&(list, index)).into_iter().flatten();
    Ok(Some(holders.map(|&node| Target::Property(node, property.into())).collect()))
}

fn node_targets(node: usize, path: &str, placed: &Placed) -> Option<Vec<Target>> {
    let (own, holders) = (placed.nodes[node].into_iter(), placed.mesh_holders[node].clone());
    Some(match path.split_once('/').unwrap_or((path, "")) {
        ("translation", "") => own.map(Target::Position).collect(),
        ("rotation", "") => own.map(Target::Rotation).collect(),
        ("scale", "") => own.map(Target::Scale).collect(),
        ("weights", "") => holders.map(Target::Morphs).collect(),
        ("weights", target) => {
            let target = target.parse().ok()?;
            holders.map(|holder| Target::Morph(holder, target)).collect()
        }
        ("extras", name) if !name.is_empty() && !name.contains('/') => {
            own.map(|node| Target::Param(node, name.into())).collect()
        }
        _ => return None,
    })
}

fn material_param(material: &json::Material, path: &str, values: &mut Vec<f32>) -> Option<String> {
    let (pbr, path) =
        (&material.pbr_metallic_roughness, path.strip_prefix("pbrMetallicRoughness/").unwrap_or(path));
    if let Some((texture, part)) = path.split_once("Texture/extensions/KHR_texture_transform/") {
        let (name, used) = match texture {
            "baseColor" => ("base_color", &pbr.base_color_texture),
            "metallicRoughness" => ("metallic_roughness", &pbr.metallic_roughness_texture),
            "normal" => ("normal", &material.normal_texture),
            "occlusion" => ("occlusion", &material.occlusion_texture),
            "emissive" => ("emissive", &material.emissive_texture),
            _ => return None,
        };
        if part == "scale" {
            let transform = &used.as_ref()?.extensions.transform;
            *values = values
                .as_chunks()
                .0
                .iter()
                .flat_map(|&scale| transform.matrix(scale).to_cols_array())
                .collect();
            return Some(format!("{name}_matrix"));
        }
        return (part == "offset").then(|| format!("{name}_offset"));
    }
    let name = match path {
        "baseColorFactor" => "base_color",
        "metallicFactor" => "metallic",
        "roughnessFactor" => "roughness",
        "emissiveFactor" => "emissive",
        "alphaCutoff" => "alpha_cutoff",
        "normalTexture/scale" => "normal_scale",
        "occlusionTexture/strength" => "occlusion_strength",
        "extensions/KHR_materials_emissive_strength/emissiveStrength" => "emissive_strength",
        "extensions/KHR_materials_specular/specularFactor" => "specular",
        _ => return path.strip_prefix("extras/").map(maquette_format::shader_form::shader_name),
    };
    Some(name.into())
}
