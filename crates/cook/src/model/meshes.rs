//! Decides which meshes and skins to cook, and cooks them.
//!
//! A mesh is cooked once for each frame and size of skin that it is used with, which is nearly always once. glTF
//! repeats a mesh for each material that it is shown in; such twins are cooked once and drawn as one mesh.

use std::{
    collections::{BTreeMap, HashMap},
    hash::Hash,
};

use glam::Mat4;
use maquette_format::{self as format, AssetName, Result};
use rayon::prelude::*;

use super::{
    check::label,
    names,
    source::*,
    space::{Frame, Space},
    triangulate::draws_something,
    vertices::Recipe,
    within_limit,
};
use crate::Job;

/// Numbers in all the meshes of one file: 4 GiB.
const MOST_NUMBERS: usize = 1 << 30;

/// A mesh's index, its frame's key and the number of its skin's joints.
type VariantKey = (usize, [u32; 9], Option<usize>);

struct Variant<'a> {
    frame: Frame,
    /// The node that uses it first, and how.
    first_use: Option<(&'a Node, &'a Instance)>,
    /// For each primitive that draws something, its index in the mesh and in the model's list.
    cooked: Vec<(usize, u32)>,
    has_unweighted_points: bool,
}

pub struct Meshes<'a> {
    scene: &'a Scene,
    space: &'a Space,
    variants: BTreeMap<VariantKey, Variant<'a>>,
    /// By mesh.
    pub morph_names: Vec<Vec<String>>,
    pub names: Vec<AssetName>,
    /// For each cooked mesh, the first that is the same.
    twins: Vec<u32>,
    pub skins: Vec<format::Skin>,
    skin_indices: HashMap<(usize, [u32; 9], Option<usize>), u32>,
}

fn variant_of(scene: &Scene, space: &Space, node: usize, instance: &Instance) -> (VariantKey, Frame) {
    let skin = instance.skin.map(|skin| &scene.skins[skin]);
    let frame = skin.map_or(space.frames[node], |skin| space.skinned_frame(node, skin));
    ((instance.mesh, frame.key(), skin.map(|skin| skin.joints.len())), frame)
}

/// The UV set of the normal map that a primitive is first drawn with.
fn tangent_set(scene: &Scene, variant: &Variant, primitive: usize) -> usize {
    let material = variant.first_use.and_then(|(_, instance)| *instance.materials.get(primitive)?);
    let normal_map = material.and_then(|material| scene.materials[material].normal_texture.as_ref());
    normal_map.map_or(0, |texture| texture.uv_set.min(1))
}

/// Equal for plain triangles that share all their arrays.
fn identity(primitive: &Primitive) -> Option<impl Eq + Hash> {
    let Primitive { shape: Shape::Triangles, corners, attributes, influences: None, .. } = primitive else {
        return None;
    };
    let arrays =
        attributes.iter().map(|it| (it.role as u8, &it.name, it.width, it.values.as_ptr(), &it.by_corner));
    Some((corners, arrays.collect::<Vec<_>>()))
}

