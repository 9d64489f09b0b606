//! glTF's default scene: its nodes, with their cameras, lights, skins and instances.

use std::collections::HashMap;

use glam::{Affine3A, Mat4, Quat};
use maquette_core::Transform;
use maquette_format::{Camera, Light, LightKind, Problem, ProblemKind, Result, Severity, Value, limits};

use super::{custom, data::Data, get, json, unsupported};
use crate::{
    Job,
    model::{
        check::{exists, footprint, label, parents_first},
        damaged,
        source::*,
        within_limit,
    },
};

/// Where the file's nodes went in the intermediate scene.
pub struct Placed {
    /// `None` for a node outside the default scene.
    pub nodes: Vec<Option<usize>>,
    /// The nodes that hold each one's mesh: itself, or its instances.
    pub mesh_holders: Vec<std::ops::Range<usize>>,
    /// The nodes that hold each of the file's `cameras` and `lights`.
    pub optics_holders: HashMap<(&'static str, usize), Vec<usize>>,
}

/// `materials` has, for each mesh, those of its primitives.
pub fn read(scene: &mut Scene, materials: &[Vec<Option<usize>>], data: &Data, job: &Job) -> Result<Placed> {
    let root = data.root;
    within_limit("nodes", root.nodes.len(), limits::NODES)?;
    let mut nodes: Vec<Node> = root.nodes.iter().map(bare_node).collect();
    for (index, node) in root.nodes.iter().enumerate() {
        for &child in &node.children {
            exists("node", child, nodes.len())
                .map_err(|problem| problem.within(label("node", &nodes[index].name, index)))?;
            if nodes[child].parent.replace(index).is_some_and(|other| other != index) {
                parents_first(&nodes)?;
                return Err(damaged(format!("{} has two parents", label("node", &nodes[child].name, child))));
            }
        }
    }
    let (shown, needed) = select(root, &nodes, job)?;
    let mut counter = 0..;
    let places: Vec<_> = needed.iter().map(|&needed| if needed { counter.next() } else { None }).collect();
    let kept = nodes.into_iter().zip(needed).filter(|(_, needed)| *needed);
    scene.nodes = kept
        .map(|(node, _)| Node { parent: node.parent.and_then(|parent| places[parent]), ..node })
        .collect();

    for (index, skin) in root.skins.iter().enumerate() {
        scene
            .skins
            .push(read_skin(skin, &places, data).map_err(|problem| problem.within(format!("skin {index}")))?);
    }
    let mut mesh_holders = vec![0..0; places.len()];
    for (index, node) in root.nodes.iter().enumerate() {
        let Some(place) = places[index].filter(|_| shown[index]) else { continue };
        let filled = fill(scene, place, node, materials, data);
        mesh_holders[index] =
            filled.map_err(|problem| problem.within(label("node", &scene.nodes[place].name, index)))?;
        if let Some(kind) = node.extensions.light.as_ref().filter(|_| scene.nodes[place].light.is_none()) {
            let kind = &root.extensions.lights.lights[kind.light].kind;
            job.warn(unsupported(
                format!("a light of the type {kind:?} is left out"),
                "use a point, spot or directional light",
            ));
        }
    }
    let mut optics_holders: HashMap<_, Vec<_>> = HashMap::new();
    for (node, place) in root.nodes.iter().zip(&places) {
        let light = node.extensions.light.as_ref().map(|used| ("lights", used.light));
        for held in node.camera.map(|camera| ("cameras", camera)).into_iter().chain(light) {
            optics_holders.entry(held).or_default().extend(*place);
        }
    }
    Ok(Placed { nodes: places, mesh_holders, optics_holders })
}

fn bare_node(node: &json::Node) -> Node {
    let parts = Transform {
        position: node.translation.into(),
        rotation: Quat::from_array(node.rotation),
        scale: node.scale.into(),
    };
    let matrix =
        node.matrix.map(|matrix| Mat4::from_cols_array(&matrix)).filter(|matrix| *matrix != Mat4::IDENTITY);
    Node {
        name: node.name.clone().unwrap_or_default(),
        placement: matrix
            .map_or(Placement::Parts(parts), |matrix| Placement::Matrix(Affine3A::from_mat4(matrix))),
        custom: custom(&node.extras),
        ..Node::default()
    }
}

/// Which nodes the default scene shows, and which it needs: those, their skins' joints, and all their ancestors.
fn select(root: &json::Root, nodes: &[Node], job: &Job) -> Result<(Vec<bool>, Vec<bool>)> {
    let order = parents_first(nodes)?;
    let mut shown = vec![root.scenes.is_empty(); nodes.len()];
    if !root.scenes.is_empty() {
        for &node in &get("scene", &root.scenes, root.scene.unwrap_or(0))?.nodes {
            exists("node", node, nodes.len()).map_err(|problem| problem.within("the scene"))?;
            shown[node] = true;
        }
    }
    order.iter().for_each(|&node| shown[node] |= nodes[node].parent.is_some_and(|parent| shown[parent]));
    let mut needed = shown.clone();
    let mut skins: Vec<usize> =
        root.nodes.iter().zip(&shown).filter_map(|(node, &shown)| node.skin.filter(|_| shown)).collect();
    skins.sort_unstable();
    skins.dedup();
    for skin in skins {
        for &joint in &get("skin", &root.skins, skin)?.joints {
            exists("node", joint, nodes.len()).map_err(|problem| problem.within(format!("skin {skin}")))?;
            needed[joint] = true;
        }
    }
    for &node in order.iter().rev() {
        if let Some(parent) = nodes[node].parent {
            needed[parent] |= needed[node];
        }
    }
    let left_out = needed.iter().filter(|&&needed| !needed).count();
    if left_out > 0 {
        let cause = format!("{left_out} of its nodes are outside its default scene, and are left out");
        job.warn(
            Problem::new(ProblemKind::Unsupported, cause, "export each scene as a file")
                .with_severity(Severity::Note),
        );
    }
    Ok((shown, needed))
}

fn read_skin(skin: &json::Skin, places: &[Option<usize>], data: &Data) -> Result<Skin> {
    let Some(joints) = skin.joints.iter().map(|&joint| *places.get(joint)?).collect::<Option<Vec<_>>>()
    else {
        // Nothing in the default scene uses it.
        return Ok(Skin::default());
    };
    let matrices = match skin.inverse_bind_matrices {
        Some(accessor) => data.values(accessor)?.iter().map(Mat4::from_cols_array).collect(),
        None => vec![Mat4::IDENTITY; joints.len()],
    };
    if matrices.len() < joints.len() {
        return Err(damaged(format!("it has {} bind matrices for {} joints", matrices.len(), joints.len())));
    }
    Ok(Skin { joints: joints.into_iter().zip(matrices).collect() })
}

/// Gives a node its camera, light and mesh, and returns the nodes that hold the mesh.
fn fill(
    scene: &mut Scene,
    place: usize,
    node: &json::Node,
    materials: &[Vec<Option<usize>>],
    data: &Data,
) -> Result<std::ops::Range<usize>> {
    let (root, out) = (data.root, &mut scene.nodes[place]);
    let mut more_custom = Vec::new();
    if let Some(camera) = node.camera {
        let camera = get("camera", &root.cameras, camera)?;
        out.camera = Some(match (&camera.perspective, &camera.orthographic) {
            (Some(lens), _) => Camera::perspective(lens.yfov.to_degrees()).near(lens.znear),
            (None, Some(lens)) => Camera::orthographic(2.0 * lens.ymag).near(lens.znear).far(lens.zfar),
            (None, None) => return Err(damaged("its camera is neither perspective nor orthographic")),
        });
        more_custom.push(custom(&camera.extras));
    }
    if let Some(light) = &node.extensions.light {
        let light = get("light", &root.extensions.lights.lights, light.light)?;
        out.light = read_light(light);
        more_custom.push(custom(&light.extras));
    }
    if more_custom.iter().any(|more| !more.is_empty()) {
        data.spend(more_custom.iter().map(footprint).sum())?;
        let all = out.custom.iter().chain(more_custom.iter().flat_map(|more| more.iter()));
        out.custom = all.map(|(name, value)| (name, value.clone())).collect();
    }

    let Some(mesh) = node.mesh else { return Ok(0..0) };
    let morph_weights = node.weights.as_ref().unwrap_or(&get("mesh", &root.meshes, mesh)?.weights).clone();
    let is_skinned = scene.meshes[mesh].primitives.iter().any(|primitive| primitive.influences.is_some());
    let instance = Instance {
        mesh,
        materials: materials[mesh].clone(),
        skin: node.skin.filter(|_| is_skinned),
        morph_weights,
    };
    let cost = 4 * instance.materials.len() + instance.morph_weights.len();
    let Some(instancing) = node.extensions.instancing.as_ref().filter(|it| !it.attributes.is_empty()) else {
        data.spend(cost)?;
        out.meshes.push(instance);
        return Ok(place..place + 1);
    };

    within_limit("attributes", instancing.attributes.len(), limits::MESH_STREAMS)?;
    let columns = instancing.attributes.iter().map(|(name, &accessor)| Ok((name, data.floats(accessor)?)));
    let columns = columns.collect::<Result<Vec<_>>>()?;
    let count = columns.iter().map(|(_, (values, width))| values.len() / width).min().unwrap_or(0);
    let (first, name) = (scene.nodes.len(), scene.nodes[place].name.clone());
    within_limit("nodes", first + count, limits::NODES)?;
    let column_cost: usize = columns.iter().map(|(attribute, _)| 32 + attribute.len()).sum();
    data.spend(count.saturating_mul(cost + column_cost + name.len()))?;
    for index in 0..count {
        let mut child = Node {
            name: format!("{name} {index}"),
            parent: Some(place),
            meshes: vec![instance.clone()],
            ..Node::default()
        };
        let mut parts = Transform::IDENTITY;
        for (attribute, (values, width)) in &columns {
            match (*attribute, &values[index * width..][..*width]) {
                ("TRANSLATION", &[x, y, z]) => parts.position = [x, y, z].into(),
                ("ROTATION", &[x, y, z, w]) => parts.rotation = Quat::from_xyzw(x, y, z, w),
                ("SCALE", &[x, y, z]) => parts.scale = [x, y, z].into(),
                (_, &[number]) => drop(child.custom.insert(attribute, number.into())),
                (_, numbers) => {
                    drop(child.custom.insert(
                        attribute,
                        Value::List(numbers.iter().map(|&number| number.into()).collect()),
                    ))
                }
            }
        }
        scene.nodes.push(Node { placement: Placement::Parts(parts), ..child });
    }
    Ok(first..first + count)
}

fn read_light(light: &json::Light) -> Option<Light> {
    let kind = match light.kind.as_str() {
        "point" => LightKind::Point,
        "spot" => LightKind::Spot,
        "directional" => LightKind::Sun,
        _ => return None,
    };
    let mut out = Light::point(light.intensity).kind(kind).color(glam::Vec3::from(light.color));
    out.range = light.range;
    Some(
        out.inner_angle(light.spot.inner_cone_angle.to_degrees())
            .outer_angle(light.spot.outer_cone_angle.to_degrees()),
    )
}
