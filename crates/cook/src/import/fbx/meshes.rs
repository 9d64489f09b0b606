//! FBX's meshes and line curves, with their skins and blend shapes.

use std::{
    collections::hash_map::{Entry, HashMap},
    sync::Arc,
};

use glam::Vec3;
use maquette_core::color::srgb_to_linear;
use maquette_format::{Problem, Result, limits};

use super::{
    custom, matrix,
    nodes::index_of,
    unsupported,
    user_data::{UserData, UserStream},
    vec3, vec4,
};
use crate::{
    Job,
    model::{check::exists, source::*, within_limit},
};

/// Numbers in all the blend shapes of one mesh: 2 GiB.
const MOST_OFFSETS: usize = 1 << 29;
/// What ufbx puts in place of an index that names no value.
const NO_INDEX: u32 = u32::MAX;

/// A mesh that is in the scene already, with the material slot of each of its primitives.
pub struct Known {
    instance: Instance,
    slots: Vec<usize>,
}

/// What a node draws. `known` is by ufbx's element ids.
pub fn instances(
    file: &ufbx::Scene,
    user_data: &UserData,
    node: &ufbx::Node,
    scene: &mut Scene,
    known: &mut HashMap<u32, Option<Known>>,
    job: &Job,
) -> Result<Vec<Instance>> {
    let mut instances = Vec::new();
    for element in &node.all_attribs {
        let entry = match known.entry(element.element_id) {
            Entry::Occupied(entry) => entry.into_mut(),
            Entry::Vacant(entry) => {
                let read = read(file, user_data, element, &node.element.name, scene, job);
                entry.insert(
                    read.map_err(|problem| problem.within(format!("mesh {:?}", &*node.element.name)))?,
                )
            }
        };
        let Some(Known { instance, slots }) = entry else { continue };
        let owner = node
            .parent
            .as_deref()
            .filter(|_| node.is_geometry_transform_helper && node.materials.is_empty())
            .unwrap_or(node);
        let materials = slots
            .iter()
            .map(|&slot| owner.materials.get(slot).map(|material| material.element.typed_id as usize));
        instances.push(Instance { materials: materials.collect(), ..instance.clone() });
    }
    Ok(instances)
}

/// Adds the element to the scene's meshes if it is a mesh or a line curve.
fn read(
    file: &ufbx::Scene,
    user_data: &UserData,
    element: &ufbx::Element,
    node_name: &str,
    scene: &mut Scene,
    job: &Job,
) -> Result<Option<Known>> {
    let mut instance = Instance { mesh: scene.meshes.len(), ..Instance::default() };
    // Most tools name only the object.
    let name = if element.name.is_empty() { node_name } else { &element.name }.into();
    let mut mesh = Mesh { name, custom: custom(element), ..Mesh::default() };
    let slots = if let Some(source) = ufbx::as_mesh(element) {
        let influences = read_skin(file, source, scene, &mut instance, job);
        let morphs = read_morphs(source, &mut mesh, &mut instance)?;
        read_primitives(
            file,
            source,
            &user_data.streams(source, job)?,
            Primitive { influences, morphs, ..Primitive::default() },
            &mut mesh,
            job,
        )
    } else if let Some(curve) = ufbx::as_line_curve(element) {
        mesh.primitives.push(read_lines(curve));
        vec![0]
    } else {
        return Ok(None);
    };
    scene.meshes.push(mesh);
    Ok(Some(Known { instance, slots }))
}

fn points(values: &[ufbx::Vec3]) -> Vec<f32> {
    values.iter().flat_map(|&value| vec3(value).to_array()).collect()
}

fn read_lines(curve: &ufbx::LineCurve) -> Primitive {
    let run = |segment: &ufbx::LineSegment| {
        curve.point_indices.iter().skip(segment.index_begin as usize).take(segment.num_indices as usize)
    };
    Primitive {
        shape: Shape::LineStrips(curve.segments.iter().map(|segment| run(segment).count() as u32).collect()),
        corners: curve.segments.iter().flat_map(run).copied().collect(),
        attributes: vec![Attribute::by_point(Role::Position, 3, points(&curve.control_points))],
        ..Primitive::default()
    }
}

