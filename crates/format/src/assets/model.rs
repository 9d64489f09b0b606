//! Models: an artist's file as a hierarchy that names its separately cooked parts.

use maquette_core::Transform;
use serde::{Deserialize, Serialize};

use super::{all_finite, at_most, validate_hierarchy};
use crate::{AssetName, Camera, Cooked, Kind, Light, Named, NodeDesc, Result, Value, cooked::ensure, limits};

/// A mesh and the material slot that it is drawn with, as indices into the model's lists.
#[derive(Clone, Copy, PartialEq, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct ModelPart {
    pub mesh: u32,
    pub slot: u32,
}

#[derive(Clone, PartialEq, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct ModelNode {
    /// Not empty, and unique in the model.
    pub name: String,
    pub parent: Option<u32>,
    pub transform: Transform,
    pub parts: Vec<ModelPart>,
    /// One of the skeleton's skins. The joints then place the parts in the model's space, and this node does not.
    pub skin: Option<u32>,
    /// One for each morph target of its parts, which all have the same targets.
    pub morph_weights: Vec<f32>,
    /// Looks along the node's +Z.
    pub camera: Option<Camera>,
    /// Shines along the node's +Z.
    pub light: Option<Light>,
    /// The artist's custom properties. The numeric ones are also parameters, under their shader names.
    pub custom: Named<Value>,
}

impl ModelNode {
    /// Its name, and what it carries besides meshes.
    pub fn unplaced_desc(&self) -> NodeDesc {
        let mut desc = NodeDesc::new().name(&self.name);
        (desc.camera, desc.light) = (self.camera.clone().map(Box::new), self.light.clone().map(Box::new));
        desc.custom = self.custom.clone();
        desc
    }
}

#[derive(Clone, PartialEq, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct MaterialSlot {
    /// The material's name in the artist's tool; unique in the model.
    pub name: String,
    pub material: AssetName,
    /// The game's own material for this slot, from the import settings or a custom property.
    pub replacement: Option<AssetName>,
}

/// A model file. Its lists are in the file's order, which `#clip/@2` and the like count in.
///
/// ```no_run
/// # use maquette::{glam::*, *};
/// # let mut engine = Engine::new();
/// # let scene = engine.scene();
/// scene.assets().mount(".maquette/cooked")?;
/// let hero = scene.assets().load::<Model>("hero.glb")?;
/// hero.get().clip_names().for_each(|clip| println!("{clip}"));
/// # Ok::<(), Problem>(())
/// ```
#[derive(Clone, PartialEq, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct Model {
    /// Parents before children.
    #[doc(hidden)]
    pub nodes: Vec<ModelNode>,
    #[doc(hidden)]
    pub meshes: Vec<AssetName>,
    #[doc(hidden)]
    pub slots: Vec<MaterialSlot>,
    #[doc(hidden)]
    pub images: Vec<AssetName>,
    /// Set if it has skins or clips.
    #[doc(hidden)]
    pub skeleton: Option<AssetName>,
    #[doc(hidden)]
    pub clips: Vec<AssetName>,
}

impl Model {
    /// The names by which its clips are played.
    pub fn clip_names(&self) -> impl Iterator<Item = &str> {
        self.clips.iter().map(|clip| clip.split().1.map_or(clip.as_str(), |(_, name)| name))
    }

    /// Its clip of that name, or else the only one that is called `OBJECT|name`, as Blender names an FBX's clips.
    #[doc(hidden)]
    pub fn clip_named(&self, name: &str) -> Option<&AssetName> {
        let wanted = AssetName::new(name);
        let clips = || self.clips.iter().zip(self.clip_names());
        let mut by_action = clips().filter(|(_, own)| {
            own.rsplit_once('|').is_some_and(|(_, action)| AssetName::new(action) == wanted)
        });
        let exact =
            clips().find(|(clip, _)| **clip == AssetName::new(clip.split().0).with_part("clip", name));
        exact.or_else(|| by_action.next().filter(|_| by_action.next().is_none())).map(|(clip, _)| clip)
    }

    /// The names of its material slots.
    pub fn slot_names(&self) -> impl Iterator<Item = &str> {
        self.slots.iter().map(|slot| slot.name.as_str())
    }

    /// Its parts of one kind, in order.
    #[doc(hidden)]
    pub fn parts_of_kind(&self, kind: Kind) -> Vec<&AssetName> {
        match kind {
            Kind::Mesh => self.meshes.iter().collect(),
            Kind::Material => self.slots.iter().map(|slot| &slot.material).collect(),
            Kind::Image => self.images.iter().collect(),
            Kind::Skeleton => self.skeleton.iter().collect(),
            Kind::Clip => self.clips.iter().collect(),
            _ => Vec::new(),
        }
    }
}

impl Cooked for Model {
    const KIND: Kind = Kind::Model;

    fn validate(&self) -> Result<()> {
        validate_hierarchy(self.nodes.iter().map(|node| node.parent))?;
        let pieces: usize = self.nodes.iter().map(|node| node.parts.len()).sum();
        let most_custom = self.nodes.iter().map(|node| node.custom.len()).max().unwrap_or(0);
        at_most(limits::NODES, pieces, "placed meshes")?;
        at_most(limits::TABLE_ENTRIES, most_custom, "custom properties on one node")?;
        self.nodes.iter().try_for_each(|node| {
            let listed = |part: &ModelPart| {
                (part.mesh as usize) < self.meshes.len() && (part.slot as usize) < self.slots.len()
            };
            ensure(node.parts.iter().all(listed), "a node names no mesh or material")?;
            ensure(node.skin.is_none() || self.skeleton.is_some(), "a skinned node has no skeleton")?;
            ensure(
                node.transform.is_finite() && all_finite(&node.morph_weights),
                "a node's place is not finite",
            )
        })
    }
}
