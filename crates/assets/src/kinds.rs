//! What differs between the kinds of asset when they are loaded.

use maquette_format::{
    AssetName, Clip, Construct, Cooked, Game, Image, Kind, Level, Material, Mesh, Model, NodeDesc, Result,
    Shader, Skeleton, Sky, builtin, property::Property,
};
use maquette_voxel::{Region, Voxels};

use crate::Assets;

/// Each kind's type, under the kind's name.
pub(crate) mod types {
    pub use maquette_format::Script;
    pub use maquette_format::{
        Audio, Clip, Construct, Font, Game, Image, Level, Material, Mesh, Model, Shader, Skeleton, Sky,
    };
    pub use maquette_voxel::{Region, Voxels};
    pub type Input = maquette_format::InputMap;
}

/// Evaluates `$body` with `$T` standing for the type of the kind `$kind`, if [`Assets`] holds that kind.
macro_rules! for_kind {
    ($kind:expr, $T:ident => $body:expr) => {
        for_kind!($kind, $T => $body, Mesh Image Sky Shader Skeleton Clip Font Audio Material Model Construct Voxels Region Script Level Game Input)
    };
    ($kind:expr, $T:ident => $body:expr, $($name:ident)*) => {
        match $kind {
            $(maquette_format::Kind::$name => {
                type $T = $crate::kinds::types::$name;
                Some($body)
            })*
            #[allow(unreachable_patterns)]
            _ => None,
        }
    };
}
pub(crate) use for_kind;

type Visit<'a> = dyn FnMut(Kind, &AssetName) + 'a;

/// The kinds of asset that [`Assets`] holds. Only the engine implements it.
pub trait AssetKind: Cooked {
    #[doc(hidden)]
    fn builtin(_name: &AssetName, _assets: &mut Assets) -> Option<Result<Self>> {
        None
    }

    /// The name under which the asset that users call `name` is cooked.
    #[doc(hidden)]
    fn cooked_name(name: &AssetName) -> AssetName {
        name.clone()
    }

    /// Adds what the cooker would have, to a valid asset that game code made.
    #[doc(hidden)]
    fn complete(&mut self) {}

    /// Each asset that it names, which is preloaded with it.
    #[doc(hidden)]
    fn visit_needs(&self, _visit: &mut Visit) {}

    /// The kinds among its needs that are loaded with it, and stay loaded while it does.
    #[doc(hidden)]
    const HOLDS: &[Kind] = &[];
}

impl AssetKind for Mesh {
    fn builtin(name: &AssetName, _: &mut Assets) -> Option<Result<Self>> {
        builtin::mesh(name).map(Ok)
    }

    fn complete(&mut self) {
        self.add_missing_normals();
    }
}

impl AssetKind for Shader {
    fn builtin(name: &AssetName, assets: &mut Assets) -> Option<Result<Self>> {
        builtin::shader_source(name).map(|source| assets.compile(name, source))
    }
}

impl AssetKind for Material {
    fn builtin(name: &AssetName, _: &mut Assets) -> Option<Result<Self>> {
        builtin::material(name).map(Ok)
    }

    fn visit_needs(&self, visit: &mut Visit) {
        self.visit_assets(&mut Vec::new(), &mut |_, kind, name| visit(kind, name));
    }

    const HOLDS: &[Kind] = &[Kind::Shader, Kind::Image];
}

impl AssetKind for Model {
    fn visit_needs(&self, visit: &mut Visit) {
        for kind in [Kind::Mesh, Kind::Material, Kind::Skeleton, Kind::Clip] {
            self.parts_of_kind(kind).into_iter().for_each(|name| visit(kind, name));
        }
        self.slots.iter().flat_map(|slot| &slot.replacement).for_each(|name| visit(Kind::Material, name));
    }

    const HOLDS: &[Kind] = &[Kind::Mesh, Kind::Material];
}

impl AssetKind for Construct {
    fn visit_needs(&self, visit: &mut Visit) {
        self.nodes.iter().for_each(|node| visit_needs_of_node(&node.properties, visit));
    }
}

impl AssetKind for Voxels {
    fn visit_needs(&self, visit: &mut Visit) {
        self.regions.iter().for_each(|region| visit(Kind::Region, &region.asset));
    }
}

impl AssetKind for Level {
    fn visit_needs(&self, visit: &mut Visit) {
        self.environment.visit_assets(&mut Vec::new(), &mut |_, kind, name| visit(kind, name));
        self.nodes.iter().for_each(|node| visit_needs_of_node(&node.properties, visit));
    }
}

fn visit_needs_of_node(node: &NodeDesc, visit: &mut Visit) {
    node.visit_assets(&mut Vec::new(), &mut |_, kind, name| visit(kind, name));
    // A clip without a dot in its name is one of the model's own, which come with the model.
    if let Some(animation) = node.animation.as_ref().filter(|animation| animation.clip.contains('.')) {
        let clip = AssetName::new(&animation.clip);
        visit(Kind::Clip, &if clip.split().1.is_some() { clip } else { clip.with_part("clip", "@0") });
    }
}

impl AssetKind for Sky {
    fn cooked_name(name: &AssetName) -> AssetName {
        if name.split().1.is_some() { name.clone() } else { name.with_part(Self::PART.0, Self::PART.1) }
    }
}

impl AssetKind for types::Font {
    fn builtin(name: &AssetName, _: &mut Assets) -> Option<Result<Self>> {
        builtin::font(name).map(Ok)
    }
}

impl AssetKind for Region {}
impl AssetKind for Image {}
impl AssetKind for Skeleton {}
impl AssetKind for Clip {}
impl AssetKind for Game {}
impl AssetKind for maquette_format::Audio {}
impl AssetKind for types::Input {}
impl AssetKind for maquette_format::Script {}
