//! Cooks a model file. An importer fills a [`source::Scene`]; this back end, the same for every format, checks it,
//! converts it to metres and Y-up, and emits the model and its meshes, materials, images, skeleton and clips.

pub(crate) mod check;
mod clips;
pub(crate) mod find;
mod folds;
mod helpers;
mod images;
mod lod;
mod materials;
mod meshes;
mod names;
mod pixels;
mod shading;
mod sheen;
mod slots;
pub mod source;
mod space;
mod triangulate;
mod vertices;
mod weld;

use maquette_format::{
    AssetName, Camera, Cooked, Joint, Light, MaterialSlot, Model, ModelNode, ModelPart, Named, Problem,
    ProblemKind, Result, Skeleton, Value, limits, property::Property,
};

use self::{meshes::Meshes, slots::Slots, source::Scene, space::Space};
use crate::Job;

/// In lower case.
pub const EXTENSIONS: &[&str] = &["gltf", "glb", "fbx", "obj", "dae"];

/// Meshes placed by all the nodes of one file.
const MOST_PLACED_PARTS: usize = 1 << 23;

/// Emits the model under the job's name, and its parts under names that start with that.
pub fn cook(job: &Job) -> Result<()> {
    crate::import::read(job)
        .and_then(|scene| cook_scene(scene, job))
        .map_err(|problem| problem.in_file(&job.name))
}

/// A fault that only a broken exporter or a damaged file can have.
pub(crate) fn damaged(cause: impl Into<String>) -> Problem {
    Problem::invalid(
        cause,
        "export the file again from its tool; if it was copied or downloaded, do that again",
    )
}

pub(crate) fn within_limit(what: &str, count: usize, limit: usize) -> Result<()> {
    if count <= limit {
        return Ok(());
    }
    let cause = format!("it has {count} {what}, and the limit is {limit}");
    Err(Problem::new(ProblemKind::Limit, cause, "split it or simplify it"))
}

fn cook_scene(mut scene: Scene, job: &Job) -> Result<()> {
    check::check(&scene)?;
    let instances = scene.nodes.iter().flat_map(|node| &node.meshes);
    let placed = instances.map(|instance| &scene.meshes[instance.mesh]).map(|mesh| mesh.primitives.len());
    within_limit("placed meshes", placed.sum(), MOST_PLACED_PARTS)?;
    helpers::add_helpers(&mut scene, job);
    slots::fill_materials(&mut scene);

    let order = check::parents_first(&scene.nodes)?;
    folds::turn_folding_quads(&mut scene, &order);

    let scene = &scene;
    let space = Space::new(scene, &order, job.settings);
    let node_names = names::unique(scene.nodes.iter().map(|node| node.name.as_str()), "node");
    let (slots, mut meshes) = (Slots::new(scene, job), Meshes::plan(scene, &space, &job.name));
    let mut places = vec![0; order.len()];
    order.iter().zip(0..).for_each(|(&node, place)| places[node] = place);

    let mut model = Model::default();
    for &index in &order {
        let node = &scene.nodes[index];
        let mut cooked = ModelNode {
            name: node_names[index].clone(),
            parent: node.parent.map(|parent| places[parent]),
            transform: space.conversion(index).transform(node),
            camera: node.camera.as_ref().map(|camera| cook_camera(camera, space.root.scale)),
            light: node.light.as_ref().map(|light| cook_light(light, space.root.scale)),
            custom: custom_properties(scene, node, job),
            ..ModelNode::default()
        };
        for instance in &node.meshes {
            let (parts, skin) = meshes.place(index, instance, &places);
            let part =
                |&(primitive, mesh)| ModelPart { mesh, slot: slots.find(scene, node, instance, primitive) };
            cooked.parts.extend(parts.iter().map(part));
            cooked.skin = skin;
            cooked.morph_weights.clone_from(&instance.morph_weights);
            cooked.morph_weights.resize(meshes.morph_names[instance.mesh].len(), 0.0);
        }
        model.nodes.push(cooked);
    }

    let (cooked_meshes, materials) = rayon::join(|| meshes.cook(job), || materials::cook(scene, job));
    cooked_meshes?;
    let (materials, images) = materials?;
    let slot = |slot: &slots::Slot| MaterialSlot {
        name: slot.name.clone(),
        material: materials[slot.material].clone(),
        replacement: slot.replacement.clone(),
    };
    (model.slots, model.images) = (slots.list.iter().map(slot).collect(), images);

    let targets = clips::Targets {
        scene,
        space: &space,
        node_names: &node_names,
        morph_names: &meshes.morph_names,
        slots: &slots,
    };
    let clip_names =
        names::unique_parts(scene.clips.iter().map(|clip| clip.name.as_deref().unwrap_or("")), "clip");
    for (clip, name) in scene.clips.iter().zip(clip_names) {
        let name = job.name.with_part("clip", &name);
        emit_converted(job, &name, &targets.cook(clip, job))?;
        model.clips.push(name);
    }
    if !meshes.skins.is_empty() || !model.clips.is_empty() {
        let joint =
            |node: &ModelNode| Joint { name: node.name.clone(), parent: node.parent, rest: node.transform };
        let name = job.name.with_part("skeleton", "skeleton");
        emit_converted(
            job,
            &name,
            &Skeleton { joints: model.nodes.iter().map(joint).collect(), skins: meshes.skins },
        )?;
        model.skeleton = Some(name);
    }
    model.meshes = meshes.names;
    emit_converted(job, &job.name, &model)
}

