//! Checks every index and number of an intermediate scene, so that the later steps can trust them.

use std::{collections::HashSet, fmt::Display};

use maquette_format::{Interpolation, Named, Problem, ProblemKind, Result, Value, limits};

use super::{damaged, source::*, within_limit};

/// Materials, images, skins or clips in one file.
const MOST_PARTS: usize = 1 << 16;
/// A name is copied to every part, curve and message that mentions it.
const LONGEST_NAME: usize = 4096;
/// Of the custom properties that nodes take from their meshes.
const MOST_COPIED_BYTES: usize = 256 << 20;

pub fn check(scene: &Scene) -> Result<()> {
    if !(1e-12..=1e12).contains(&scene.metres_per_unit) {
        return Err(damaged(format!("its unit is {} metres", scene.metres_per_unit)));
    }
    within_limit("nodes", scene.nodes.len(), limits::NODES)?;
    within_limit("materials", scene.materials.len(), MOST_PARTS)?;
    within_limit("images", scene.images.len(), MOST_PARTS)?;
    within_limit("skins", scene.skins.len(), MOST_PARTS)?;
    within_limit("clips", scene.clips.len(), MOST_PARTS)?;

    let mut seen = HashSet::new();
    each("mesh", &scene.meshes, |mesh| &mesh.name, |mesh| check_mesh(mesh, &mut seen))?;
    each("node", &scene.nodes, |node| &node.name, |node| check_node(scene, node))?;
    let footprints = Vec::from_iter(scene.meshes.iter().map(|mesh| footprint(&mesh.custom)));
    let copied = scene.nodes.iter().flat_map(|node| &node.meshes).map(|instance| footprints[instance.mesh]);
    within_limit("bytes of custom properties on placed meshes", copied.sum(), MOST_COPIED_BYTES)?;
    each(
        "material",
        &scene.materials,
        |material| &material.name,
        |material| check_material(scene, material),
    )?;
    each(
        "skin",
        &scene.skins,
        |_| "",
        |skin| {
            skin.joints.iter().try_for_each(|(node, inverse_bind)| {
                exists("node", *node, scene.nodes.len())?;
                finite("a bind matrix", &inverse_bind.to_cols_array())
            })
        },
    )?;
    each(
        "clip",
        &scene.clips,
        |clip| clip.name.as_deref().unwrap_or(""),
        |clip| {
            finite("its time span", &[clip.start, clip.duration])?;
            clip.curves.iter().try_for_each(|curve| check_curve(scene, curve))
        },
    )
}

/// About the bytes that one more copy of these properties takes.
pub fn footprint(custom: &Named<Value>) -> usize {
    fn of_value(value: &Value) -> usize {
        size_of::<Value>()
            + match value {
                Value::Text(text) => text.len(),
                Value::List(values) => values.iter().map(of_value).sum(),
                Value::Table(fields) => footprint(fields),
                _ => 0,
            }
    }
    custom.iter().map(|(name, value)| size_of::<String>() + name.len() + of_value(value)).sum()
}

/// Fails for a name that is too long to be shown.
pub fn check_name(kind: &str, name: &str, index: usize) -> Result<()> {
    within_limit("bytes in its name", name.len(), LONGEST_NAME)
        .map_err(|problem| problem.within(label(kind, "", index)))
}

/// How a message names one of a file's things: by its name, or by its index where it has none.
pub fn label(kind: &str, name: &str, index: usize) -> String {
    if name.is_empty() { format!("{kind} {index}") } else { format!("{kind} {name:?}") }
}

fn each<T>(
    kind: &str,
    items: &[T],
    name: impl Fn(&T) -> &str,
    mut check: impl FnMut(&T) -> Result<()>,
) -> Result<()> {
    let mut items = items.iter().enumerate();
    items.try_for_each(|(index, item)| {
        check_name(kind, name(item), index)?;
        check(item).map_err(|problem| problem.within(label(kind, name(item), index)))
    })
}

