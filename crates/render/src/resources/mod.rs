//! What lives on the GPU from frame to frame.

mod batches;
mod buffers;
mod geometry;
mod images;
mod tables;
mod targets;

use std::sync::{Arc, Weak};

pub use batches::{Batches, GpuBatch};
pub use buffers::{GrowingBuffer, Uploader};
use foldhash::HashMap;
pub use geometry::{Geometry, MAX_LODS, VertexLayout};
pub use images::{Images, upload as upload_image, write_mip};
pub use tables::{GpuTable, Tables, Texel};
pub use targets::{Target, TargetPool};

/// What has been made from versions of assets, kept for as long as each version lives.
pub struct PerAsset<A, V>(HashMap<usize, (Weak<A>, V)>);

impl<A, V> Default for PerAsset<A, V> {
    fn default() -> Self {
        Self(HashMap::default())
    }
}

impl<A, V> PerAsset<A, V> {
    // The weak reference keeps the address from being used again.
    pub fn entry(&mut self, asset: &Arc<A>, make: impl FnOnce() -> V) -> &mut V {
        &mut self.0.entry(Arc::as_ptr(asset).addr()).or_insert_with(|| (Arc::downgrade(asset), make())).1
    }

    pub fn take_dead(&mut self) -> impl Iterator<Item = V> {
        self.0.extract_if(|_, (asset, _)| asset.strong_count() == 0).map(|(_, (_, value))| value)
    }

    pub fn count(&self) -> usize {
        self.0.len()
    }
}
