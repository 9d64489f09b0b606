//! What the scene keeps for each node.

use maquette_assets::{Asset, Held};
use maquette_core::Handle;
use maquette_format::{Blend, Cull, Material, NodeDesc};

use crate::{animate::Rigging, construct::ConstructInstance, model::ModelInstance, tree::NONE};

/// A node of the scene. Game code holds it as a `Handle<Node>`.
///
/// ```
/// # use maquette::{glam::*, *};
/// # let mut engine = Engine::new();
/// # let scene = engine.scene();
/// let node: Handle<Node> = scene.spawn(NodeDesc::new().name("hero"))?;
/// assert_eq!(scene.desc(node).unwrap().name, "hero");
/// # Ok::<(), Problem>(())
/// ```
pub struct Node {
    pub(crate) desc: NodeDesc,
    /// Its key in its level or its construct.
    pub(crate) id: Option<Box<str>>,
    /// Rises with each node made, so that "the oldest" does not depend on which slots were free.
    pub(crate) serial: u64,
    /// Its place in the text of its level or its construct; the largest number for a spawned node.
    pub(crate) written_at: u32,
    pub(crate) inherited: Inherited,
    /// Whether it is listed for its subtree's looks to be worked out again.
    pub(crate) needs_dressing: bool,
    /// The node whose model it is an object of, or whose world it is a marker of.
    pub(crate) part_of: Option<u32>,
    /// Which of that model's nodes it is.
    pub(crate) index_in_model: u32,
    /// The node whose construct it is written in.
    pub(crate) member_of: Option<Handle<Node>>,
    pub(crate) construct: Option<Box<ConstructInstance>>,
    pub(crate) material: Option<Asset<Material>>,
    pub(crate) model: Option<Box<ModelInstance>>,
    pub(crate) images: Option<Box<HeldImages>>,
}

/// Keeps the images and fonts that a node names loaded.
pub struct HeldImages {
    _held: Vec<Held>,
}

impl HeldImages {
    pub fn of(held: Vec<Held>) -> Option<Box<Self>> {
        (!held.is_empty()).then(|| Box::new(Self { _held: held }))
    }
}

impl Node {
    pub(crate) fn rigging(&self) -> Option<&Rigging> {
        self.model.as_ref()?.rigging.as_ref()
    }

    pub(crate) fn rigging_mut(&mut self) -> Option<&mut Rigging> {
        self.model.as_mut()?.rigging.as_mut()
    }

    /// How messages refer to it.
    pub(crate) fn label(&self) -> String {
        match self.id.as_deref().unwrap_or(&self.desc.name) {
            "" => "a node without a name".into(),
            name => format!("node {name:?}"),
        }
    }
}

/// What a node has from itself or, failing that, from its nearest ancestor that sets it.
#[derive(Clone, Copy)]
pub struct Inherited {
    pub shown: bool,
    /// The nearest node that sets a material.
    pub material_from: u32,
    /// The nearest node that sets any parameter.
    pub scope: u32,
    pub cull: Option<Cull>,
    pub blend: Option<Blend>,
    pub depth_test: Option<bool>,
    pub depth_write: Option<bool>,
    pub cast_shadows: Option<bool>,
    pub margin: Option<f32>,
}

impl Inherited {
    pub const NOTHING: Self = Self {
        shown: true,
        material_from: NONE,
        scope: NONE,
        cull: None,
        blend: None,
        depth_test: None,
        depth_write: None,
        cast_shadows: None,
        margin: None,
    };

    /// What the node in `slot` has, when its parent has `self`.
    pub fn below(&self, slot: u32, desc: &NodeDesc) -> Self {
        Self {
            shown: self.shown && desc.visible,
            material_from: if desc.material.is_some() { slot } else { self.material_from },
            scope: if desc.params.is_empty() && desc.textures.is_empty() { self.scope } else { slot },
            cull: desc.cull.or(self.cull),
            blend: desc.blend.or(self.blend),
            depth_test: desc.depth_test.or(self.depth_test),
            depth_write: desc.depth_write.or(self.depth_write),
            cast_shadows: desc.cast_shadows.or(self.cast_shadows),
            margin: desc.margin.or(self.margin),
        }
    }
}

/// Whether going from `old` to `new` can change how anything at or below the node is drawn.
pub fn changes_looks(old: &NodeDesc, new: &NodeDesc) -> bool {
    let state = |desc: &NodeDesc| {
        (
            desc.visible,
            desc.cull,
            desc.blend,
            desc.depth_test,
            desc.depth_write,
            desc.cast_shadows,
            desc.margin,
        )
    };
    state(old) != state(new)
        || old.image.as_ref().map(|image| &image.source) != new.image.as_ref().map(|image| &image.source)
        || old.text.as_ref().map(|text| &text.font) != new.text.as_ref().map(|text| &text.font)
        || (&old.mesh, &old.material, &old.materials) != (&new.mesh, &new.material, &new.materials)
        || (&old.params, &old.textures, &old.morphs) != (&new.params, &new.textures, &new.morphs)
}
