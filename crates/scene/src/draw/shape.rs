//! What the scene works out from a mesh, once for all of its instances.

use std::sync::{Arc, OnceLock};

use glam::Vec3;
use maquette_animation::SkinBounds;
use maquette_assets::Asset;
use maquette_core::{Bounds, Bvh};
use maquette_format::{Mesh, Shader, Stream};
use maquette_frame::ByAddress;

pub struct Shape {
    pub asset: Asset<Mesh>,
    pub name: Arc<str>,
    pub mesh: ByAddress<Mesh>,
    pub instances: Vec<u32>,
    pub resting_bounds: Bounds,
    /// For each morph target, the box around its offsets.
    morph_bounds: Vec<Bounds>,
    skin_bounds: OnceLock<SkinBounds>,
    triangles: OnceLock<Bvh>,
}

impl Shape {
    pub fn new(asset: Asset<Mesh>, instances: Vec<u32>) -> Self {
        let mesh = asset.get();
        let morph_bounds = mesh.morphs.iter().map(|target| {
            let offsets = target.streams.iter().find(|stream| stream.name == "position");
            let offsets = offsets
                .into_iter()
                .flat_map(|stream| (0..mesh.vertex_count()).map(|at| stream.get(at).truncate()));
            Bounds::around(offsets.chain([Vec3::ZERO]))
        });
        Self {
            name: asset.name().into(),
            resting_bounds: mesh.bounds(),
            morph_bounds: morph_bounds.collect(),
            mesh: ByAddress(mesh),
            asset,
            instances,
            skin_bounds: OnceLock::new(),
            triangles: OnceLock::new(),
        }
    }

    /// A box around the mesh under these morph weights.
    pub fn bounds(&self, weights: &[f32]) -> Bounds {
        self.morph_bounds.iter().zip(weights).fold(self.resting_bounds, |bounds, (offsets, &weight)| {
            let (a, b) = (offsets.min * weight, offsets.max * weight);
            Bounds { min: bounds.min + a.min(b), max: bounds.max + a.max(b) }
        })
    }

    pub fn skin_bounds(&self) -> &SkinBounds {
        self.skin_bounds.get_or_init(|| SkinBounds::new(&self.mesh))
    }

    /// The hierarchy over its triangles at rest, which is built for the first ray that needs it.
    pub fn triangles(&self) -> &Bvh {
        self.triangles.get_or_init(|| {
            let positions = self.mesh.positions();
            let corners = (0..self.mesh.triangle_count()).map(|triangle| self.mesh.triangle(triangle));
            Bvh::from_boxes(corners.map(|corners| Bounds::around(corners.map(|vertex| positions[vertex]))))
        })
    }

    /// A stream that the shader reads, that the mesh lacks, and that has no neutral value.
    pub fn missing_stream<'a>(&self, shader: &'a Shader) -> Option<&'a str> {
        let mut names = shader.streams.iter().map(|stream| stream.name.as_str());
        names.find(|name| self.mesh.find(name).is_none() && Stream::neutral(name).is_none())
    }
}