/// Fails unless `index` is one of the file's `count` things of this kind.
pub fn exists(kind: &str, index: usize, count: usize) -> Result<()> {
    if index < count {
        Ok(())
    } else {
        Err(damaged(format!("it names {kind} {index}, and there are only {count}")))
    }
}

fn finite(what: impl Display, numbers: &[f32]) -> Result<()> {
    if numbers.iter().fold(true, |finite, number| finite & number.is_finite()) {
        return Ok(());
    }
    let cause = format!("{what} holds a number that is not finite (NaN or infinity)");
    Err(Problem::invalid(cause, "repair it in the modelling tool and export the file again"))
}

fn check_node(scene: &Scene, node: &Node) -> Result<()> {
    node.parent.map_or(Ok(()), |parent| exists("node", parent, scene.nodes.len()))?;
    match node.placement {
        Placement::Matrix(matrix) => finite("its matrix", &matrix.to_cols_array())?,
        Placement::Parts(parts) => {
            finite("its position", &parts.position.to_array())?;
            finite("its rotation", &parts.rotation.to_array())?;
            finite("its scale", &parts.scale.to_array())?;
        }
    }
    if let Some(camera) = &node.camera {
        finite("its camera", &[camera.fov, camera.near, camera.far, camera.height])?;
    }
    if let Some(light) = &node.light {
        finite(
            "its light",
            &[light.intensity, light.range.unwrap_or(0.0), light.inner_angle, light.outer_angle],
        )?;
        finite("its light", &light.color.to_array())?;
    }
    node.meshes.iter().try_for_each(|instance| {
        exists("mesh", instance.mesh, scene.meshes.len())?;
        instance.skin.map_or(Ok(()), |skin| exists("skin", skin, scene.skins.len()))?;
        finite("a morph weight", &instance.morph_weights)?;
        instance
            .materials
            .iter()
            .flatten()
            .try_for_each(|&index| exists("material", index, scene.materials.len()))
    })
}

/// `seen` holds the addresses of shared arrays that have been checked already.
fn check_mesh(mesh: &Mesh, seen: &mut HashSet<usize>) -> Result<()> {
    within_limit("morph targets", mesh.morph_count(), limits::MORPH_TARGETS)?;
    for primitive in &mesh.primitives {
        let corners = primitive.corners.len();
        within_limit("corners", corners, limits::MESH_INDICES)?;
        within_limit("attributes", primitive.attributes.len(), limits::MESH_STREAMS)?;
        if corners == 0 {
            continue;
        }
        if let Shape::Polygons(runs)
        | Shape::TriangleStrips(runs)
        | Shape::TriangleFans(runs)
        | Shape::LineStrips(runs) = &primitive.shape
        {
            let needed: usize = runs.iter().map(|&run| run as usize).sum();
            if needed != corners {
                return Err(damaged(format!("its faces need {needed} corners, and it has {corners}")));
            }
        }
        if !primitive.attributes.iter().any(|attribute| attribute.role == Role::Position) {
            return Err(damaged("it has no positions"));
        }
        let last_point = primitive.corners.iter().copied().max().unwrap_or(0);
        for attribute in primitive.attributes.iter().chain(primitive.morphs.iter().flatten()) {
            let what = match attribute.name.as_str() {
                "" => format!("its {:?} attribute", attribute.role).to_lowercase(),
                name => format!("its attribute {name:?}"),
            };
            if !(1..=4).contains(&attribute.width) {
                return Err(damaged(format!("{what} has {} numbers a value", attribute.width)));
            }
            let last = match &attribute.by_corner {
                Some(indices) if indices.len() != corners => {
                    return Err(damaged(format!(
                        "{what} has {} indices for {corners} corners",
                        indices.len()
                    )));
                }
                Some(indices) => indices.iter().copied().max().unwrap_or(0),
                None => last_point,
            };
            let count = attribute.values.len() / attribute.width;
            if last as usize >= count {
                return Err(damaged(format!("index {last} is out of range: {what} has {count} values")));
            }
            if seen.insert(attribute.values.as_ptr() as usize) {
                finite(what, &attribute.values)?;
            }
        }
        if let Some(influences) =
            primitive.influences.as_ref().filter(|all| seen.insert(all.as_ptr() as usize))
        {
            influences.iter().flatten().try_for_each(|&(_, weight)| finite("a skin weight", &[weight]))?;
        }
    }
    Ok(())
}

