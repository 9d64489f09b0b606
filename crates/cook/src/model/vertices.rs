//! Cooks one primitive into a mesh: named streams over welded vertices, in the order that suits the GPU.

use glam::Vec3;
use maquette_format::shader_form::shader_name;
use maquette_format::{self as format, MorphTarget, Problem, ProblemKind, Result, Stream, Topology, limits};

use super::{damaged, lod, shading, source::*, space::Frame, triangulate::triangulate, weld, within_limit};
use crate::Job;

const MOST_INFLUENCES: usize = 4 * limits::INFLUENCE_SETS;

/// A primitive and all else that decides its cooked form.
pub struct Recipe<'a> {
    pub scene: &'a Scene,
    pub mesh: &'a Mesh,
    pub primitive: &'a Primitive,
    pub frame: Frame,
    /// Set if it is skinned. Points with no weights get the joint after the last.
    pub joint_count: Option<usize>,
    /// The UV set that its normal map uses.
    pub tangent_set: usize,
    pub morph_names: &'a [String],
}

/// The usual name of a set: `uv`, `uv1`, `uv2` and so on.
fn set_name(base: &str, set: usize) -> String {
    if set == 0 { base.into() } else { format!("{base}{set}") }
}

impl Recipe<'_> {
    /// No fewer than the numbers that cooking it keeps in memory.
    pub fn size(&self) -> usize {
        let Primitive { attributes, morphs, corners, .. } = self.primitive;
        let all = || attributes.iter().chain(morphs.iter().flatten());
        let is_shared = all().all(|attribute| attribute.by_corner.is_none())
            && attributes.iter().any(|attribute| attribute.role == Role::Normal);
        let points = attributes.first().map_or(0, |first| first.values.len() / first.width.max(1));
        let vertices = if is_shared { points.min(corners.len()) } else { corners.len() };
        corners.len() + vertices * all().map(|attribute| attribute.width).sum::<usize>()
    }

    pub fn cook(&self, job: &Job) -> Result<format::Mesh> {
        let (mut mesh, aliases) = self.gather(job)?;
        weld::merge_equal_vertices(&mut mesh);
        // Before the slow steps, which only add vertices.
        within_limit("vertices", mesh.vertex_count(), limits::MESH_VERTICES)?;
        if mesh.triangle_count() > 0 {
            let has_normals = mesh.find("normal").is_some();
            if has_normals {
                shading::repair_normals(&mut mesh)
            } else {
                shading::add_flat_normals(&mut mesh)
            }
            if self.scene.morphs_bend_normals || !has_normals {
                shading::add_morph_normals(&mut mesh);
            }
            if mesh.find("tangent").is_none() {
                let uv = Some(set_name("uv", self.tangent_set)).filter(|name| mesh.find(name).is_some());
                shading::add_tangents(&mut mesh, uv.as_deref().unwrap_or("uv"));
            }
            let indices = meshopt::optimize_vertex_cache(weld::indices(&mesh), mesh.vertex_count());
            weld::order_by_first_use(&mut mesh, indices);
            if job.settings.lods {
                mesh.lods = lod::levels(&mesh, self.mesh.primitives.len() > 1);
            }
        }
        for (usual, alias) in aliases {
            if let (Some(stream), None) = (mesh.find(&usual), mesh.find(&alias)) {
                mesh.streams.push(Stream { name: alias, ..stream.clone() });
            }
        }
        Ok(mesh)
    }

    /// The mesh as the file has it, and pairs of a stream's name and the artist's name for it.
    fn gather(&self, job: &Job) -> Result<(format::Mesh, Vec<(String, String)>)> {
        let primitive = self.primitive;
        let position = primitive.attributes.iter().find(|attribute| attribute.role == Role::Position);
        let position = position.ok_or_else(|| damaged("it has no positions"))?;
        let (topology, drawn) =
            triangulate(primitive, |corner| self.primitive.value(position, corner).truncate());

        within_limit("indices", drawn.len(), limits::MESH_INDICES)?;
        let all = primitive.attributes.iter().chain(primitive.morphs.iter().flatten());
        let by_corner: Vec<_> = all.filter(|attribute| attribute.by_corner.is_some()).collect();
        let (indices, firsts) = weld::distinct(drawn.len(), |at, row| {
            row.push(primitive.corners[drawn[at] as usize]);
            by_corner.iter().for_each(|attribute| {
                weld::push_bits(row, &self.primitive.value(attribute, drawn[at]).to_array())
            });
        });
        let corners: Vec<u32> = firsts.iter().map(|&at| drawn[at as usize]).collect();

        let mut mesh = format::Mesh::default();
        (mesh.topology, mesh.indices) = (topology, Some(indices.into()));
        let lacks_normals = topology == Topology::Triangles
            && !primitive.attributes.iter().any(|attribute| attribute.role == Role::Normal);
        let mut aliases = Vec::new();
        for (attribute, name) in primitive.attributes.iter().zip(stream_names(&primitive.attributes)) {
            // Tangents mean nothing without the normals that they were made for.
            if attribute.role == Role::Tangent && lacks_normals {
                continue;
            }
            if mesh.find(&name).is_some() {
                let cause = format!(
                    "the mesh {:?} has two attributes called {name:?}; the first is used",
                    self.mesh.name
                );
                job.warn(Problem::invalid(cause, "rename one of them"));
                continue;
            }
            if matches!(attribute.role, Role::Uv | Role::Color) && !attribute.name.is_empty() {
                aliases.push((name.clone(), own_name(&attribute.name)));
            }
            mesh.streams.push(self.stream(attribute, &name, &corners, false));
        }
        if let Some(joint_count) = self.joint_count {
            mesh.streams.extend(self.influence_streams(&corners, joint_count, job)?);
        }
        for (index, name) in self.morph_names.iter().enumerate() {
            let attributes = primitive.morphs.get(index).map_or(&[][..], |attributes| attributes);
            let mut streams = Vec::new();
            for (attribute, name) in attributes.iter().zip(stream_names(attributes)) {
                let offsets = self.stream(attribute, &name, &corners, true);
                let fits = mesh.find(&name).is_some_and(|base| base.width >= offsets.width);
                if fits && offsets.data.iter().any(|&offset| offset != 0.0) {
                    streams.push(offsets);
                }
            }
            mesh.morphs.push(MorphTarget { name: name.clone(), streams });
        }
        Ok((mesh, aliases))
    }

    fn stream(&self, attribute: &Attribute, name: &str, corners: &[u32], is_offset: bool) -> Stream {
        let is_position =
            attribute.role == Role::Position || name.starts_with("position") && attribute.width == 3;
        let width = match attribute.role {
            Role::Position | Role::Normal => 3,
            Role::Tangent => 4 - usize::from(is_offset),
            Role::Uv => 2,
            Role::Color if !is_offset => 4,
            _ => attribute.width,
        };
        let (axes, mut data) = (self.frame.axes(), Vec::with_capacity(corners.len() * width));
        for &corner in corners {
            let value = self.primitive.value(attribute, corner);
            let turned: Vec3 = axes * value.truncate();
            let value = match attribute.role {
                _ if is_position => (turned * self.frame.scale).extend(0.0),
                Role::Tangent if !is_offset => turned.normalize_or(Vec3::X).extend(1f32.copysign(value.w)),
                Role::Normal | Role::Tangent => turned.extend(0.0),
                Role::Uv if self.scene.v_runs_up => value.with_y(f32::from(!is_offset) - value.y),
                _ => value,
            };
            data.extend_from_slice(&value.to_array()[..width]);
        }
        Stream::new(name, width as u32, data)
    }

    fn influence_streams(&self, corners: &[u32], joint_count: usize, job: &Job) -> Result<Vec<Stream>> {
        let (mut rows, mut sorted, mut most) = (Vec::with_capacity(corners.len()), Vec::new(), 1);
        for &corner in corners {
            sorted.clear();
            sorted.extend(self.primitive.weights_at(self.primitive.corners[corner as usize]));
            if let Some((joint, _)) = sorted.iter().find(|(joint, _)| *joint as usize >= joint_count) {
                return Err(damaged(format!(
                    "a vertex follows joint {joint}, and its skin has only {joint_count}"
                )));
            }
            if sorted.is_empty() {
                sorted.push((joint_count as u32, 1.0));
            }
            sorted.sort_by(|a: &(u32, f32), b| b.1.total_cmp(&a.1));
            most = most.max(sorted.len());
            sorted.resize(MOST_INFLUENCES, (0, 0.0));
            let total: f32 = sorted.iter().map(|(_, weight)| weight).sum();
            rows.push(std::array::from_fn::<_, MOST_INFLUENCES, _>(|at| {
                (sorted[at].0 as f32, sorted[at].1 / total)
            }));
        }
        if most > MOST_INFLUENCES {
            let cause = format!(
                "up to {most} joints move one vertex of the mesh {:?}; the {MOST_INFLUENCES} strongest are kept",
                self.mesh.name
            );
            job.warn(Problem::new(
                ProblemKind::Limit,
                cause,
                format!("limit its weights to {MOST_INFLUENCES} a vertex"),
            ));
        }
        let sets = Stream::INFLUENCES.iter().enumerate().take(most.div_ceil(4));
        let streams = sets.flat_map(|(set, (joints, weights))| {
            let (joint_data, weight_data) = rows.iter().flat_map(|row| &row[set * 4..][..4]).copied().unzip();
            [Stream::new(joints, 4, joint_data), Stream::new(weights, 4, weight_data)]
        });
        Ok(streams.collect())
    }
}

