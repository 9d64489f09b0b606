//! The fonts and images that elements name: opened once, and watched for changes.

use std::sync::Arc;

use foldhash::HashMap;
use maquette_assets::{Asset, AssetKind};
use maquette_format::{AssetName, Filter, Font, Image, Ref, Result, Texture, Wrap, builtin, limits};
use maquette_frame::{ByAddress, Sampling, TextureBinding, TextureSource, Textures};
use maquette_scene::Scene;
use maquette_text::Face;

struct Entry<T, Opened> {
    /// The asset, and the version of it that was opened.
    loaded: Option<(Asset<T>, Arc<T>)>,
    /// Rises when an asset that could not be loaded appears.
    edition: u64,
    opened: Option<Opened>,
}

struct Shelf<T, Opened>(HashMap<AssetName, Entry<T, Opened>>);

impl<T, Opened> Default for Shelf<T, Opened> {
    fn default() -> Self {
        Self(HashMap::default())
    }
}

impl<T: AssetKind, Opened: Clone> Shelf<T, Opened> {
    /// What fails is reported, and not tried again until it changes.
    fn get(
        &mut self,
        name: &Ref<T>,
        scene: &mut Scene,
        open: impl FnOnce(Arc<T>) -> Result<Opened>,
    ) -> Option<Opened> {
        let entry = self.0.entry(name.name().clone()).or_insert_with(|| {
            let loaded = scene.assets().load::<T>(name.name().clone()).map(|asset| (asset.get(), asset));
            let opened = loaded
                .as_ref()
                .map_err(Clone::clone)
                .and_then(|(data, _)| open(data.clone()).map_err(|problem| problem.in_file(name.name())));
            Entry {
                loaded: loaded.ok().map(|(data, asset)| (asset, data)),
                edition: scene.assets().edition(T::KIND, name.name()),
                opened: opened.map_err(|problem| scene.frame_data().problems.report(problem)).ok(),
            }
        });
        entry.opened.clone()
    }

    /// Returns whether any had changed.
    fn forget_changed(&mut self, scene: &mut Scene) -> bool {
        let count = self.0.len();
        self.0.retain(|name, entry| match &entry.loaded {
            Some((asset, data)) => Arc::ptr_eq(&asset.get(), data),
            None => scene.assets().edition(T::KIND, name) == entry.edition,
        });
        self.0.len() != count
    }
}

/// An image as the renderer takes it.
#[derive(Clone)]
pub struct Picture {
    pub textures: Textures,
    /// In pixels; unknown for a camera's target and for an image that is missing.
    pub size: Option<glam::Vec2>,
}

impl Picture {
    fn new(source: TextureSource, filter: Filter, size: Option<glam::Vec2>) -> Self {
        let sampling = Sampling { filter, wrap: [Wrap::Clamp; 2], mipmaps: true, anisotropy: 1 };
        Self { textures: [Some(TextureBinding { source, sampling })].into(), size }
    }
}

#[derive(Default)]
pub struct Library {
    fonts: Shelf<Font, Face>,
    images: Shelf<Image, Picture>,
}

impl Library {
    /// The faces of the fonts that can be used, and then the default.
    pub fn faces(&mut self, fonts: &[Ref<Font>], scene: &mut Scene) -> Vec<Face> {
        let default = Ref::from(builtin::SANS);
        let names = fonts.iter().take(limits::TEXT_FONTS).chain([&default]);
        names.filter_map(|name| self.fonts.get(name, scene, Face::open)).collect()
    }

    pub fn picture(&mut self, name: &Ref<Image>, scene: &mut Scene) -> Picture {
        if let Some(target) = Texture::new(name.clone()).target() {
            return Picture::new(TextureSource::Target(target.into()), Filter::Linear, None);
        }
        let open = |image: Arc<Image>| {
            let (filter, size) = (image.filter, glam::UVec2::new(image.width, image.height).as_vec2());
            // Whatever its name suggests, what is put on the screen is colour.
            let source =
                TextureSource::Image { image: ByAddress(image), name: name.as_str().into(), srgb: true };
            Ok(Picture::new(source, filter, Some(size)))
        };
        let missing = || Picture::new(TextureSource::Placeholder, Filter::Nearest, None);
        self.images.get(name, scene, open).unwrap_or_else(missing)
    }

    /// Returns whether any font or image had changed.
    pub fn forget_changed(&mut self, scene: &mut Scene) -> bool {
        self.fonts.forget_changed(scene) | self.images.forget_changed(scene)
    }

    /// Lets go of all but the built-in fonts and the assets in `used`.
    pub fn keep_only(&mut self, used: &foldhash::HashSet<&AssetName>) {
        self.fonts.0.retain(|name, _| name.is_builtin() || used.contains(name));
        self.images.0.retain(|name, _| used.contains(name));
    }
}