/// For assets whose numbers were finite in the file, and may have overflowed in the change of units.
fn emit_converted<T: Cooked>(job: &Job, name: &AssetName, asset: &T) -> Result<()> {
    job.emit(name, asset).map_err(|problem| match problem.kind() {
        ProblemKind::Invalid => damaged(format!("a number in its {} is too large to convert", T::KIND)),
        _ => problem,
    })
}

fn cook_camera(camera: &Camera, metres: f32) -> Camera {
    let length = |length: f32| (length * metres).clamp(1e-5, f32::MAX);
    let lens = camera.clone().fov(camera.fov.clamp(0.02, 179.0)).priority(-1.0);
    lens.near(length(camera.near)).far(length(camera.far)).height(length(camera.height.abs()))
}

fn cook_light(light: &Light, metres: f32) -> Light {
    let outer = light.outer_angle.clamp(0.0, 90.0);
    let mut cooked = light.clone().outer_angle(outer).inner_angle(light.inner_angle.clamp(0.0, outer));
    cooked.range = light.range.map(|range| range * metres).filter(|range| range.is_normal() && *range > 0.0);
    cooked.color(light.color.max(glam::Vec3::ZERO)).intensity(light.intensity.max(0.0))
}

/// A node's own properties, then those of its meshes that it does not set.
fn custom_properties(scene: &Scene, node: &source::Node, job: &Job) -> Named<Value> {
    let of_meshes = node.meshes.iter().flat_map(|instance| scene.meshes[instance.mesh].custom.iter());
    let (mut seen, mut kept) = (std::collections::HashSet::new(), Vec::new());
    for (name, value) in node.custom.iter().chain(of_meshes).filter(|(name, _)| seen.insert(*name)) {
        let fault = if kept.len() == limits::TABLE_ENTRIES {
            within_limit("custom properties", kept.len() + 1, limits::TABLE_ENTRIES)
        } else {
            value.check().map_err(|misfit| {
                Problem::from(misfit).within(format!("its custom property {name:?} is left out"))
            })
        };
        match fault {
            Ok(()) => kept.push((name, value.clone())),
            Err(problem) => job.warn(problem.within(format!("node {:?}", node.name))),
        }
    }
    kept.into_iter().collect()
}