/// Adds a primitive like `shared` for the polygons of each material, and one for its lines. Returns their slots.
fn read_primitives(
    file: &ufbx::Scene,
    source: &ufbx::Mesh,
    user_streams: &[UserStream],
    shared: Primitive,
    mesh: &mut Mesh,
    job: &Job,
) -> Vec<usize> {
    let mut layers: Vec<(Attribute, &[u32])> = Vec::new();
    let mut add = |role, name: &str, width, values: Vec<f32>, indices| {
        if <[u32]>::contains(indices, &NO_INDEX) {
            let cause = format!(
                "some corners of the mesh {:?} have no value in its {role:?} set {name:?}",
                mesh.name
            );
            job.warn(Problem::invalid(cause, "map or paint the whole mesh"));
        }
        // Those corners get this neutral value, after the file's.
        let neutral = std::iter::repeat_n(f32::from(role == Role::Color), width);
        let values = values.into_iter().chain(neutral).collect();
        layers.push((Attribute { role, name: name.into(), width, values, by_corner: None }, indices));
    };
    if source.vertex_normal.exists {
        add(Role::Normal, "", 3, points(&source.vertex_normal.values), &source.vertex_normal.indices);
    }
    for set in source.uv_sets.iter().filter(|set| set.vertex_uv.exists) {
        let values = set.vertex_uv.values.iter().flat_map(|uv| [uv.x as f32, uv.y as f32]).collect();
        add(Role::Uv, &set.name, 2, values, &set.vertex_uv.indices);
    }
    // FBX names no colour space. Blender writes sRGB unless told otherwise; other tools write what they hold.
    let is_srgb = super::is_from_blender(file);
    for set in source.color_sets.iter().filter(|set| set.vertex_color.exists) {
        let colors = set.vertex_color.values.iter().map(|&color| vec4(color));
        let linear =
            colors.map(|color| if is_srgb { color.map(srgb_to_linear).with_w(color.w) } else { color });
        add(
            Role::Color,
            &set.name,
            4,
            linear.flat_map(|color| color.to_array()).collect(),
            &set.vertex_color.indices,
        );
    }
    for stream in user_streams {
        add(Role::Other, &stream.name, 1, stream.values.clone(), &stream.indices);
    }
    let position = Attribute::by_point(Role::Position, 3, points(&source.vertices));
    if source.num_point_faces > 0 {
        job.warn(unsupported(
            format!("the mesh {:?} has points, which are not drawn", mesh.name),
            "give them faces",
        ));
    }

    let mut slots = Vec::new();
    for (part, is_lines) in source.material_parts.iter().flat_map(|part| [(part, false), (part, true)]) {
        let faces = part.face_indices.iter().filter_map(|&face| source.faces.get(face as usize));
        let faces: Vec<_> = faces
            .filter(|face| if is_lines { face.num_indices == 2 } else { face.num_indices > 2 })
            .collect();
        if faces.is_empty() {
            continue;
        }
        let pick = |indices: &[u32]| -> Vec<u32> {
            let corners = faces.iter().flat_map(|face| face.index_begin..face.index_begin + face.num_indices);
            corners.filter_map(|corner| indices.get(corner as usize).copied()).collect()
        };
        let others = layers.iter().map(|(layer, indices)| {
            let neutral = (layer.values.len() / layer.width - 1) as u32;
            let by_corner = Some(pick(indices).into_iter().map(|index| index.min(neutral)).collect());
            Attribute { by_corner, ..layer.clone() }
        });
        mesh.primitives.push(Primitive {
            shape: if is_lines {
                Shape::Lines
            } else {
                Shape::Polygons(faces.iter().map(|face| face.num_indices).collect())
            },
            corners: pick(&source.vertex_indices),
            attributes: std::iter::once(position.clone()).chain(others).collect(),
            ..shared.clone()
        });
        slots.push(part.index as usize);
    }
    slots
}

