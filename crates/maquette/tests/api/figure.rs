//! Models put together in memory, as the cooker would make them.

use std::any::Any;

use maquette::{
    Asset, AssetKind, Clip, Material, Mesh, Model, Scene,
    glam::{Mat4, Vec3},
};
use maquette_core::Transform;
use maquette_format::{AssetName, Channel, Curve, Joint, MaterialSlot, ModelNode, ModelPart, Skeleton, Skin};

pub struct Figure {
    file: AssetName,
    pub model: Model,
    skins: Vec<Skin>,
    held: Vec<Box<dyn Any>>,
}

/// A model and the handles that keep its parts.
pub struct Made {
    pub model: Asset<Model>,
    _held: Vec<Box<dyn Any>>,
}

/// A straight run over one second.
pub fn curve(node: &str, channel: Channel, name: &str, from: &[f32], to: &[f32]) -> Curve {
    let (times, values) = (vec![0.0, 1.0].into(), [from, to].concat().into());
    Curve {
        node: node.into(),
        channel,
        name: name.into(),
        width: from.len() as u32,
        times,
        values,
        ..Curve::default()
    }
}

pub fn slide(node: &str, from: Vec3, to: Vec3) -> Curve {
    curve(node, Channel::Position, "", &from.to_array(), &to.to_array())
}

impl Figure {
    pub fn new(file: &str) -> Self {
        Self { file: file.into(), model: Model::default(), skins: Vec::new(), held: Vec::new() }
    }

    fn add<T: AssetKind>(&mut self, scene: &mut Scene, name: &str, part: T) -> AssetName {
        let name = self.file.with_part(T::KIND.as_str(), name);
        self.held.push(Box::new(scene.assets().add(name.as_str(), part).unwrap()));
        name
    }

    pub fn node(&mut self, name: &str, parent: Option<u32>, position: Vec3) -> u32 {
        let transform = Transform { position, ..Transform::default() };
        self.model.nodes.push(ModelNode { name: name.into(), parent, transform, ..ModelNode::default() });
        self.model.nodes.len() as u32 - 1
    }

    pub fn slot(&mut self, scene: &mut Scene, name: &str, material: Material) {
        let material = self.add(scene, name, material);
        self.model.slots.push(MaterialSlot { name: name.into(), material, replacement: None });
    }

    pub fn mesh(&mut self, scene: &mut Scene, node: u32, mesh: Mesh, slot: u32) {
        let name = self.model.nodes[node as usize].name.clone();
        let name = self.add(scene, &name, mesh);
        self.model.nodes[node as usize].parts.push(ModelPart { mesh: self.model.meshes.len() as u32, slot });
        self.model.meshes.push(name);
    }

    /// Binds a node's mesh to `joints` where they now rest.
    pub fn skin(&mut self, node: u32, joints: Vec<u32>) {
        let nodes = &self.model.nodes;
        let inverse_bind = |&joint: &u32| {
            let line = std::iter::successors(Some(joint), |&joint| nodes[joint as usize].parent);
            let place: Vec3 = line.map(|joint| nodes[joint as usize].transform.position).sum();
            Mat4::from_translation(-place).to_cols_array()
        };
        let inverse_binds = joints.iter().map(inverse_bind).collect::<Vec<_>>().into();
        self.model.nodes[node as usize].skin = Some(self.skins.len() as u32);
        self.skins.push(Skin { joints, inverse_binds });
    }

    /// One second long.
    pub fn clip(&mut self, scene: &mut Scene, name: &str, curves: Vec<Curve>) {
        let mut clip = Clip::default();
        (clip.name, clip.duration, clip.curves) = (Some(name.into()), 1.0, curves);
        let name = self.add(scene, name, clip);
        self.model.clips.push(name);
    }

    pub fn finish(mut self, scene: &mut Scene) -> Made {
        let joint =
            |node: &ModelNode| Joint { name: node.name.clone(), parent: node.parent, rest: node.transform };
        let (joints, skins) = (self.model.nodes.iter().map(joint).collect(), std::mem::take(&mut self.skins));
        self.model.skeleton = Some(self.add(scene, "skeleton", Skeleton { joints, skins }));
        Made { model: scene.assets().add(self.file.as_str(), self.model).unwrap(), _held: self.held }
    }
}
