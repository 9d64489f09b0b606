//! What differs between the kinds of asset when they are loaded.

use maquette_format::{
    AssetName, Clip, Cooked, Game, Image, Kind, Level, Material, Mesh, Model, Result, Shader, Skeleton, Sky,
    builtin, property::Property,
};

use crate::{Assets, asset::Held};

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

    /// Loads what it names. Failures are left for the asset's user to meet, who knows what to do without.
    #[doc(hidden)]
    fn dependencies(&self, _assets: &mut Assets) -> Vec<Held> {
        Vec::new()
    }
}

fn hold<T: AssetKind>(assets: &mut Assets, name: &AssetName) -> Option<Held> {
    Some(assets.load::<T>(name.clone()).ok()?.0)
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

    fn dependencies(&self, assets: &mut Assets) -> Vec<Held> {
        let mut held = Vec::new();
        self.visit_assets(&mut Vec::new(), &mut |_, kind, name| {
            held.extend(if kind == Kind::Shader {
                hold::<Shader>(assets, name)
            } else {
                hold::<Image>(assets, name)
            });
        });
        held
    }
}

impl AssetKind for Model {
    fn dependencies(&self, assets: &mut Assets) -> Vec<Held> {
        let mut held: Vec<_> = self.meshes.iter().filter_map(|name| hold::<Mesh>(assets, name)).collect();
        held.extend(self.slots.iter().filter_map(|slot| hold::<Material>(assets, &slot.material)));
        held
    }
}

impl AssetKind for Sky {
    fn cooked_name(name: &AssetName) -> AssetName {
        if name.split().1.is_some() { name.clone() } else { name.with_part(Self::PART.0, Self::PART.1) }
    }
}

impl AssetKind for Image {}
impl AssetKind for Skeleton {}
impl AssetKind for Clip {}
impl AssetKind for Level {}
impl AssetKind for Game {}
