//! Hands out assets by name.
//!
//! Only weak references are kept here, so each asset is loaded once and lives as long as its users do.

use std::{collections::BTreeMap, path::PathBuf, sync::Arc};

use maquette_format::{AssetName, Kind, Model, Problem, ProblemKind, Ref, Result, Shader, shader_form};

use crate::{
    Asset, AssetKind, Mount,
    asset::Held,
    kinds::for_kind,
    preload::Workers,
    reader::{Reader, index_of_part, part_at},
    reload::Changes,
    weak_table::WeakTable,
};

/// Loads cooked assets, and takes those that game code makes.
///
/// ```
/// # use maquette::{glam::*, *};
/// # let mut engine = Engine::new();
/// # let scene = engine.scene();
/// let sphere = scene.assets().load::<Mesh>("builtin:sphere")?;
/// assert_eq!(scene.assets().loaded()["mesh"], 1);
///
/// let missing = scene.assets().load::<Model>("hero.glb").unwrap_err();
/// assert_eq!(missing.kind(), ProblemKind::NotFound);
/// # Ok::<(), Problem>(())
/// ```
#[derive(Default)]
pub struct Assets {
    pub(crate) reader: Reader,
    pub(crate) workers: Workers,
    pub(crate) changes: Changes,
    live: WeakTable,
    /// Built-in shaders stay, because their pipelines are costly to make again.
    pinned: Vec<Held>,
}

impl Assets {
    /// Reads assets from a bundle that `maquette pack` wrote, or from a game's `.maquette/cooked` folder. The last
    /// mount wins, for assets that are not loaded yet.
    pub fn mount(&mut self, path: impl Into<PathBuf>) -> Result<()> {
        self.reader.push(crate::mount::open(path.into())?);
        Ok(())
    }

    #[doc(hidden)]
    pub fn push_mount(&mut self, mount: impl Mount + 'static) {
        self.reader.push(Arc::new(mount));
    }

    #[doc(hidden)]
    pub fn mount_count(&self) -> usize {
        self.reader.mounts.len()
    }

    /// The input maps of all mounts, in name order. A later mount may have removed some of them.
    #[doc(hidden)]
    pub fn input_maps(&self) -> std::collections::BTreeSet<AssetName> {
        self.reader.mounts.iter().flat_map(|mount| mount.input_maps()).collect()
    }

    /// The asset of that name, which is read unless it is loaded already.
    pub fn load<T: AssetKind>(&mut self, name: impl Into<Ref<T>>) -> Result<Asset<T>> {
        let name = self.resolve_index(T::KIND, T::cooked_name(name.into().name()))?;
        if let Some(asset) = self.find(&name) {
            return Ok(asset);
        }
        let data = match T::builtin(&name, self) {
            Some(made) => Arc::new(made?),
            None => self.reader.read(&name).inspect_err(|_| self.changes.wait_for(T::KIND, &name, None))?,
        };
        let asset = self.register(name.clone(), data);
        if T::KIND == Kind::Shader && name.is_builtin() {
            self.pinned.push(asset.0.clone());
        }
        Ok(asset)
    }

    /// Makes `asset` available under `name` for as long as the handle or anything that uses it lives.
    ///
    /// If an asset of that name is loaded, it is replaced, and its users change with it. That is how a mesh is
    /// updated while the game runs.
    pub fn add<T: AssetKind>(&mut self, name: &str, mut asset: T) -> Result<Asset<T>> {
        let name = T::cooked_name(&AssetName::new(name));
        if name.is_builtin() || name.as_str().is_empty() {
            return Err(Problem::invalid(format!("an asset cannot be called {name:?}"), "pick another name"));
        }
        asset.validate().map_err(|problem| problem.in_file(&name))?;
        asset.complete();
        let Some(old) = self.find::<T>(&name) else {
            let new = self.register(name.clone(), Arc::new(asset));
            self.announce(T::KIND, &name);
            return Ok(new);
        };
        self.replace(&old, &name, Arc::new(asset));
        Ok(old)
    }

    /// Compiles WGSL in the engine's shader form, without imports, and [`add`](Self::add)s it.
    pub fn add_shader(&mut self, name: &str, source: &str) -> Result<Asset<Shader>> {
        let shader = self.compile(&AssetName::new(name), source)?;
        self.add(name, shader)
    }

    pub(crate) fn compile(&self, name: &AssetName, source: &str) -> Result<Shader> {
        shader_form::compile(name, source, &mut |import| {
            let cause = format!("it imports {import}, but only the cooker can read imports");
            Err(Problem::new(
                ProblemKind::Unsupported,
                cause,
                "put the shader in assets/, or paste the code in",
            ))
        })
    }

