//! Reads glTF 2.0, as `.gltf` or `.glb`.

mod animations;
mod compression;
mod data;
mod json;
mod materials;
mod meshes;
mod nodes;
mod whole_numbers;

use maquette_format::{Named, Problem, Result, Value};

use self::data::Data;
use super::unsupported;
use crate::{
    Job,
    model::{
        check::{check_name, exists, label},
        damaged,
        find::Finder,
        source::Scene,
    },
};

const SUPPORTED_EXTENSIONS: &[&str] = &[
    "EXT_mesh_gpu_instancing",
    "EXT_meshopt_compression",
    "EXT_texture_webp",
    "KHR_animation_pointer",
    "KHR_draco_mesh_compression",
    "KHR_lights_punctual",
    "KHR_materials_emissive_strength",
    "KHR_materials_ior",
    "KHR_materials_pbrSpecularGlossiness",
    "KHR_materials_specular",
    "KHR_materials_unlit",
    "KHR_mesh_quantization",
    "KHR_meshopt_compression",
    "KHR_texture_transform",
];

pub fn read(bytes: &[u8], job: &Job) -> Result<Scene> {
    let (text, binary) = data::split_container(bytes)?;
    let root = parse(text, !bytes.starts_with(b"glTF"))?;
    check_extensions(&root, job)?;
    let data = Data::new(&root, binary, bytes.len(), Finder::new(job));

    let meshes = each("mesh", &root.meshes, |mesh| &mesh.name, |mesh| meshes::read(mesh, &data, job))?;
    let (meshes, mesh_materials): (_, Vec<_>) = meshes.into_iter().unzip();
    let mut scene = Scene {
        v_runs_up: false,
        morphs_bend_normals: false,
        meshes,
        images: each(
            "image",
            &root.images,
            |image| &image.name,
            |image| materials::read_image(image, &data),
        )?,
        materials: each(
            "material",
            &root.materials,
            |it| &it.name,
            |it| materials::read_material(it, &root, job),
        )?,
        ..Scene::default()
    };
    let placed = nodes::read(&mut scene, &mesh_materials, &data, job)?;
    scene.clips = each(
        "clip",
        &root.animations,
        |clip| &clip.name,
        |clip| animations::read(clip, &placed, &data, job),
    )?;
    Ok(scene)
}

fn parse(text: &[u8], has_lines: bool) -> Result<json::Root> {
    // Exporters in some locales write names that are not UTF-8.
    let text = String::from_utf8_lossy(text);
    let version_problem =
        |asset: &json::Asset| match asset.version.as_str() {
            "" => Some(damaged("it is not glTF: it has no asset version")),
            version if !version.starts_with('2') => Some(wrong_version(version)),
            _ => asset.min_version.as_ref().filter(|least| *least != "2.0").map(|least| {
                unsupported(format!("it needs a reader of glTF {least}"), "export it as glTF 2.0")
            }),
        };
    let parsed = serde_json::from_str::<json::Root>(&text).or_else(|error| match error.is_data() {
        true => parse_leniently(&text),
        false => Err(error),
    });
    let error = match parsed {
        Ok(root) => return version_problem(&root.asset).map_or(Ok(root), Err),
        Err(error) => error,
    };
    // Version 1 has other types in the same places.
    let stated =
        serde_json::from_str::<json::Versioned>(&text).ok().filter(|file| !file.asset.version.is_empty());
    if let Some(problem) = stated.and_then(|file| version_problem(&file.asset)) {
        return Err(problem);
    }
    let message = error.to_string();
    let problem = match message.rsplit_once(" at line ") {
        _ if error.is_eof() => damaged("it is cut short: its JSON ends early"),
        Some((cause, _)) if has_lines => damaged(format!("it is not valid glTF: {cause}")),
        _ => damaged(format!("it is not valid glTF: {message}")),
    };
    Err(if has_lines {
        problem.at(error.line().max(1) as u32, error.column().max(1) as u32)
    } else {
        problem
    })
}

/// glTF lets an object repeat a key, and the last counts. serde does that only for JSON of no set shape.
fn parse_leniently(text: &str) -> serde_json::Result<json::Root> {
    let text = whole_numbers::plainly(text);
    serde_json::from_str(&text).or_else(|error| match error.to_string().starts_with("duplicate field") {
        true => serde_json::from_value(serde_json::from_str(&text)?),
        false => Err(error),
    })
}

fn wrong_version(version: &str) -> Problem {
    unsupported(format!("it is glTF {version}, and only glTF 2 is read"), "export it as glTF 2.0")
}

fn check_extensions(root: &json::Root, job: &Job) -> Result<()> {
    let is_unknown = |name: &&String| !SUPPORTED_EXTENSIONS.contains(&name.as_str());
    if let Some(name) = root.extensions_required.iter().find(is_unknown) {
        return Err(unsupported(
            format!("it requires the extension {name}, which is not supported"),
            "export it without that",
        ));
    }
    for name in root.extensions_used.iter().filter(is_unknown) {
        let (outcome, fix) = match name.as_str() {
            "KHR_materials_transmission" => {
                ("it is drawn as plain transparency", "use alpha blending to choose how much")
            }
            "KHR_materials_sheen" => ("it is drawn as plain colour", "put the colour in the base colour"),
            "KHR_materials_variants" => {
                ("the default materials are used", "replace a slot by `FILE#material/NAME` to pick another")
            }
            _ => ("it is ignored", "export the file without it"),
        };
        job.warn(unsupported(format!("the extension {name} is not supported; {outcome}"), fix));
    }
    Ok(())
}

/// Reads each item, and names it in any problem.
fn each<T, U>(
    kind: &str,
    items: &[T],
    name: fn(&T) -> &Option<String>,
    read: impl Fn(&T) -> Result<U>,
) -> Result<Vec<U>> {
    let read = |(index, item)| {
        let name = name(item).as_deref().unwrap_or_default();
        check_name(kind, name, index)?;
        read(item).map_err(|problem| problem.within(label(kind, name, index)))
    };
    items.iter().enumerate().map(read).collect()
}

fn get<'a, T>(kind: &str, items: &'a [T], index: usize) -> Result<&'a T> {
    if index == json::MISSING {
        return Err(damaged(format!("it names no {kind}, and must")));
    }
    exists(kind, index, items.len()).map(|()| &items[index])
}

/// An object's `extras` as custom properties.
fn custom(extras: &Value) -> Named<Value> {
    match extras {
        Value::Nil => Named::new(),
        Value::Table(fields) => fields.clone(),
        other => [("extras", other.clone())].into_iter().collect(),
    }
}
