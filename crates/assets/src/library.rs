//! Finds cooked assets by name across a stack of mounts; the last mount that has the name wins.
//!
//! Only weak references are kept here, so each asset is loaded once and lives as long as its users do.

use std::{
    any::Any,
    collections::BTreeMap,
    path::PathBuf,
    sync::{Arc, Weak},
};

use foldhash::HashMap;
use maquette_format::{
    AssetName, Kind, Model, Problem, ProblemKind, Ref, Result, Shader, builtin, decode, nearest_name,
    shader_form,
};

use crate::{Asset, AssetKind, FolderMount, Mount, asset::Held};

/// Loads cooked assets, and takes those that game code makes.
#[derive(Default)]
pub struct Assets {
    mounts: Vec<Box<dyn Mount>>,
    live: HashMap<(Kind, AssetName), Weak<dyn Any + Send + Sync>>,
    /// How many entries `live` may have before the dead ones are dropped.
    sweep_at: usize,
    /// Built-in shaders stay, because their pipelines are costly to make again.
    pinned: Vec<Held>,
    replaced: Vec<(Kind, u64)>,
}

impl Assets {
    /// Reads assets from a folder that `maquette cook` wrote, a game's `.maquette/cooked`. The last mount wins.
    pub fn mount(&mut self, folder: impl Into<PathBuf>) -> Result<()> {
        let folder = folder.into();
        folder.read_dir().map_err(|error| Problem::io("read", &folder, &error))?;
        self.push_mount(FolderMount(folder));
        Ok(())
    }

    #[doc(hidden)]
    pub fn push_mount(&mut self, mount: impl Mount + 'static) {
        self.mounts.push(Box::new(mount));
    }

    /// The asset of that name, which is read unless it is loaded already.
    pub fn load<T: AssetKind>(&mut self, name: impl Into<Ref<T>>) -> Result<Asset<T>> {
        let name = self.resolve_index(T::KIND, T::cooked_name(name.into().name()))?;
        if let Some(asset) = self.find(&name) {
            return Ok(asset);
        }
        let data = match T::builtin(&name, self) {
            Some(made) => made?,
            None => self.read(&name)?,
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
        let Some(old) = self.find::<T>(&name) else { return Ok(self.register(name, asset)) };
        let dependencies = asset.dependencies(self);
        old.replace(asset, dependencies);
        if !self.replaced.contains(&(T::KIND, old.id())) {
            self.replaced.push((T::KIND, old.id()));
        }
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
        for ((kind, _), _) in self.live.iter().filter(|(_, asset)| asset.strong_count() > 0) {
            *counts.entry(kind.as_str()).or_default() += 1;
        }
        counts
    }

    /// Takes one of the kinds and ids of the assets that have been replaced.
    #[doc(hidden)]
    pub fn pop_replaced(&mut self) -> Option<(Kind, u64)> {
        self.replaced.pop()
    }

    fn find<T: AssetKind>(&self, name: &AssetName) -> Option<Asset<T>> {
        self.live.get(&(T::KIND, name.clone()))?.upgrade()?.downcast().ok().map(Asset)
    }

    fn register<T: AssetKind>(&mut self, name: AssetName, data: T) -> Asset<T> {
        let dependencies = data.dependencies(self);
        let asset = Asset::new(name.clone(), data, dependencies);
        if self.live.len() >= self.sweep_at {
            self.live.retain(|_, asset| asset.strong_count() > 0);
            self.sweep_at = 2 * self.live.len() + 64;
        }
        self.live.insert((T::KIND, name), Arc::downgrade(&asset.0) as _);
        asset
    }

    fn read<T: AssetKind>(&self, name: &AssetName) -> Result<T> {
        for mount in self.mounts.iter().rev() {
            if let Some(bytes) = mount.read(name)? {
                return decode(name, &bytes);
            }
        }
        let fix = match nearest_name(name.as_str(), builtin::names(T::KIND)) {
            Some(nearest) => format!("did you mean {nearest}?"),
            None => "check its path from assets/ and that it cooks; game code must keep the handle of what it adds".into(),
        };
        Err(Problem::new(ProblemKind::NotFound, format!("there is no such {}", T::KIND), fix).in_file(name))
    }

    /// Turns `file#kind/@2` into that part's own name.
    fn resolve_index(&self, kind: Kind, name: AssetName) -> Result<AssetName> {
        let (file, Some((_, part))) = name.split() else { return Ok(name) };
        let Some(index) = part.strip_prefix('@').and_then(|index| index.parse::<usize>().ok()) else {
            return Ok(name);
        };
        // Read and not loaded: loading would bring in all of its meshes and images.
        let file = AssetName::new(file);
        let model = self
            .find::<Model>(&file)
            .map_or_else(|| self.read(&file).map(Arc::new), |model| Ok(model.get()))?;
        let parts = model.parts_of_kind(kind);
        parts.get(index).map(|&part| part.clone()).ok_or_else(|| {
            let cause = format!("the file has {} of the kind {kind}", parts.len());
            Problem::new(ProblemKind::NotFound, cause, "count from @0; `maquette inspect` lists them")
                .in_file(&name)
        })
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