fn check_material(scene: &Scene, material: &Material) -> Result<()> {
    let Material {
        metallic, roughness, emissive_strength, specular, normal_scale, occlusion_strength, ..
    } = *material;
    finite(
        "a factor",
        &[metallic, roughness, emissive_strength, specular, normal_scale, occlusion_strength],
    )?;
    finite("a factor", &material.emissive.extend(material.alpha_cutoff).to_array())?;
    finite("its colour", &material.base_color.to_array())?;
    material.textures().try_for_each(|texture| {
        exists("image", texture.image, scene.images.len())?;
        finite("a texture transform", &texture.matrix.to_cols_array())?;
        finite("a texture transform", &texture.offset.to_array())
    })
}

fn check_curve(scene: &Scene, curve: &Curve) -> Result<()> {
    let what = match (&curve.target, curve.target.node()) {
        (_, Some(node)) => {
            exists("node", node, scene.nodes.len())?;
            format!("a curve of {}", label("node", &scene.nodes[node].name, node))
        }
        (Target::MaterialParam(material, name), _) => {
            exists("material", *material, scene.materials.len())?;
            format!("the curve of {name:?}")
        }
        _ => "a curve".into(),
    };
    finite(&what, &curve.times)?;
    finite(&what, &curve.values)?;
    if !curve.times.is_sorted() {
        return Err(damaged(format!("the keys of {what} are not in order of time")));
    }
    let width = curve.width();
    let width_fits = match curve.target {
        Target::Position(_) | Target::Scale(_) => width == 3,
        Target::Rotation(_) => width == 4,
        Target::Morphs(_) => (1..=limits::MORPH_TARGETS).contains(&width),
        Target::Morph(..) => width == 1,
        _ => matches!(width, 1..=4 | 16),
    };
    let values_per_key = if curve.interpolation == Interpolation::Cubic { 3 } else { 1 };
    if curve.times.is_empty()
        || width_fits && curve.values.len() == curve.times.len() * width * values_per_key
    {
        return Ok(());
    }
    Err(damaged(format!("{what} has {} numbers for {} keys", curve.values.len(), curve.times.len())))
}

/// The nodes in the file's order, except that parents come before their children.
pub fn parents_first(nodes: &[Node]) -> Result<Vec<usize>> {
    const ON_THE_WAY: usize = usize::MAX;
    let (mut order, mut depths, mut chain) =
        (Vec::with_capacity(nodes.len()), vec![0; nodes.len()], Vec::new());
    for start in 0..nodes.len() {
        let mut next = Some(start);
        while let Some(index) = next.filter(|&index| depths[index] == 0) {
            depths[index] = ON_THE_WAY;
            chain.push(index);
            next = nodes[index].parent;
        }
        if let Some(index) = next.filter(|&index| depths[index] == ON_THE_WAY) {
            let cause = format!("{} is its own ancestor", label("node", &nodes[index].name, index));
            return Err(Problem::new(ProblemKind::Cycle, cause, "export the file again from its tool"));
        }
        let mut depth = next.map_or(0, |index| depths[index]);
        within_limit("levels of nodes", depth + chain.len(), limits::NODE_DEPTH)?;
        while let Some(index) = chain.pop() {
            depth += 1;
            depths[index] = depth;
            order.push(index);
        }
    }
    Ok(order)
}
