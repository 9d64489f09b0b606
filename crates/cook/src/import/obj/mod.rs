//! Reads Wavefront OBJ. Each object becomes a node; in a file with no objects, each group does.

mod mtl;

use std::{collections::HashMap, sync::Arc};

use glam::Vec3;
use maquette_core::color::srgb_to_linear;
use maquette_format::{Problem, Result, limits};

use super::unsupported;
use crate::{
    Job,
    model::{damaged, find::Finder, source::*, within_limit},
};

/// Where a corner has no UV or no normal.
const ABSENT: u32 = u32::MAX;

/// The faces or lines of one object that share a material.
#[derive(Default)]
struct Part {
    runs: Vec<u32>,
    /// For each corner, its position, UV and normal.
    corners: Vec<[u32; 3]>,
    /// For each run, its smoothing group; 0 is flat.
    smoothing: Vec<u32>,
}

#[derive(Default)]
struct Reader<'a> {
    positions: Vec<Vec3>,
    /// Empty until a vertex has one.
    colors: Vec<Vec3>,
    uvs: Vec<[f32; 2]>,
    normals: Vec<Vec3>,
    libraries: Vec<&'a str>,
    objects: Names<'a>,
    materials: Names<'a>,
    object: &'a str,
    material: Option<usize>,
    smoothing: u32,
    /// By object, material and whether it is lines.
    parts: std::collections::BTreeMap<(usize, Option<usize>, bool), Part>,
}

/// Names in the order of their first use.
#[derive(Default)]
struct Names<'a> {
    list: Vec<&'a str>,
    indices: HashMap<&'a str, usize>,
}

impl<'a> Names<'a> {
    fn index(&mut self, name: &'a str) -> usize {
        *self.indices.entry(name).or_insert_with(|| {
            self.list.push(name);
            self.list.len() - 1
        })
    }
}

/// Text in UTF-8, or else as Windows programs save it.
fn decode(bytes: &[u8]) -> String {
    let text = match bytes {
        [0xff, 0xfe, rest @ ..] => String::from_utf16_lossy(
            &rest.as_chunks().0.iter().map(|&pair| u16::from_le_bytes(pair)).collect::<Vec<_>>(),
        ),
        _ => match str::from_utf8(bytes) {
            Ok(text) => text.trim_start_matches('\u{feff}').into(),
            Err(_) => bytes.iter().map(|&byte| char::from(byte)).collect(),
        },
    };
    if text.contains('\n') { text } else { text.replace('\r', "\n") }
}

/// Each statement's line number, keyword and the rest of it. A backslash at a line's end continues it.
fn statements(text: &str) -> impl Iterator<Item = (u32, &str, &str)> {
    let (mut lines, mut end) = (text.split_inclusive('\n').zip(1..), 0);
    let joined = std::iter::from_fn(move || {
        let ((mut line, number), start) = (lines.next()?, end);
        end += line.len();
        while line.trim_ascii_end().ends_with('\\') && !text[start..].starts_with('#') {
            line = lines.next().map_or("", |next| next.0);
            end += line.len();
        }
        Some((number, text[start..end].trim_ascii()))
    });
    joined.filter(|(_, statement)| !statement.is_empty() && !statement.starts_with('#')).map(
        |(number, statement)| {
            let (keyword, rest) = statement.split_once([' ', '\t']).unwrap_or((statement, ""));
            (number, keyword, rest.trim_ascii())
        },
    )
}

/// The words before any comment.
fn words(text: &str) -> impl Iterator<Item = &str> {
    let words = text.split_ascii_whitespace().take_while(|word| !word.starts_with('#'));
    words.map(|word| word.trim_end_matches('\\')).filter(|word| !word.is_empty())
}

fn shortened(word: &str) -> &str {
    &word[..word.floor_char_boundary(40)]
}

fn number(word: &str) -> Result<f32> {
    // Some exporters follow their locale and write a decimal comma.
    let parsed = word
        .parse()
        .or_else(|_| word.replace(',', ".").parse())
        .ok()
        .filter(|number: &f32| number.is_finite());
    parsed.ok_or_else(|| {
        Problem::invalid(
            format!("{:?} is not a finite number", shortened(word)),
            "correct it, or export the file again",
        )
    })
}

