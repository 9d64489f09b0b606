//! Meshes: any number of named streams of one to four floats, with optional indices.

use glam::{Vec3, Vec4};
use maquette_core::Bounds;
use serde::{Deserialize, Serialize};

use super::all_finite;
use crate::{Bulk, Cooked, Kind, Problem, ProblemKind, Result, choice, cooked::ensure, limits};

choice! {
    /// What each run of a mesh's vertices draws.
    pub enum Topology {
        /// Three at a time, counter-clockwise from the front.
        Triangles = "triangles",
        /// Two at a time.
        Lines = "lines",
    }
}

choice! {
    pub enum StreamEncoding {
        F32 = "f32",
    }
}

choice! {
    pub enum IndexEncoding {
        U32 = "u32",
    }
}

/// One attribute of every vertex.
#[derive(Clone, PartialEq, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Stream {
    pub name: String,
    /// Floats per vertex, from 1 to 4.
    pub width: u32,
    pub encoding: StreamEncoding,
    pub data: Bulk<f32>,
}

impl Stream {
    /// The streams of joint indices and of their weights, for each set of four influences.
    pub const INFLUENCES: [(&str, &str); limits::INFLUENCE_SETS] =
        [("joints", "weights"), ("joints1", "weights1")];

    pub fn new(name: &str, width: u32, data: Vec<f32>) -> Self {
        Self { name: name.into(), width, encoding: StreamEncoding::F32, data: data.into() }
    }

    /// One vertex's value; components that the stream lacks come from (0, 0, 0, 1).
    #[inline]
    pub fn get(&self, vertex: usize) -> Vec4 {
        let (mut value, width) = ([0.0, 0.0, 0.0, 1.0], self.width as usize);
        value[..width].copy_from_slice(&self.data[vertex * width..][..width]);
        value.into()
    }

    /// What a shader reads from a usual stream that the mesh lacks. Other streams have no default.
    pub fn neutral(name: &str) -> Option<[f32; 4]> {
        match name.trim_end_matches(|c: char| c.is_ascii_digit()) {
            "uv" => Some([0.0; 4]),
            "color" => Some([1.0; 4]),
            _ if name == "normal" => Some([0.0, 1.0, 0.0, 0.0]),
            _ if name == "tangent" => Some([1.0, 0.0, 0.0, 1.0]),
            _ => None,
        }
    }
}

/// A simpler set of triangles over the same vertices.
#[derive(Clone, PartialEq, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Lod {
    pub indices: Bulk<u32>,
    /// How far it strays from the full mesh, in the mesh's units.
    pub error: f32,
}

/// Offsets that a weight blends in.
#[derive(Clone, PartialEq, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct MorphTarget {
    pub name: String,
    /// Each adds to the first components of the mesh's stream of the same name.
    pub streams: Vec<Stream>,
}

/// Vertices as named streams, and the triangles or lines between them.
///
/// ```
/// # use maquette::{glam::*, *};
/// # let mut engine = Engine::new();
/// # let scene = engine.scene();
/// let sail = Mesh::triangles().stream("position", [Vec3::ZERO, Vec3::Y, Vec3::X]).stream("heat", [[0.0], [1.0], [0.5]]);
/// let sail = scene.assets().add("sail", sail)?;
/// let node = scene.spawn(NodeDesc::new().mesh(&sail))?;
/// assert_eq!(scene.bounds(node), sail.get().bounds());
/// # Ok::<(), Problem>(())
/// ```
#[derive(Clone, PartialEq, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct Mesh {
    #[doc(hidden)]
    pub topology: Topology,
    #[doc(hidden)]
    pub streams: Vec<Stream>,
    #[doc(hidden)]
    pub index_encoding: IndexEncoding,
    #[doc(hidden)]
    pub indices: Option<Bulk<u32>>,
    /// By rising error.
    #[doc(hidden)]
    pub lods: Vec<Lod>,
    #[doc(hidden)]
    pub morphs: Vec<MorphTarget>,
}

impl Mesh {
    /// Triangles, three vertices or indices at a time, counter-clockwise from the front.
    pub fn triangles() -> Self {
        Self::default()
    }

    /// Lines, two vertices or indices at a time.
    pub fn lines() -> Self {
        Self { topology: Topology::Lines, ..Self::default() }
    }

    /// Sets the stream `name` from one to four floats a vertex. Every mesh needs a `position` of three.
    #[must_use]
    pub fn stream<const N: usize>(
        mut self,
        name: &str,
        values: impl IntoIterator<Item = impl Into<[f32; N]>>,
    ) -> Self {
        self.streams.retain(|stream| stream.name != name);
        self.streams.push(Stream::new(name, N as u32, values.into_iter().flat_map(Into::into).collect()));
        self
    }

    /// Sets the order in which vertices are drawn; without it they are drawn as they come.
    #[must_use]
    pub fn indices(mut self, indices: impl IntoIterator<Item = u32>) -> Self {
        self.indices = Some(Bulk(indices.into_iter().collect()));
        self.lods.clear();
        self
    }

    /// The floats of the stream `name`, and how many each vertex has.
    pub fn stream_data(&self, name: &str) -> Option<(&[f32], usize)> {
        self.find(name).map(|stream| (&stream.data[..], stream.width as usize))
    }

    /// How many values each stream has.
    pub fn vertex_count(&self) -> usize {
        self.positions().len()
    }

    #[doc(hidden)]
    pub fn find(&self, name: &str) -> Option<&Stream> {
        self.streams.iter().find(|stream| stream.name == name)
    }

    #[doc(hidden)]
    pub fn positions(&self) -> &[Vec3] {
        self.find("position").and_then(|stream| bytemuck::try_cast_slice(&stream.data).ok()).unwrap_or(&[])
    }

