//! A mesh's user-data layers, FBX's own way to store extra attributes. ufbx passes over them.

use std::collections::HashMap;

use maquette_format::{Result, limits};

use super::{records::Record, unsupported};
use crate::{
    Job,
    model::{check::exists, damaged, within_limit},
};

const LAYER: &str = "LayerElementUserData";

/// One number for each corner of a mesh.
pub struct UserStream {
    pub name: String,
    pub values: Vec<f32>,
    /// Which value each of ufbx's corners has.
    pub indices: Vec<u32>,
}

/// The records of the meshes that have such layers, by ufbx's element ids.
#[derive(Default)]
pub struct UserData<'a>(HashMap<u32, Record<'a>>);

impl<'a> UserData<'a> {
    pub fn find(file: &ufbx::Scene, bytes: &'a [u8], job: &Job) -> Self {
        if memchr::memmem::find(bytes, LAYER.as_bytes()).is_none() {
            return Self::default();
        }
        // ufbx lists meshes in the file's order.
        let meshes: Vec<_> = file.meshes.iter().filter(|mesh| mesh.num_vertices > 0).collect();
        let is_mesh = |object: &Record| {
            object.texts.last().is_some_and(|class| class == b"Mesh")
                && object.child("Vertices").is_some_and(Record::has_numbers)
        };
        let sections = Record::root(bytes).into_iter().flat_map(|root| root.children);
        let objects =
            sections.filter(|section| section.name == b"Objects").flat_map(|section| section.children);
        let records: Vec<_> = objects.filter(is_mesh).collect();
        if records.len() != meshes.len() {
            let cause = "not supported: its user-data layers cannot be read, and are left out";
            job.warn(unsupported(cause, "export it as FBX 2020"));
            return Self::default();
        }
        let ids = meshes.iter().map(|mesh| mesh.element.element_id);
        Self(ids.zip(records).filter(|(_, record)| record.child(LAYER).is_some()).collect())
    }

    pub fn streams(&self, mesh: &ufbx::Mesh, job: &Job) -> Result<Vec<UserStream>> {
        let layers = self.0.get(&mesh.element.element_id).into_iter().flat_map(|record| record.all(LAYER));
        let arrays: Vec<_> =
            layers.flat_map(|layer| layer.all("UserDataArray").map(move |array| (layer, array))).collect();
        within_limit("user-data arrays", arrays.len(), limits::MESH_STREAMS)?;
        let mut streams = Vec::new();
        for (layer, array) in arrays {
            let names = [array.text_of("UserDataName"), layer.text_of("Name"), b"user_data"];
            let name =
                String::from_utf8_lossy(names.iter().find(|name| !name.is_empty()).unwrap_or(&names[2]));
            let mapping = layer.text_of("MappingInformationType");
            match items_of_corners(mesh, mapping) {
                Some(items) => streams.push(
                    read(&name, layer, array, items)
                        .map_err(|fault| fault.within(format!("user data {name:?}")))?,
                ),
                None => job.warn(unsupported(
                    format!(
                        "not supported: the user data {name:?} is mapped {:?}, and is left out",
                        String::from_utf8_lossy(mapping)
                    ),
                    "store it on vertices, corners or faces",
                )),
            }
        }
        Ok(streams)
    }
}

/// The vertex, face or corner of the file that each of ufbx's corners takes its value from.
fn items_of_corners(mesh: &ufbx::Mesh, mapping: &[u8]) -> Option<Vec<u32>> {
    let faces = (0..).zip(mesh.faces.iter());
    let corners = faces.flat_map(|(index, &face)| (0..face.num_indices).map(move |step| (index, face, step)));
    Some(match mapping {
        b"ByVertice" | b"ByVertex" | b"ByControlPoint" => mesh.vertex_indices.to_vec(),
        b"ByPolygon" | b"ByFace" => corners.map(|(index, ..)| index).collect(),
        b"AllSame" => vec![0; mesh.num_indices],
        // To mirror a face, ufbx reverses all its corners but the first.
        b"ByPolygonVertex" if mesh.reversed_winding => corners
            .map(|(_, face, step)| face.index_begin + (face.num_indices - step) % face.num_indices)
            .collect(),
        b"ByPolygonVertex" => (0..mesh.num_indices as u32).collect(),
        _ => return None,
    })
}

fn read(name: &str, layer: &Record, array: &Record, mut indices: Vec<u32>) -> Result<UserStream> {
    let needed = |indices: &[u32]| indices.iter().max().map_or(0, |&last| last as usize + 1);
    let numbers = |record: Option<&Record>, count: usize| {
        let numbers =
            record.and_then(|record| record.numbers(count)).filter(|numbers| numbers.len() == count);
        numbers.ok_or_else(|| damaged(format!("it needs {count} numbers, and has fewer")))
    };
    if layer.text_of("ReferenceInformationType").starts_with(b"Index") {
        let table = numbers(layer.child("UserDataIndex").or(array.child("UserDataIndex")), needed(&indices))?;
        // A corner with no value has −1, and gets the 0 that follows the file's values.
        indices.iter_mut().for_each(|index| *index = table[*index as usize] as i64 as u32);
    }
    let used: Vec<u32> = indices.iter().copied().filter(|&index| index != u32::MAX).collect();
    exists("value", needed(&used), limits::MESH_INDICES)?;
    let values = numbers(array.child("UserData"), needed(&used))?;
    Ok(UserStream {
        name: name.into(),
        values: values.into_iter().map(|value| value as f32).collect(),
        indices,
    })
}