/// Up to `N` numbers, of which `fewest` must be there, and how many were.
fn numbers<const N: usize>(text: &str, fewest: usize) -> Result<([f32; N], usize)> {
    let (mut values, mut count) = ([0.0; N], 0);
    for (value, word) in values.iter_mut().zip(words(text)) {
        (*value, count) = (number(word)?, count + 1);
    }
    if count < fewest {
        Err(damaged(format!("it has {count} numbers, where {fewest} are needed")))
    } else {
        Ok((values, count))
    }
}

pub fn read(bytes: &[u8], job: &Job) -> Result<Scene> {
    let text = decode(bytes);
    let splits_at = if text.starts_with("o ") || text.contains("\no ") { "o" } else { "g" };
    let (mut reader, mut skipped) = (Reader::default(), Vec::new());
    for (line, keyword, rest) in statements(&text) {
        if keyword == splits_at {
            reader.object = rest;
        } else if !reader.statement(keyword, rest).map_err(|problem| problem.at(line, 1))?
            && skipped.len() < 8
            && skipped.iter().all(|(other, _)| *other != keyword)
        {
            skipped.push((keyword, line));
        }
    }
    if reader.positions.is_empty() {
        return Err(damaged("it has no vertices, so it is not a Wavefront OBJ model"));
    }
    for (keyword, line) in skipped {
        let cause = format!("{:?} statements are not supported, and are left out", shortened(keyword));
        job.warn(unsupported(cause, "export polygons, not points, curves or surfaces").at(line, 1));
    }
    if reader.parts.is_empty() {
        job.warn(unsupported("it has only points, which are not drawn", "give them faces"));
    }
    let mut scene = Scene::default();
    mtl::read(&reader.libraries, &reader.materials.list, &mut scene, &Finder::new(job), job);
    reader.finish(&mut scene, &job.path.file_stem().unwrap_or_default().to_string_lossy());
    Ok(scene)
}

impl<'a> Reader<'a> {
    /// Returns false if the keyword is not supported.
    fn statement(&mut self, keyword: &str, rest: &'a str) -> Result<bool> {
        match keyword {
            "v" => {
                let (values, count) = numbers::<6>(rest, 3)?;
                if count == 6 {
                    self.colors.resize(self.positions.len(), Vec3::ONE);
                    self.colors.push(Vec3::from_slice(&values[3..]));
                }
                self.positions.push(Vec3::from_slice(&values));
            }
            "vt" => self.uvs.push(numbers(rest, 1)?.0),
            "vn" => self.normals.push(numbers(rest, 3)?.0.into()),
            "f" | "fo" | "l" => self.element(rest, keyword == "l")?,
            "s" => {
                self.smoothing =
                    words(rest).next().map_or(0, |word| word.parse().unwrap_or(u32::from(word == "on")))
            }
            "usemtl" => self.material = (!matches!(rest, "" | "(null)")).then(|| self.materials.index(rest)),
            "mtllib" => self.libraries.push(rest),
            "g" | "o" | "mg" => {}
            _ => return Ok(false),
        }
        Ok(true)
    }

    fn element(&mut self, text: &str, is_line: bool) -> Result<()> {
        let lists =
            [("vertex", self.positions.len()), ("UV", self.uvs.len()), ("normal", self.normals.len())];
        let part = self.parts.entry((self.objects.index(self.object), self.material, is_line)).or_default();
        let start = part.corners.len();
        for word in words(text) {
            let mut corner = [ABSENT; 3];
            for (at, (field, (kind, count))) in word.split('/').zip(lists).enumerate() {
                // Exporters leave indices to UVs and normals that they did not write.
                if at > 0 && (field.is_empty() || count == 0) {
                    continue;
                }
                let typed: i64 =
                    field.parse().map_err(|_| damaged(format!("{:?} is not a corner", shortened(word))))?;
                let index = if typed < 0 { count as i64 + typed } else { typed - 1 };
                corner[at] =
                    u32::try_from(index).ok().filter(|&index| (index as usize) < count).ok_or_else(|| {
                        damaged(format!(
                            "index {typed} is out of range: the last {kind} so far is number {count}"
                        ))
                    })?;
            }
            part.corners.push(corner);
        }
        within_limit("corners in one mesh", part.corners.len(), limits::MESH_INDICES)?;
        let count = part.corners.len() - start;
        if count < if is_line { 2 } else { 3 } {
            return Err(damaged(format!(
                "a {} has only {count} corners",
                if is_line { "line" } else { "face" }
            )));
        }
        part.runs.push(count as u32);
        part.smoothing.push(self.smoothing);
        Ok(())
    }