    /// Indices, or vertices where there are none.
    #[doc(hidden)]
    pub fn corner_count(&self) -> usize {
        self.indices.as_ref().map_or(self.vertex_count(), |indices| indices.len())
    }

    #[doc(hidden)]
    pub fn triangle_count(&self) -> usize {
        if self.topology == Topology::Triangles { self.corner_count() / 3 } else { 0 }
    }

    /// The vertices of one triangle.
    #[doc(hidden)]
    #[inline]
    pub fn triangle(&self, triangle: usize) -> [usize; 3] {
        [0, 1, 2]
            .map(|corner| triangle * 3 + corner)
            .map(|at| self.indices.as_ref().map_or(at, |indices| indices[at] as usize))
    }

    /// The pairs of joint and weight streams that the mesh has.
    #[doc(hidden)]
    pub fn influences(&self) -> impl Iterator<Item = (&Stream, &Stream)> + Clone {
        let sets = Stream::INFLUENCES
            .iter()
            .map_while(|(joints, weights)| Some((self.find(joints)?, self.find(weights)?)));
        sets.take_while(|(joints, weights)| joints.width == 4 && weights.width == 4)
    }

    /// The box around its vertices, before any morph or skin.
    pub fn bounds(&self) -> Bounds {
        Bounds::around(self.positions().iter().copied())
    }

    /// Gives a triangle mesh that has no normals the area-weighted mean of the faces at each vertex.
    #[doc(hidden)]
    pub fn add_missing_normals(&mut self) {
        if self.topology != Topology::Triangles || self.find("normal").is_some() {
            return;
        }
        let (positions, mut sums) = (self.positions(), vec![Vec3::ZERO; self.vertex_count()]);
        for corners in (0..self.triangle_count()).map(|triangle| self.triangle(triangle)) {
            let [a, b, c] = corners.map(|vertex| positions[vertex]);
            corners.into_iter().for_each(|vertex| sums[vertex] += (b - a).cross(c - a));
        }
        let normals = sums.into_iter().flat_map(|sum| sum.normalize_or(Vec3::Y).to_array()).collect();
        self.streams.push(Stream::new("normal", 3, normals));
    }

    fn validate_stream(&self, stream: &Stream) -> Result<()> {
        let (name, width, vertices) = (&stream.name, stream.width as usize, self.vertex_count());
        let (cause, fix) = if !(1..=4).contains(&width) {
            (format!("the stream {name:?} has {width} floats a vertex"), "give it one to four")
        } else if stream.data.len() != vertices * width {
            let found = stream.data.len() / width;
            (
                format!("the stream {name:?} has {found} values for {vertices} vertices"),
                "give every stream one value a vertex",
            )
        } else if !all_finite(&stream.data) {
            (format!("the stream {name:?} holds a number that is not finite"), "remove the NaN or infinity")
        } else {
            return Ok(());
        };
        Err(Problem::invalid(cause, fix))
    }

    fn validate_corners(&self, count: usize, indices: &[u32]) -> Result<()> {
        let (per_shape, vertices) =
            (if self.topology == Topology::Lines { 2 } else { 3 }, self.vertex_count());
        if !count.is_multiple_of(per_shape) {
            let cause = format!("{count} corners do not make whole {}", self.topology.as_str());
            return Err(Problem::invalid(cause, format!("use a multiple of {per_shape}")));
        }
        match indices.iter().copied().reduce(u32::max) {
            Some(index) if index as usize >= vertices => Err(Problem::invalid(
                format!("index {index} is past the mesh's {vertices} vertices"),
                "count vertices from 0",
            )),
            _ => Ok(()),
        }
    }
}

impl Cooked for Mesh {
    const KIND: Kind = Kind::Mesh;

    fn validate(&self) -> Result<()> {
        if self.find("position").is_none_or(|position| position.width != 3) {
            return Err(Problem::invalid("the mesh has no `position` stream of three floats", "add one"));
        }
        let most_morph_streams = self.morphs.iter().map(|target| target.streams.len()).max();
        let lod_indices = self.lods.iter().map(|lod| lod.indices.len()).sum();
        for (what, count, limit) in [
            ("vertices", self.vertex_count(), limits::MESH_VERTICES),
            ("indices", self.corner_count(), limits::MESH_INDICES),
            ("streams", self.streams.len(), limits::MESH_STREAMS),
            ("morph targets", self.morphs.len(), limits::MORPH_TARGETS),
            ("streams in a morph target", most_morph_streams.unwrap_or(0), limits::MESH_STREAMS),
            ("indices in levels of detail", lod_indices, 2 * limits::MESH_INDICES),
        ] {
            if count > limit {
                let cause = format!("the mesh has {count} {what}, and the limit is {limit}");
                return Err(Problem::new(ProblemKind::Limit, cause, "split it or simplify it"));
            }
        }
        self.streams.iter().try_for_each(|stream| self.validate_stream(stream))?;
        self.validate_corners(self.corner_count(), self.indices.as_ref().map_or(&[], |indices| indices))?;
        for lod in &self.lods {
            self.validate_corners(lod.indices.len(), &lod.indices)?;
            ensure(lod.error >= 0.0 && lod.error.is_finite(), "a level of detail has no usable error")?;
        }
        for offsets in self.morphs.iter().flat_map(|target| &target.streams) {
            self.validate_stream(offsets)?;
            ensure(
                self.find(&offsets.name).is_some_and(|base| base.width >= offsets.width),
                "a morph has no stream to add to",
            )?;
        }
        for (joints, _) in self.influences() {
            let usable = |joint: &f32| (0.0..limits::NODES as f32).contains(joint);
            ensure(joints.data.iter().all(usable), "a joint index is out of range")?;
        }
        Ok(())
    }
}
