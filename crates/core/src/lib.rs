//! Internal to Maquette: coordinates, projection, bounds, colour and handles.
//!
//! Space is right-handed and in metres, with +Y up, +Z forward and −X to the right.

mod bits;
mod bounds;
mod bvh;
pub mod color;
mod frustum;
mod handle;
mod lens;
mod ranges;
mod ray;
mod transform;

pub use bits::BitSet;
pub use bounds::Bounds;
pub use bvh::Bvh;
pub use frustum::{Frustum, Overlap};
pub use handle::{Handle, Pool};
pub use lens::Lens;
pub use ranges::RangeAllocator;
pub use ray::Ray;
pub use transform::{Transform, largest_scale, rotation_from_degrees, rotation_to_degrees, rotation_towards};