    /// Gives corners that have no normal their face's, or the mean of their smoothing group's faces at that vertex.
    fn add_normals(&mut self) {
        let mut shared = HashMap::new();
        for (_, part) in self.parts.iter_mut().filter(|((.., is_line), _)| !is_line) {
            let mut rest = &mut part.corners[..];
            for (&run, &group) in part.runs.iter().zip(&part.smoothing) {
                let face = rest.split_off_mut(..run as usize).unwrap_or_default();
                if face.iter().all(|corner| corner[2] != ABSENT) {
                    continue;
                }
                let offset = |corner: &[u32; 3]| {
                    self.positions[corner[0] as usize] - self.positions[face[0][0] as usize]
                };
                let normal = face
                    .windows(2)
                    .map(|pair| offset(&pair[0]).cross(offset(&pair[1])))
                    .sum::<Vec3>()
                    .normalize_or_zero();
                for corner in face.iter_mut().filter(|corner| corner[2] == ABSENT) {
                    let new = self.normals.len() as u32;
                    corner[2] =
                        if group == 0 { new } else { *shared.entry((corner[0], group)).or_insert(new) };
                    self.normals.resize(self.normals.len().max(corner[2] as usize + 1), Vec3::ZERO);
                    self.normals[corner[2] as usize] += normal;
                }
            }
        }
    }

    fn finish(mut self, scene: &mut Scene, file_name: &str) {
        self.add_normals();
        let floats = |values: &[Vec3]| Arc::from(bytemuck::cast_slice::<_, f32>(values));
        let mut by_point = vec![Attribute::by_point(Role::Position, 3, floats(&self.positions))];
        if !self.colors.is_empty() {
            // Scanners write bytes.
            let full = if self.colors.iter().any(|color| color.max_element() > 1.5) { 255.0 } else { 1.0 };
            self.colors.iter_mut().for_each(|color| *color = (*color / full).map(srgb_to_linear));
            self.colors.resize(self.positions.len(), Vec3::ONE);
            by_point.push(Attribute::by_point(Role::Color, 3, floats(&self.colors)));
        }
        // Each list ends with a zero for the corners that have no value.
        self.uvs.push([0.0; 2]);
        self.normals.push(Vec3::ZERO);
        let uvs = Attribute::by_point(Role::Uv, 2, self.uvs.as_flattened());
        let normals = Attribute::by_point(Role::Normal, 3, floats(&self.normals));

        for (mesh, name) in self.objects.list.iter().enumerate() {
            let name = if name.is_empty() { file_name } else { name }.to_owned();
            scene.meshes.push(Mesh { name: name.clone(), ..Mesh::default() });
            scene.nodes.push(Node {
                name,
                meshes: vec![Instance { mesh, ..Instance::default() }],
                ..Node::default()
            });
        }
        for ((object, material, is_line), part) in self.parts {
            let mut attributes = by_point.clone();
            for (at, list) in [(1, &uvs), (2, &normals)] {
                if part.corners.iter().any(|corner| corner[at] != ABSENT) {
                    let last = (list.values.len() / list.width - 1) as u32;
                    let by_corner = Some(part.corners.iter().map(|corner| corner[at].min(last)).collect());
                    attributes.push(Attribute { by_corner, ..list.clone() });
                }
            }
            scene.meshes[object].primitives.push(Primitive {
                corners: part.corners.iter().map(|corner| corner[0]).collect(),
                shape: if is_line { Shape::LineStrips(part.runs) } else { Shape::Polygons(part.runs) },
                attributes,
                ..Primitive::default()
            });
            scene.nodes[object].meshes[0].materials.push(material);
        }
    }
}