/// The stream name for an artist's attribute. It gains an underscore where the engine would misread it.
fn own_name(artists_name: &str) -> String {
    let name = shader_name(artists_name);
    let is_skin = Stream::INFLUENCES.iter().any(|set| name == set.0 || name == set.1);
    if is_skin || matches!(name.as_str(), "position" | "normal" | "tangent") { name + "_" } else { name }
}

fn stream_names(attributes: &[Attribute]) -> Vec<String> {
    let count = |role, among: &[Attribute]| among.iter().filter(|other| other.role == role).count();
    let name = |(index, attribute): (usize, &Attribute)| {
        let set = count(attribute.role, &attributes[..index]);
        match attribute.role {
            Role::Position => set_name("position", set),
            Role::Normal => set_name("normal", set),
            Role::Tangent => set_name("tangent", set),
            Role::Uv => set_name("uv", set),
            Role::Color => set_name("color", set),
            Role::Other => {
                let name = own_name(&attribute.name);
                let is_set = |base, role| (0..count(role, attributes)).any(|set| set_name(base, set) == name);
                // Tangents are made from a `uv` of two floats.
                let is_odd_uv = attribute.width != 2 && matches!(name.as_str(), "uv" | "uv1");
                if is_odd_uv || is_set("uv", Role::Uv) || is_set("color", Role::Color) {
                    name + "_"
                } else {
                    name
                }
            }
        }
    };
    attributes.iter().enumerate().map(name).collect()
}
