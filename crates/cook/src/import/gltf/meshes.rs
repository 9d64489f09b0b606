//! glTF's meshes.

use std::sync::Arc;

use maquette_format::{Result, Value, limits};

use super::{compression::DracoMesh, custom, data::Data, get, json, unsupported};
use crate::{
    Job,
    model::{damaged, source::*, within_limit},
};

/// The mesh, and the material of each of its primitives.
pub fn read(mesh: &json::Mesh, data: &Data, job: &Job) -> Result<(Mesh, Vec<Option<usize>>)> {
    let mut out =
        Mesh { name: mesh.name.clone().unwrap_or_default(), custom: custom(&mesh.extras), ..Mesh::default() };
    let of_primitive = || mesh.primitives.first()?.extras.get("targetNames").cloned();
    if let Some(Value::List(names)) = out.custom.remove("targetNames").or_else(of_primitive) {
        out.morph_names = names.iter().map(|name| name.as_text().unwrap_or_default().into()).collect();
    }
    let mut materials = Vec::new();
    for primitive in &mesh.primitives {
        if primitive.mode == 0 {
            job.warn(unsupported(
                format!("the mesh {:?} has points, which are not drawn", out.name),
                "give them faces",
            ));
        } else if primitive.attributes.get("POSITION").is_none() {
            job.warn(damaged(format!("a part of the mesh {:?} has no positions, and is left out", out.name)));
        } else {
            out.primitives.push(read_primitive(primitive, data, job)?);
            materials.push(primitive.material);
        }
    }
    Ok((out, materials))
}

/// `TEXCOORD_1` as `("TEXCOORD", 1)`.
fn semantic(name: &str) -> (&str, usize) {
    name.rsplit_once('_').and_then(|(kind, set)| Some((kind, set.parse().ok()?))).unwrap_or((name, 0))
}

fn attribute(name: &str, (values, width): (Arc<[f32]>, usize), is_offset: bool) -> Attribute {
    let (role, name) = match semantic(name) {
        ("POSITION", 0) => (Role::Position, String::new()),
        ("NORMAL", 0) => (Role::Normal, String::new()),
        ("TANGENT", 0) => (Role::Tangent, String::new()),
        // A morph target may move a later set alone, so it names its stream.
        ("TEXCOORD", set @ 1..) if is_offset => (Role::Other, format!("uv{set}")),
        ("COLOR", set @ 1..) if is_offset => (Role::Other, format!("color{set}")),
        ("TEXCOORD", _) => (Role::Uv, String::new()),
        ("COLOR", _) => (Role::Color, String::new()),
        _ => (Role::Other, name.into()),
    };
    Attribute { role, name, width, values, by_corner: None }
}

fn read_primitive(primitive: &json::Primitive, data: &Data, job: &Job) -> Result<Primitive> {
    within_limit("attributes", primitive.attributes.len(), limits::MESH_STREAMS)?;
    within_limit("morph targets", primitive.targets.len(), limits::MORPH_TARGETS)?;
    let draco =
        primitive.extensions.draco.as_ref().map(|draco| DracoMesh::decode(draco, data)).transpose()?;
    let load = |name: &str, index: usize| {
        let accessor = get("accessor", &data.root.accessors, index)?;
        match draco.as_ref().map(|draco| draco.attribute(name, accessor, data)).transpose()?.flatten() {
            Some(values) => Ok((values.into(), accessor.width()?)),
            None => data.floats(index),
        }
    };

    let mut listed: Vec<_> = primitive.attributes.iter().collect();
    listed.sort_by_key(|&(name, _)| (name != "POSITION", semantic(name)));
    let (mut out, mut influences) = (Primitive::default(), Influences::new());
    for (name, &index) in listed {
        let (values, width) = load(name, index)?;
        match semantic(name) {
            ("WEIGHTS", _) => {}
            ("JOINTS", set) => {
                let weights_name = format!("WEIGHTS_{set}");
                let weights = primitive
                    .attributes
                    .get(&weights_name)
                    .map(|&index| load(&weights_name, index))
                    .transpose()?;
                let fits =
                    |(weights, found): &(Arc<[f32]>, usize)| *found == width && weights.len() == values.len();
                let (weights, _) =
                    weights.filter(fits).ok_or_else(|| damaged(format!("{name} has no matching weights")))?;
                data.spend(4 * values.len())?;
                influences.resize(influences.len().max(values.len() / width), Vec::new());
                for (point, (joints, weights)) in
                    influences.iter_mut().zip(values.chunks(width).zip(weights.chunks(width)))
                {
                    let pairs = joints.iter().zip(weights).filter(|(_, weight)| **weight != 0.0);
                    point.extend(pairs.map(|(&joint, &weight)| (joint as u32, weight)));
                }
            }
            _ if width > 4 => job.warn(unsupported(
                format!("the attribute {name} is a matrix, and is left out"),
                "split it into vectors",
            )),
            _ => out.attributes.push(attribute(name, (values, width), false)),
        }
    }
    out.influences = (!influences.is_empty()).then(|| influences.into());
    for target in &primitive.targets {
        within_limit("attributes", target.len(), limits::MESH_STREAMS)?;
        let offsets = target.iter().map(|(name, &index)| Ok(attribute(name, data.floats(index)?, true)));
        out.morphs.push(offsets.collect::<Result<_>>()?);
    }

    let points = out.attributes.first().map_or(0, |positions| positions.values.len() / positions.width);
    out.corners = match (&draco, primitive.indices) {
        (Some(draco), _) => draco.indices(),
        (None, Some(indices)) => data.indices(indices)?,
        (None, None) => data.spend(points).map(|()| (0..points as u32).collect())?,
    };
    if primitive.mode == 2 {
        out.corners.extend(out.corners.first().copied());
    }
    let run = vec![out.corners.len() as u32];
    out.shape = match primitive.mode {
        _ if draco.is_some() => Shape::Triangles,
        1 => Shape::Lines,
        2 | 3 => Shape::LineStrips(run),
        4 => Shape::Triangles,
        5 => Shape::TriangleStrips(run),
        6 => Shape::TriangleFans(run),
        mode => return Err(damaged(format!("{mode} is no primitive mode"))),
    };
    Ok(out)
}