impl<'a> Meshes<'a> {
    pub fn plan(scene: &'a Scene, space: &'a Space, file: &AssetName) -> Self {
        let new =
            |frame, first_use| Variant { frame, first_use, cooked: Vec::new(), has_unweighted_points: false };
        let (mut variants, mut used) = (BTreeMap::new(), vec![false; scene.meshes.len()]);
        for (index, node) in scene.nodes.iter().enumerate() {
            for instance in &node.meshes {
                let (key, frame) = variant_of(scene, space, index, instance);
                variants.entry(key).or_insert_with(|| new(frame, Some((node, instance))));
                used[instance.mesh] = true;
            }
        }
        // A level can still name a mesh that no node of its file uses.
        let unused = (0..used.len()).filter(|&mesh| !used[mesh]);
        variants.extend(unused.map(|mesh| ((mesh, space.root.key(), None), new(space.root, None))));

        let (mut wanted_names, mut twins, mut firsts) = (Vec::new(), Vec::new(), HashMap::new());
        for (&(mesh, frame, joint_count), variant) in &mut variants {
            let Mesh { name, primitives, .. } = &scene.meshes[mesh];
            let name = variant.first_use.filter(|_| name.is_empty()).map_or(name, |(node, _)| &node.name);
            let drawn: Vec<_> =
                primitives.iter().enumerate().filter(|(_, part)| draws_something(part)).collect();
            for (place, &(index, primitive)) in drawn.iter().enumerate() {
                let own = wanted_names.len() as u32;
                variant.cooked.push((index, own));
                let key = (frame, joint_count, primitives.len() > 1, tangent_set(scene, variant, index));
                let identity = identity(primitive).filter(|_| scene.meshes[mesh].morph_count() == 0);
                twins.push(identity.map_or(own, |identity| *firsts.entry((identity, key)).or_insert(own)));
                variant.has_unweighted_points |= joint_count.is_some()
                    && primitive.corners.iter().any(|&point| primitive.weights_at(point).next().is_none());
                wanted_names.push(if drawn.len() == 1 || name.is_empty() {
                    name.clone()
                } else {
                    format!("{name}.{place}")
                });
            }
        }
        let names = names::unique_parts(wanted_names.iter().map(String::as_str), "mesh");
        let morph_names = scene.meshes.iter().map(|mesh| {
            let given =
                (0..mesh.morph_count()).map(|index| mesh.morph_names.get(index).map_or("", String::as_str));
            names::unique(given, "morph")
        });
        Self {
            scene,
            space,
            variants,
            morph_names: morph_names.collect(),
            names: names.iter().map(|name| file.with_part("mesh", name)).collect(),
            twins,
            skins: Vec::new(),
            skin_indices: HashMap::new(),
        }
    }

    /// For one use of a mesh, each primitive's index and cooked mesh, and the cooked skin.
    /// `places` gives each node's index in the skeleton.
    pub fn place(
        &mut self,
        node: usize,
        instance: &Instance,
        places: &[u32],
    ) -> (Vec<(usize, u32)>, Option<u32>) {
        let (key, frame) = variant_of(self.scene, self.space, node, instance);
        let variant = &self.variants[&key];
        let skin = instance.skin.map(|skin| {
            let own_joint = variant.has_unweighted_points.then_some(node);
            *self.skin_indices.entry((skin, frame.key(), own_joint)).or_insert_with(|| {
                let all = self.scene.skins[skin]
                    .joints
                    .iter()
                    .copied()
                    .chain(own_joint.map(|node| (node, Mat4::IDENTITY)));
                let convert = |(joint, inverse_bind): (usize, Mat4)| {
                    let converted =
                        self.space.frames[joint].matrix() * inverse_bind * frame.inverse().matrix();
                    (places[joint], converted.to_cols_array())
                };
                let (joints, inverse_binds): (_, Vec<_>) = all.map(convert).unzip();
                self.skins.push(format::Skin { joints, inverse_binds: inverse_binds.into() });
                self.skins.len() as u32 - 1
            })
        });
        (
            variant.cooked.iter().map(|&(primitive, mesh)| (primitive, self.twins[mesh as usize])).collect(),
            skin,
        )
    }

    pub fn cook(&self, job: &Job) -> Result<()> {
        // By the index of the first twin: the mesh's index, how to cook it, and every name that it goes by.
        let (mut work, mut size) = (BTreeMap::new(), 0);
        for (&(index, _, joint_count), variant) in &self.variants {
            for &(primitive, cooked) in &variant.cooked {
                let recipe = Recipe {
                    scene: self.scene,
                    mesh: &self.scene.meshes[index],
                    primitive: &self.scene.meshes[index].primitives[primitive],
                    frame: variant.frame,
                    joint_count,
                    tangent_set: tangent_set(self.scene, variant, primitive),
                    morph_names: &self.morph_names[index],
                };
                size += recipe.size();
                let (_, _, names) =
                    work.entry(self.twins[cooked as usize]).or_insert((index, recipe, Vec::new()));
                names.push(&self.names[cooked as usize]);
            }
        }
        within_limit("numbers in its meshes", size, MOST_NUMBERS)?;
        let cook = |(_, (index, recipe, names)): (u32, (usize, Recipe, Vec<&AssetName>))| {
            let mesh = recipe
                .cook(job)
                .map_err(|problem| problem.within(label("mesh", &recipe.mesh.name, index)))?;
            names.into_iter().try_for_each(|name| job.emit(name, &mesh))
        };
        // Collected first, so that the problem reported does not depend on threads.
        work.into_par_iter().map(cook).collect::<Vec<_>>().into_iter().collect()
    }
}
