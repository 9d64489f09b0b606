//! The handle that shares one asset. The asset is freed with its last handle.

use std::{
    any::Any,
    fmt,
    sync::{
        Arc, PoisonError, RwLock,
        atomic::{AtomicU64, Ordering},
    },
};

use maquette_format::{AssetName, Ref};

/// A handle of any kind, kept only so that its asset stays loaded.
pub type Held = Arc<dyn Any + Send + Sync>;

static NEXT_ID: AtomicU64 = AtomicU64::new(1);
static FREED: AtomicU64 = AtomicU64::new(0);

/// Rises whenever an asset is freed or replaced, so that caches know when to look for dead entries.
pub fn freed_so_far() -> u64 {
    FREED.load(Ordering::Relaxed)
}

/// A shared asset, which stays loaded while any handle or node uses it.
///
/// Nodes and materials name assets; a reference to a handle converts to its asset's name.
///
/// ```
/// # use maquette::{glam::*, *};
/// # let mut engine = Engine::new();
/// # let scene = engine.scene();
/// let square = |side| Image::rgba8(side, side, ColorSpace::Srgb, vec![255; (4 * side * side) as usize]);
/// let paper: Asset<Image> = scene.assets().add("paper", square(1))?;
/// scene.assets().add("paper", square(8))?;
/// assert_eq!(paper.get().width(), 8);
/// # Ok::<(), Problem>(())
/// ```
pub struct Asset<T>(pub(crate) Arc<Shared<T>>);

pub(crate) struct Shared<T> {
    id: u64,
    name: AssetName,
    current: RwLock<Version<T>>,
}

struct Version<T> {
    data: Arc<T>,
    _dependencies: Vec<Held>,
}

impl<T> Drop for Version<T> {
    fn drop(&mut self) {
        FREED.fetch_add(1, Ordering::Relaxed);
    }
}

impl<T> Asset<T> {
    pub(crate) fn new(name: AssetName, data: Arc<T>, dependencies: Vec<Held>) -> Self {
        let current = RwLock::new(Version { data, _dependencies: dependencies });
        Self(Arc::new(Shared { id: NEXT_ID.fetch_add(1, Ordering::Relaxed), name, current }))
    }

    pub(crate) fn replace(&self, data: Arc<T>, dependencies: Vec<Held>) {
        let version = Version { data, _dependencies: dependencies };
        *self.0.current.write().unwrap_or_else(PoisonError::into_inner) = version;
    }

    /// The asset as it is now. What this returns does not change when the asset is replaced.
    pub fn get(&self) -> Arc<T> {
        self.0.current.read().unwrap_or_else(PoisonError::into_inner).data.clone()
    }

    /// The name that nodes and materials know it by.
    pub fn name(&self) -> &str {
        self.0.name.as_str()
    }

    /// Never zero, and never used for another asset.
    #[doc(hidden)]
    pub fn id(&self) -> u64 {
        self.0.id
    }
}

impl<T: Send + Sync + 'static> Asset<T> {
    #[doc(hidden)]
    pub fn held(self) -> Held {
        self.0
    }
}

impl<T> Clone for Asset<T> {
    fn clone(&self) -> Self {
        Self(self.0.clone())
    }
}

impl<T> PartialEq for Asset<T> {
    fn eq(&self, other: &Self) -> bool {
        self.id() == other.id()
    }
}

impl<T> fmt::Debug for Asset<T> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "Asset({:?})", self.0.name)
    }
}

impl<T> From<&Asset<T>> for Ref<T> {
    fn from(asset: &Asset<T>) -> Self {
        asset.0.name.clone().into()
    }
}