    /// How many distinct assets of each kind are loaded.
    pub fn loaded(&self) -> BTreeMap<&'static str, usize> {
        let mut counts = BTreeMap::new();
        self.live.kinds().for_each(|kind| *counts.entry(kind.as_str()).or_default() += 1);
        counts
    }

    pub(crate) fn find<T: AssetKind>(&self, name: &AssetName) -> Option<Asset<T>> {
        self.live.get(T::KIND, name).map(Asset)
    }

    fn register<T: AssetKind>(&mut self, name: AssetName, data: Arc<T>) -> Asset<T> {
        let dependencies = self.load_dependencies(&name, &*data);
        let asset = Asset::new(name.clone(), data, dependencies);
        self.live.insert(T::KIND, name, &asset.0);
        asset
    }

    /// Failures are left for the asset's user to meet, who knows what to do without.
    pub(crate) fn load_dependencies<T: AssetKind>(&mut self, owner: &AssetName, data: &T) -> Vec<Held> {
        let mut held = Vec::new();
        if T::HOLDS.is_empty() {
            return held;
        }
        data.visit_needs(&mut |kind, name| {
            if T::HOLDS.contains(&kind) {
                match for_kind!(kind, U => self.load::<U>(name.clone()).map(|asset| asset.0 as Held)) {
                    Some(Ok(asset)) => held.push(asset),
                    _ => self.changes.wait_for(kind, name, Some((T::KIND, owner.clone()))),
                }
            }
        });
        held
    }

    /// Turns `file#kind/@2` into that part's own name.
    fn resolve_index(&mut self, kind: Kind, name: AssetName) -> Result<AssetName> {
        let Some((file, index)) = index_of_part(&name) else { return Ok(name) };
        // Another version of the file may have another part in that place.
        self.changes.wait_for(kind, &file, None);
        // Read and not loaded: loading would bring in all of its meshes and images.
        let model =
            self.find::<Model>(&file).map_or_else(|| self.reader.read(&file), |model| Ok(model.get()))?;
        part_at(&model, kind, index).map_err(|problem| problem.in_file(&name))
    }
}

#[cfg(test)]
mod tests {
    use maquette_format::{ColorSpace, Image, Material, encode};

    use super::*;
    use crate::MemoryMount;

    fn square(side: u32) -> Image {
        Image::rgba8(side, side, ColorSpace::Srgb, vec![0; (side * side * 4) as usize])
    }

    fn mount_with(name: &str, image: &Image) -> MemoryMount {
        [(name.into(), encode(&name.into(), image))].into_iter().collect()
    }

    #[test]
    fn the_last_mount_wins_and_one_copy_is_shared_until_its_last_user_goes() {
        let mut assets = Assets::default();
        assets.push_mount(mount_with("a.png", &square(1)));
        assets.push_mount(mount_with("A.PNG", &square(2)));
        let first = assets.load::<Image>("a.png").unwrap();
        let material = assets.add("m", Material::new().texture("pattern", "./A.png")).unwrap();
        assert_eq!((first.get().width(), assets.loaded()["image"]), (2, 1));

        drop(first);
        assert_eq!(assets.loaded()["image"], 1, "the material still uses it");
        drop(material);
        assert!(assets.loaded().is_empty());
    }

    #[test]
    fn adding_under_a_loaded_name_replaces_through_old_handles() {
        let mut assets = Assets::default();
        let old = assets.add("a", square(1)).unwrap();
        assets.add("a", square(4)).unwrap();
        assert_eq!((old.get().width(), assets.pop_replaced()), (4, Some((Kind::Image, old.id()))));

        let cut = assets.add("a", Image::rgba8(2, 2, ColorSpace::Srgb, vec![0; 3])).unwrap_err();
        assert_eq!((cut.kind(), cut.file(), old.get().width()), (ProblemKind::Invalid, Some("a"), 4));
    }

    #[test]
    fn parts_are_found_by_index() {
        let (mut assets, mut model) = (Assets::default(), Model::default());
        model.images = vec!["m.glb#image/a".into(), "m.glb#image/b".into()];
        assets.push_mount(mount_with("m.glb#image/b", &square(2)));
        assets.push_mount(
            [("m.glb".into(), encode(&"m.glb".into(), &model))].into_iter().collect::<MemoryMount>(),
        );
        assert_eq!(assets.load::<Image>("m.glb#image/@1").unwrap().name(), "m.glb#image/b");
        assert_eq!(assets.load::<Image>("m.glb#image/@2").unwrap_err().kind(), ProblemKind::NotFound);
    }
}
