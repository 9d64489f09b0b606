//! What an asset holds, how much memory it takes and who uses it. Finding out reads files, so a thread does it.

use std::collections::BTreeMap;

use maquette_cook::{Inventory, Project, Shelf};
use maquette_format::{
    AssetName, Audio, Clip, Construct, Cooked, Image, Kind, Level, Mesh, Model, Problem, decode,
};

use crate::form::{stocked, title};

#[derive(Default)]
pub struct Details {
    pub facts: Vec<(String, String)>,
    /// The bytes of all that it is cooked into, by kind.
    pub memory: Vec<(String, u64)>,
    /// Each saved file that names it or takes it in, and how often.
    pub users: Vec<(AssetName, usize)>,
    /// Of its file.
    pub problems: Vec<Problem>,
}

pub fn in_bytes(bytes: u64) -> String {
    let unit = (bytes.max(1).ilog2() / 10).min(3);
    let (size, name) =
        (bytes as f64 / 1024f64.powi(unit as i32), ["bytes", "KiB", "MiB", "GiB"][unit as usize]);
    if unit == 0 { format!("{bytes} {name}") } else { format!("{size:.1} {name}") }
}

/// With a comma between thousands.
pub fn grouped(count: u64) -> String {
    match count {
        0..1000 => count.to_string(),
        _ => format!("{},{:03}", grouped(count / 1000), count % 1000),
    }
}

fn read<T: Cooked>(name: &AssetName, shelf: &Shelf) -> Option<T> {
    decode(name, &shelf.read(name).ok()??).ok()
}

fn facts_of(name: &AssetName, kind: Kind, shelf: &Shelf) -> Option<Vec<(&'static str, String)>> {
    let count = |count: usize| grouped(count as u64);
    Some(match kind {
        Kind::Image => {
            let image: Image = read(name, shelf)?;
            let form = format!("{}, {}", image.encoding.as_str().to_uppercase(), image.color_space.as_str());
            vec![("Pixels", format!("{} × {}", image.width, image.height)), ("Encoding", form)]
        }
        Kind::Mesh => {
            let mesh: Mesh = read(name, shelf)?;
            let streams = Vec::from_iter(mesh.streams.iter().map(|stream| &*stream.name)).join(", ");
            vec![
                ("Triangles", count(mesh.triangle_count())),
                ("Vertices", count(mesh.vertex_count())),
                ("Streams", streams),
            ]
        }
        Kind::Model => {
            let model: Model = read(name, shelf)?;
            let each = Vec::from_iter(
                model.meshes.iter().map(|mesh| read(mesh, shelf).map_or(0, |it: Mesh| it.triangle_count())),
            );
            let triangles =
                model.nodes.iter().flat_map(|node| &node.parts).map(|part| each[part.mesh as usize]).sum();
            vec![
                ("Triangles", count(triangles)),
                ("Objects", count(model.nodes.len())),
                ("Clips", count(model.clips.len())),
            ]
        }
        Kind::Clip => vec![("Length", format!("{:.2} s", read::<Clip>(name, shelf)?.duration))],
        Kind::Audio => {
            let audio: Audio = read(name, shelf)?;
            vec![
                ("Length", format!("{:.2} s", audio.duration())),
                ("Channels", format!("{} at {} Hz", audio.channels, audio.rate)),
            ]
        }
        Kind::Level => vec![("Nodes", count(read::<Level>(name, shelf)?.nodes.len()))],
        Kind::Construct => vec![("Nodes", count(read::<Construct>(name, shelf)?.nodes.len()))],
        _ => Vec::new(),
    })
}

impl Details {
    pub fn of(name: &AssetName, project: &Project, shelf: &Shelf, inventory: &Inventory) -> Self {
        let Some(file) = stocked(inventory, name) else { return Self::default() };
        let outputs = file.outputs.iter().filter(|output| output.0 == *name || file.name == *name);
        let mut memory = BTreeMap::new();
        outputs
            .clone()
            .for_each(|(name, kind)| *memory.entry(*kind).or_default() += shelf.size(name).unwrap_or(0));
        let own =
            outputs.clone().find(|output| output.0 == *name).and_then(|own| facts_of(name, own.1, shelf));
        let size = file
            .path
            .metadata()
            .ok()
            .filter(|it| it.is_file() && file.name == *name)
            .map(|it| ("File", in_bytes(it.len())));

        let takers = inventory.files.iter().filter(|other| other.inputs.contains(&file.name));
        let mut users = BTreeMap::from_iter(takers.map(|other| (other.name.clone(), 1)));
        users.extend(project.users_of(&file.name).unwrap_or_default());
        let is_its = |problem: &&Problem| {
            problem.file().is_some_and(|it| AssetName::new(AssetName::new(it).split().0) == file.name)
        };
        Self {
            problems: inventory.problems.iter().filter(is_its).cloned().collect(),
            facts: own
                .into_iter()
                .flatten()
                .chain(size)
                .map(|(label, value)| (label.into(), value))
                .collect(),
            memory: memory.into_iter().map(|(kind, bytes)| (title(kind.as_str()), bytes)).collect(),
            users: users.into_iter().collect(),
        }
    }
}