fn read_skin(
    file: &ufbx::Scene,
    source: &ufbx::Mesh,
    scene: &mut Scene,
    instance: &mut Instance,
    job: &Job,
) -> Option<Arc<Influences>> {
    let deformer = source.skin_deformers.first()?;
    if source.skin_deformers.len() > 1 {
        job.warn(unsupported(
            "not supported: a mesh has several skins, and only its first is used",
            "bind it to one skeleton",
        ));
    }
    let (mut skin, mut influences) = (Skin::default(), vec![Vec::new(); source.num_vertices]);
    for cluster in &deformer.clusters {
        let Some(bone) = cluster.bone_node.as_ref().and_then(|bone| index_of(file, bone)) else { continue };
        for (&vertex, &weight) in cluster.vertices.iter().zip(cluster.weights.iter()) {
            if let Some(weights) = influences.get_mut(vertex as usize) {
                weights.push((skin.joints.len() as u32, weight as f32));
            }
        }
        skin.joints.push((bone, matrix(&cluster.geometry_to_bone)));
    }
    if skin.joints.is_empty() {
        return None;
    }
    instance.skin = Some(scene.skins.len());
    scene.skins.push(skin);
    Some(influences.into())
}

/// Each shape of each channel is a morph target, in this order. A channel has several where it has in-betweens.
pub fn channels(mesh: &ufbx::Mesh) -> impl Iterator<Item = &ufbx::BlendChannel> {
    mesh.blend_deformers.iter().flat_map(|deformer| &deformer.channels)
}

/// The weight of one of a channel's shapes when the channel has the weight `weight`.
pub fn shape_weight(channel: &ufbx::BlendChannel, shape: usize, weight: f64) -> f32 {
    let peak = |shape: usize| channel.keyframes.get(shape).map(|key| key.target_weight);
    let (own, before) = (peak(shape).unwrap_or(1.0), shape.checked_sub(1).and_then(peak));
    let share = match peak(shape + 1) {
        Some(next) if weight > own => ((next - weight) / (next - own)).max(0.0),
        _ => before.map_or(weight / own, |before| ((weight - before) / (own - before)).max(0.0)),
    };
    if share.is_finite() { share as f32 } else { 0.0 }
}

fn read_morphs(source: &ufbx::Mesh, mesh: &mut Mesh, instance: &mut Instance) -> Result<Vec<Vec<Attribute>>> {
    let count = channels(source).map(|channel| channel.keyframes.len()).sum();
    within_limit("blend shapes", count, limits::MORPH_TARGETS)?;
    within_limit("numbers in its blend shapes", count * source.num_vertices * 3, MOST_OFFSETS)?;
    let mut morphs = Vec::new();
    for channel in channels(source) {
        // Maya writes `blendShape1.smile`, where the artist sees `smile`.
        let is_qualified = |(owner, _): &(&str, &str)| {
            source.blend_deformers.iter().any(|deformer| deformer.element.name == *owner)
        };
        let name = channel
            .element
            .name
            .split_once('.')
            .filter(is_qualified)
            .map_or(&*channel.element.name, |(_, name)| name);
        for (index, key) in channel.keyframes.iter().enumerate() {
            let mut offsets = vec![Vec3::ZERO; source.num_vertices];
            for (at, (&vertex, &offset)) in
                key.shape.offset_vertices.iter().zip(key.shape.position_offsets.iter()).enumerate()
            {
                exists("vertex", vertex as usize, offsets.len())
                    .map_err(|problem| problem.within(format!("blend shape {name:?}")))?;
                offsets[vertex as usize] +=
                    vec3(offset) * key.shape.offset_weights.get(at).map_or(1.0, |&weight| weight as f32);
            }
            morphs.push(vec![Attribute::by_point(
                Role::Position,
                3,
                bytemuck::cast_slice::<_, f32>(&offsets),
            )]);
            let is_last = index + 1 == channel.keyframes.len();
            mesh.morph_names.push(if is_last {
                name.into()
            } else {
                format!("{name} {:.0}%", key.target_weight * 100.0)
            });
            instance.morph_weights.push(shape_weight(channel, index, channel.weight));
        }
    }
    Ok(morphs)
}
